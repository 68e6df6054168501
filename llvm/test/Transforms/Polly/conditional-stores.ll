; A conditional store is vectorized, and skipped when no lane wants it.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s \
; RUN:   -polly-process-unprofitable 2>&1 | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -polly-process-unprofitable -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s --check-prefix=IR < %t

target triple = "x86_64-unknown-linux-gnu"

; Each sweep gives the next its limit, so only the inner loop can change.
; for (i < n) {
;   for (j = 1; j < n) if (x[j] > limits[i]) x[j] = limits[i];
;   limits[i + 1] = x[i];
; }
; CHECK-LABEL: in cap:
; CHECK: tile 1 x {{[0-9]+}}, lanes i1
; CHECK-NEXT: S0
; REMARK: remark: {{.*}}vectorized over 'j'
; IR-LABEL: define internal {{.*}} @cap.polly(
; IR: fcmp ogt <8 x float>
; IR: [[ANY:%[^ ]+]] = call i1 @llvm.vector.reduce.or
; IR-NEXT: br i1 [[ANY]]
; IR: call void @llvm.masked.store
define void @cap(ptr %limits, ptr %x, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %limits.i = getelementptr inbounds float, ptr %limits, i64 %i
  %limit = load float, ptr %limits.i
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %join ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %x.j = getelementptr inbounds float, ptr %x, i64 %j
  %a = load float, ptr %x.j
  %over = fcmp ogt float %a, %limit
  br i1 %over, label %then, label %join

then:
  store float %limit, ptr %x.j
  br label %join

join:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %x.i = getelementptr inbounds float, ptr %x, i64 %i
  %last = load float, ptr %x.i
  %down = add nsw i64 %i, 1
  %limits.down = getelementptr inbounds float, ptr %limits, i64 %down
  store float %last, ptr %limits.down
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The same with a test of x[j - 1], so that each store decides the next.
; CHECK-LABEL: in chained:
; CHECK-NOT: lanes i1
; REMARK-NEXT: remark:
; REMARK-NOT: vectorized
; REMARK-SAME: {{no plan was found|runs when}}
define void @chained(ptr %limits, ptr %x, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %limits.i = getelementptr inbounds float, ptr %limits, i64 %i
  %limit = load float, ptr %limits.i
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %join ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %x.left = getelementptr inbounds float, ptr %x, i64 %left
  %a = load float, ptr %x.left
  %over = fcmp ogt float %a, %limit
  br i1 %over, label %then, label %join

then:
  %x.j = getelementptr inbounds float, ptr %x, i64 %j
  store float %limit, ptr %x.j
  br label %join

join:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %x.i = getelementptr inbounds float, ptr %x, i64 %i
  %last = load float, ptr %x.i
  %down = add nsw i64 %i, 1
  %limits.down = getelementptr inbounds float, ptr %limits, i64 %down
  store float %last, ptr %limits.down
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

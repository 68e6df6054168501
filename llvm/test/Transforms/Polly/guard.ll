; The new loops run behind a guard, and the original ones if any part fails.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s < %t
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly -disable-output %s \
; RUN:   -polly-process-unprofitable 2>&1 | FileCheck %s --check-prefix=ANY-SIZE

target triple = "x86_64-unknown-linux-gnu"

; for (j < n) for (i < n) B[i][j] = A[i][j];
; REMARK: runs when 'B' does not overlap 'A', {{.*}} or more
; ANY-SIZE: runs when 'B' does not overlap 'A', indices stay in range
; CHECK-LABEL: define void @may_overlap(
; CHECK: br label %polly.guard
; CHECK: polly.original:
; CHECK-NEXT: br label %j.loop
; CHECK: polly.guard:
; CHECK: [[LARGE:%[^ ]+]] = call i1 @llvm.expect.i1(
; CHECK-NEXT: br i1 [[LARGE]], {{.*}}, label %polly.original
; CHECK: [[FAILED:%[^ ]+]] = call preserve_mostcc i1 @may_overlap.polly(
; CHECK-NEXT: br i1 [[FAILED]], label %polly.original, label %polly.finished
; CHECK: %j = phi i64 [ 0, %polly.original ]
; CHECK: %a = load double, ptr %A.i.j, align 8{{$}}
; CHECK: store double %a, ptr %B.i.j, align 8{{$}}
; CHECK-LABEL: define internal preserve_mostcc i1 @may_overlap.polly(
; CHECK-NOT: store
; CHECK: ptrtoint
; CHECK-NOT: store
; CHECK: br i1 {{.*}}, label %polly.original
; CHECK: store {{.*}}double{{.*}} !alias.scope
define void @may_overlap(ptr %A, ptr %B, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %B.i.j = getelementptr inbounds [2000 x double], ptr %B, i64 %i, i64 %j
  store double %a, ptr %B.i.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

; The same with restrict.
; REMARK-NEXT: runs when
; REMARK-NOT: overlap
; ANY-SIZE-NEXT: runs when indices stay in range
define void @restricted(ptr noalias %A, ptr noalias %B, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %B.i.j = getelementptr inbounds [2000 x double], ptr %B, i64 %i, i64 %j
  store double %a, ptr %B.i.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

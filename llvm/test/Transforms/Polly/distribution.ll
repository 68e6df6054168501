; A loop is split between statements, unless they form a cycle.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; The statements want opposite orders.
; for (i = 1; i < n) for (j = 1; j < n) { A[i][j] *= 2; B[j][i] *= 2; }
; CHECK-LABEL: in separable:
; CHECK-NEXT: sequence
; CHECK-NEXT: for i0
; CHECK-NOT: S1
; CHECK: S0{{$}}
; CHECK-NOT: S0
; CHECK: for i1
; CHECK: for i0
; CHECK-NEXT: S1
; REMARK: remark: {{.*}}distributed 'i'
define void @separable(ptr %A, ptr %B, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %a.new = fmul double %a, 2.0
  store double %a.new, ptr %A.i.j
  %B.j.i = getelementptr inbounds [2000 x double], ptr %B, i64 %j, i64 %i
  %b = load double, ptr %B.j.i
  %b.new = fmul double %b, 2.0
  store double %b.new, ptr %B.j.i
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; Each statement feeds the other.
; for (i = 1; i < n) for (j = 1; j < n) {
;   A[i][j] *= B[j][i - 1];
;   B[j][i] *= A[i - 1][j];
; }
; CHECK-LABEL: in cyclic:
; CHECK-NEXT: {{for i|refused}}
; REMARK-NEXT: remark:
; REMARK-NOT: distributed
; REMARK-SAME: {{no plan was found|runs when}}
define void @cyclic(ptr %A, ptr %B, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %before = add nsw i64 %i, -1
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %B.j.before = getelementptr inbounds [2000 x double], ptr %B, i64 %j, i64 %before
  %b.last = load double, ptr %B.j.before
  %a.new = fmul double %a, %b.last
  store double %a.new, ptr %A.i.j
  %B.j.i = getelementptr inbounds [2000 x double], ptr %B, i64 %j, i64 %i
  %b = load double, ptr %B.j.i
  %A.before.j = getelementptr inbounds [2000 x double], ptr %A, i64 %before, i64 %j
  %a.last = load double, ptr %A.before.j
  %b.new = fmul double %b, %a.last
  store double %b.new, ptr %B.j.i
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

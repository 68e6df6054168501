; A nest is planned for the lengths that a profile has counted.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; for (j < n) for (i < n) y[j] += A[i][j];
; CHECK-LABEL: in long_loops:
; CHECK-NEXT: for
define void @long_loops(ptr %A, ptr %y, i64 %n) !prof !0 {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %i.loop, label %j.done, !prof !1

i.loop:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done, !prof !1

i.body:
  %row = mul nsw i64 %i, %n
  %at = add nsw i64 %row, %j
  %A.ij = getelementptr inbounds double, ptr %A, i64 %at
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  %term = load double, ptr %A.ij
  %old = load double, ptr %y.j
  %new = fadd double %old, %term
  store double %new, ptr %y.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

; CHECK-LABEL: in short_loops:
; CHECK-NEXT: refused: no plan was found
define void @short_loops(ptr %A, ptr %y, i64 %n) !prof !0 {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %i.loop, label %j.done, !prof !2

i.loop:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done, !prof !2

i.body:
  %row = mul nsw i64 %i, %n
  %at = add nsw i64 %row, %j
  %A.ij = getelementptr inbounds double, ptr %A, i64 %at
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  %term = load double, ptr %A.ij
  %old = load double, ptr %y.j
  %new = fadd double %old, %term
  store double %new, ptr %y.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 500000, i32 1000}
!2 = !{!"branch_weights", i32 3000, i32 1000}

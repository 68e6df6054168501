; RUN: opt -passes='print<polly-dependences>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='->' --implicit-check-not=refused

; for (i = 1..49) for (j < 60) A[i][j] = A[i - 1][j + 1];
; CHECK-LABEL: in flow:
; CHECK-NEXT: flow S0 -> S0 (+, -) from A[i0, i1] to A[-1 + i0, 1 + i1]
define void @flow(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %up = add nsw i64 %i, -1
  %right = add nsw i64 %j, 1
  %A.up.right = getelementptr inbounds [64 x double], ptr %A, i64 %up, i64 %right
  %a = load double, ptr %A.up.right
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double %a, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j < 60) A[i][j] = A[i][j + 1];
; CHECK-LABEL: in anti:
; CHECK-NEXT: anti S0 -> S0 (0, +) from A[i0, 1 + i1] to A[i0, i1]
define void @anti(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %right = add nsw i64 %j, 1
  %A.i.right = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %right
  %a = load double, ptr %A.i.right
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double %a, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j < 60) x[j] = 0;
; CHECK-LABEL: in output:
; CHECK-NEXT: output S0 -> S0 (+, 0) from x[i1] to x[i1]
define void @output(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds double, ptr %x, i64 %j
  store double 0.0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; Even and odd columns never meet.
; for (i < 50) for (j = 0; j < 60; j += 2) A[i][j] = A[0][j + 1];
; CHECK-LABEL: in interleaved:
; CHECK-NOT: S0
define void @interleaved(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %odd = add nsw i64 %j, 1
  %A.0.odd = getelementptr inbounds [64 x double], ptr %A, i64 0, i64 %odd
  %a = load double, ptr %A.0.odd
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double %a, ptr %A.i.j
  %j.next = add nsw i64 %j, 2
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) { for (j < 60) A[i][j] = 0; y[i] = A[i][7]; }
; CHECK-LABEL: in within_iteration:
; CHECK-NEXT: flow S0 -> S1 (0) from A[i0, i1] to A[i0, 7]
define void @within_iteration(ptr %A, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %A.i.7 = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 7
  %a = load double, ptr %A.i.7
  %y.i = getelementptr inbounds double, ptr %y, i64 %i
  store double %a, ptr %y.i
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

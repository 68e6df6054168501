; Every loop gets a counter that rises by one, and a domain for it.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i = n; i >= 0; i--) for (j = 0; j < i; j++) A[i][j] = 0;
; CHECK-LABEL: in down_counting:
; CHECK: S0: A[-i0, i1] =
; CHECK-NEXT: for i0 >= -p0 and 0 <= i1 < -i0
define void @down_counting(ptr %A, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ %n, %entry ], [ %i.next, %j.done ]
  %i.more = icmp sge i64 %i, 0
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %i
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, -1
  br label %i.loop

i.done:
  ret void
}

; The body runs once even if n is not positive.
; for (i < 50) { j = 0; do A[i][j] = 0; while (++j < n); }
; CHECK-LABEL: in rotated:
; CHECK: S0: A[i0, i1] =
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 < p0
; CHECK-NEXT: assume p0 {{> 0|>= 2}}
define void @rotated(ptr %A, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j = 1; j < 60; j += 3) A[i][j] = 0;
; CHECK-LABEL: in constant_step:
; CHECK: S0: A[i0, 1 + 3i1] =
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 19
define void @constant_step(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.loop ], [ %j.next, %j.loop ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 3
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j = 0; j < n; j += step) A[j] = 0;
; CHECK-LABEL: in run_time_step:
; CHECK-NEXT: parameter p0 = %step
; CHECK-NEXT: parameter p1 = %n
; CHECK-NEXT: parameter p2 = (p1 + p0 + -1) / (p0)
; CHECK-NEXT: array A, strides 8
; CHECK-NEXT: S0: A[i1] =
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 < p2
; CHECK-NEXT: assume p0 = 1
define void @run_time_step(ptr %A, i64 %n, i64 %step) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.j = getelementptr inbounds double, ptr %A, i64 %j
  store double 0.0, ptr %A.j
  %j.next = add nsw i64 %j, %step
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < n) for (j < m) *A++ = 0;
; CHECK-LABEL: in running_pointer:
; CHECK: parameter [[M:p[0-9]]] = %m
; CHECK: array A, strides 8*[[M]], 8
; CHECK-NEXT: S0: A[i0, i1] =
define void @running_pointer(ptr %A, i64 %n, i64 %m) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %row = phi ptr [ %A, %entry ], [ %cell, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %cell = phi ptr [ %row, %i.body ], [ %cell.next, %j.body ]
  %j.more = icmp slt i64 %j, %m
  br i1 %j.more, label %j.body, label %j.done

j.body:
  store double 0.0, ptr %cell
  %cell.next = getelementptr inbounds double, ptr %cell, i64 1
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; for (t < 50) { for (j < 60) to[j] = from[j]; swap(from, to); }
; CHECK-LABEL: in swapped_buffers:
; CHECK: S0: B[i1] = A[i1]
; CHECK-NEXT: for (i0) mod 2 = 0 and
; CHECK-NEXT: S1: A[i1] = B[i1]
; CHECK-NEXT: for (1 + i0) mod 2 = 0 and
; CHECK: assume disjoint A, B
define void @swapped_buffers(ptr %A, ptr %B) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %j.done ]
  %from = phi ptr [ %A, %entry ], [ %to, %j.done ]
  %to = phi ptr [ %B, %entry ], [ %from, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %t.loop ], [ %j.next, %j.loop ]
  %from.j = getelementptr inbounds double, ptr %from, i64 %j
  %value = load double, ptr %from.j
  %to.j = getelementptr inbounds double, ptr %to, i64 %j
  store double %value, ptr %to.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %t.next = add nsw i64 %t, 1
  %t.more = icmp slt i64 %t.next, 50
  br i1 %t.more, label %t.loop, label %t.done

t.done:
  ret void
}

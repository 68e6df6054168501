; Shapes come from the strides of the addresses, whatever types spell them.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i < n) for (j < m) A[i * m + j] = 0;
; CHECK-LABEL: in flat:
; CHECK: parameter p0 = %n
; CHECK-NEXT: parameter p1 = %m
; CHECK-NEXT: array A, strides 8*p1, 8
; CHECK-NEXT: S0: A[i0, i1] =
; CHECK-NEXT: for 0 <= i0 < p0 and 0 <= i1 < p1
define void @flat(ptr %A, i64 %n, i64 %m) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %m
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i64 %i, %m
  %index = add nsw i64 %row, %j
  %A.index = getelementptr inbounds double, ptr %A, i64 %index
  store double 0.0, ptr %A.index
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; float A[][m][p]; for (i < n) for (j < m) for (k < p) A[i][j][k] = 0;
; CHECK-LABEL: in variable_length:
; CHECK: parameter p1 = %m
; CHECK-NEXT: parameter p2 = %p
; CHECK-NEXT: array A, strides 4*p1*p2, 4*p2, 4
; CHECK-NEXT: S0: A[i0, i1, i2] =
define void @variable_length(ptr %A, i64 %n, i64 %m, i64 %p) {
entry:
  %area = mul nuw i64 %m, %p
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %m
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %p
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %planes = mul nsw i64 %i, %area
  %plane = getelementptr inbounds float, ptr %A, i64 %planes
  %rows = mul nsw i64 %j, %p
  %row = getelementptr inbounds float, ptr %plane, i64 %rows
  %row.k = getelementptr inbounds float, ptr %row, i64 %k
  store float 0.0, ptr %row.k
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; double A[][64]; for (i < 50) for (j < 60) A[j][i] = 0;
; CHECK-LABEL: in constant_strides:
; CHECK-NEXT: array A, strides 512, 8
; CHECK-NEXT: S0: A[i1, i0] =
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 59
; CHECK-NEXT: assume true
define void @constant_strides(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %A.j.i = getelementptr inbounds [64 x double], ptr %A, i64 %j, i64 %i
  store double 0.0, ptr %A.j.i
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

; for (i < n) for (j < n) A[i * n + j] = A[i * (n + 1)];
; CHECK-LABEL: in diagonal:
; CHECK: array A, strides 8*p0, 8
; CHECK-NEXT: S0: A[i0, i1] = A[i0, i0]
define void @diagonal(ptr %A, i64 %n) {
entry:
  %step = add nsw i64 %n, 1
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %diagonal = mul nsw i64 %i, %step
  %A.diagonal = getelementptr inbounds double, ptr %A, i64 %diagonal
  %pivot = load double, ptr %A.diagonal
  %row = mul nsw i64 %i, %n
  %index = add nsw i64 %row, %j
  %A.index = getelementptr inbounds double, ptr %A, i64 %index
  store double %pivot, ptr %A.index
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; double **A; for (i < n) for (j < n) A[i][j] = 0;
; CHECK-LABEL: in row_table:
; CHECK: rows A, strides 8, 8
; CHECK-NEXT: S0: A[i0, i1] =
; CHECK: assume disjoint A.table, A
define void @row_table(ptr %A, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i = getelementptr inbounds ptr, ptr %A, i64 %i
  %row = load ptr, ptr %A.i
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row.j = getelementptr inbounds double, ptr %row, i64 %j
  store double 0.0, ptr %row.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; for (i < 50) for (j < 60) B[i][j] = A[i][max(j - 1, 0)];
; CHECK-LABEL: in clamp:
; CHECK: S0: B[i0, i1] = A[i0, { [(0)] : i1 = 0; [(-1 + i1)] : i1 > 0 }]
; CHECK: assume disjoint A, B
define void @clamp(ptr %A, ptr %B) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %left = add nsw i64 %j, -1
  %clamped = call i64 @llvm.smax.i64(i64 %left, i64 0)
  %A.i.clamped = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %clamped
  %a = load double, ptr %A.i.clamped
  %B.i.j = getelementptr inbounds [64 x double], ptr %B, i64 %i, i64 %j
  store double %a, ptr %B.i.j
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

; A pitch that is a difference goes forward, whichever size was met first.
; CHECK-LABEL: in first_less_second:
; CHECK: S0: A[i0, i1] =
define void @first_less_second(ptr %A, i64 %n, i64 %m, i64 %p) {
entry:
  %width = sub nsw i64 %n, %m
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %j.loop, label %i.done

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %width
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i64 %i, %width
  %index = add nsw i64 %row, %j
  %A.index = getelementptr inbounds double, ptr %A, i64 %index
  store double 0.0, ptr %A.index
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; CHECK-LABEL: in second_less_first:
; CHECK: S0: A[i0, i1] =
define void @second_less_first(ptr %A, i64 %n, i64 %m, i64 %p) {
entry:
  %width = sub nsw i64 %m, %n
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %j.loop, label %i.done

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %width
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i64 %i, %width
  %index = add nsw i64 %row, %j
  %A.index = getelementptr inbounds double, ptr %A, i64 %index
  store double 0.0, ptr %A.index
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

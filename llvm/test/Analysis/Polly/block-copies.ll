; A block operation is one more loop, over elements.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i < 50) { memset(A[i], 0, 60 * 8); for (j < 60) A[i][j] = 1; }
; CHECK-LABEL: in memset_row:
; CHECK-NEXT: array A, strides 512, 8
; CHECK-NEXT: S0: A[i0, i1] =
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 59
; CHECK-NEXT: S1: A[i0, i1] = 1.0
define void @memset_row(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %row = getelementptr inbounds [64 x double], ptr %A, i64 %i
  call void @llvm.memset.p0.i64(ptr align 8 %row, i8 0, i64 480, i1 false)
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %row.j = getelementptr inbounds double, ptr %row, i64 %j
  store double 1.0, ptr %row.j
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

; for (i < 50) { for (j < 60) x[j] = 1; memcpy(A[i], x, 60 * 8); }
; CHECK-LABEL: in memcpy_row:
; CHECK: S1: A[i0, i1] = x[i1]
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 59
; CHECK: assume disjoint x, A
define void @memcpy_row(ptr %A, ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds double, ptr %x, i64 %j
  store double 1.0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %row = getelementptr inbounds [64 x double], ptr %A, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %row, ptr align 8 %x, i64 480, i1 false)
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; The flat loop takes the shape that the other gives to its arrays.
; for (t < 50) {
;   for (i < n) for (j < n) B[i * n + j] = A[j * n + i];
;   for (k < n * n) A[k] = B[k];
; }
; CHECK-LABEL: in flat_copy:
; CHECK: S0: B[i1, i2] = A[i2, i1]
; CHECK: S1: A[i1, i2] = B[i1, i2]
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 < p0 and 0 <= i2 < p0
define void @flat_copy(ptr %A, ptr %B, i64 %n) {
entry:
  %area = mul nsw i64 %n, %n
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %k.done ]
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %t.loop ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %in = mul nsw i64 %i, %n
  %ij = add nsw i64 %in, %j
  %jn = mul nsw i64 %j, %n
  %ji = add nsw i64 %jn, %i
  %A.ji = getelementptr inbounds double, ptr %A, i64 %ji
  %a = load double, ptr %A.ji
  %B.ij = getelementptr inbounds double, ptr %B, i64 %ij
  store double %a, ptr %B.ij
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %i.done ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %area
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %B.k = getelementptr inbounds double, ptr %B, i64 %k
  %b = load double, ptr %B.k
  %A.k = getelementptr inbounds double, ptr %A, i64 %k
  store double %b, ptr %A.k
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %t.next = add nsw i64 %t, 1
  %t.more = icmp slt i64 %t.next, 50
  br i1 %t.more, label %t.loop, label %t.done

t.done:
  ret void
}

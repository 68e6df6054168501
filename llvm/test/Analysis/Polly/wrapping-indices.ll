; Narrow arithmetic is read as exact, under a condition wherever it may wrap.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (unsigned i < n) for (unsigned j < n) A[i * n + j] = 0;
; CHECK-LABEL: in unsigned_index:
; CHECK: S0: A[i0, i1] =
; CHECK: assume 0 <= (1) * [0, -1 + p0] + (p0) * [0, -1 + p0]{{.*}} <= 4294967295
define void @unsigned_index(ptr %A, i32 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp ult i32 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp ult i32 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul i32 %i, %n
  %index = add i32 %row, %j
  %wide = zext i32 %index to i64
  %A.wide = getelementptr inbounds double, ptr %A, i64 %wide
  store double 0.0, ptr %A.wide
  %j.next = add i32 %j, 1
  br label %j.loop

j.done:
  %i.next = add i32 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The same with int, under -fwrapv.
; CHECK-LABEL: in wrapping_int:
; CHECK: S0: A[i0, i1] =
; CHECK: assume -2147483648 <= (1) * [0, -1 + p0] + (p0) * [0, -1 + p0]{{.*}} <= 2147483647
define void @wrapping_int(ptr %A, i32 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i32 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i32 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul i32 %i, %n
  %index = add i32 %row, %j
  %wide = sext i32 %index to i64
  %A.wide = getelementptr inbounds double, ptr %A, i64 %wide
  store double 0.0, ptr %A.wide
  %j.next = add nsw i32 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i32 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The same with int, whose overflow is undefined.
; CHECK-LABEL: in plain_int:
; CHECK: S0: A[i0, i1] =
; CHECK-NOT: 2147483647
define void @plain_int(ptr %A, i32 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i32 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i32 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %row = mul nsw i32 %i, %n
  %index = add nsw i32 %row, %j
  %wide = sext i32 %index to i64
  %A.wide = getelementptr inbounds double, ptr %A, i64 %wide
  store double 0.0, ptr %A.wide
  %j.next = add nsw i32 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i32 %i, 1
  br label %i.loop

i.done:
  ret void
}

; for (i < n) for (j < n) A[(unsigned char)(i + j)] = 0;
; CHECK-LABEL: in byte_index:
; CHECK: S0: A[i0 + i1] =
; CHECK: assume 0 <= (1) * [0, -2 + 2p0] <= 255
define void @byte_index(ptr %A, i64 %n) {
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
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %sum = add nsw i64 %i, %j
  %byte = trunc i64 %sum to i8
  %wide = zext i8 %byte to i64
  %A.wide = getelementptr inbounds double, ptr %A, i64 %wide
  store double 0.0, ptr %A.wide
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

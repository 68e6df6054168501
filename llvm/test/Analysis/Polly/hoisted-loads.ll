; A size in memory is a parameter, provided that the nest leaves it alone.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i < 50) for (j = 0; j < *size; j++) A[i][j] = 0;
; CHECK-LABEL: in size_in_memory:
; CHECK-NEXT: parameter p0 = load(%size)
; CHECK: for 0 <= i0 <= 49 and 0 <= i1 < p0
; CHECK: assume invariant load(%size)
define void @size_in_memory(ptr %A, ptr %size) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %n = load i64, ptr %size
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j < 60) (*field)[i][j] = 0;
; CHECK-LABEL: in base_in_memory:
; CHECK-NEXT: array [[A:.*]], strides 512, 8
; CHECK-NEXT: S0: [[A]][i0, i1] =
; CHECK: assume invariant load(%field)
define void @base_in_memory(ptr %field) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %A = load ptr, ptr %field
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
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

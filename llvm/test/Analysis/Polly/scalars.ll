; A value that a loop carries, or that is used after the nest, is a scalar.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i < 50) { s = 0; for (j < 60) s += A[i][j]; y[i] = s; }
; CHECK-LABEL: in row_sums:
; CHECK: S0: [[S:v[0-9]+]][i0] = 0.0
; CHECK: S1: [[S]][i0] = fadd([[S]][i0], A[i0, i1])
; CHECK: S2: y[i0] = [[S]][i0]
define void @row_sums(ptr %A, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %s = phi double [ 0.0, %i.loop ], [ %sum, %j.loop ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %sum = fadd double %s, %a
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %y.i = getelementptr inbounds double, ptr %y, i64 %i
  store double %sum, ptr %y.i
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; s = 0; for (i < 50) for (j < 60) s += A[i][j]; return s;
; CHECK-LABEL: in live_out:
; CHECK: S0: [[S:v[0-9]+]][] = 0.0
; CHECK: S1: [[S]][] = fadd([[S]][], A[i0, i1])
; CHECK: S2: v{{[0-9]+}}[] = [[S]][]
define double @live_out(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %total = phi double [ 0.0, %entry ], [ %sum, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %s = phi double [ %total, %i.loop ], [ %sum, %j.loop ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %sum = fadd double %s, %a
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret double %sum
}

; The second store must not read A[i][j] again.
; for (i < 50) for (j < 60) { t = A[i][j]; A[i][j] = 0; B[i][j] = t; }
; CHECK-LABEL: in overwritten_load:
; CHECK: S0: [[T:v[0-9]+]][i0, i1] = A[i0, i1]
; CHECK: S1: A[i0, i1] = 0.0
; CHECK: S2: B[i0, i1] = [[T]][i0, i1]
; CHECK-NOT: disjoint
define void @overwritten_load(ptr noalias %A, ptr noalias %B) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  %t = load double, ptr %A.i.j
  store double 0.0, ptr %A.i.j
  %B.i.j = getelementptr inbounds [64 x double], ptr %B, i64 %i, i64 %j
  store double %t, ptr %B.i.j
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

; A loop that tests at its top copies a variable only where its body runs.
; for (i < 50) { for (j < 60) if (A[i][j] > top) top = A[i][j], at = j; ... }
; CHECK-LABEL: in earlier_value:
; CHECK: [[OLD:v[0-9]+]][i0, i1] = [[TOP:v[0-9]+]][i0]{{$}}
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 59{{$}}
define void @earlier_value(ptr noalias %A, ptr noalias %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %top = phi i32 [ 0, %i.loop ], [ %top.next, %j.body ]
  %at = phi i64 [ 0, %i.loop ], [ %at.next, %j.body ]
  %j.more = icmp slt i64 %j, 60
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [64 x i32], ptr %A, i64 %i, i64 %j
  %a = load i32, ptr %A.i.j
  %rises = icmp sgt i32 %a, %top
  %top.next = select i1 %rises, i32 %a, i32 %top
  %at.next = select i1 %rises, i64 %j, i64 %at
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %y.i = getelementptr inbounds i64, ptr %y, i64 %i
  store i64 %at, ptr %y.i
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

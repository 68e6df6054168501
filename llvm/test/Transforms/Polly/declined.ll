; A nest that is declined, at whatever stage, leaves no trace.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes=verify -S %s -o %t.before
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks-output=%t.yaml -S %s -o %t.after
; RUN: diff %t.before %t.after
; RUN: FileCheck %s --implicit-check-not=Passed < %t.yaml

target triple = "x86_64-unknown-linux-gnu"

; What the screen passes over comes first.
; CHECK: Name: NoGain
; CHECK-NEXT: Function: tiny

; for (i < n) for (j < n) A[i][j] = 0;
; CHECK: Name: NoGain
; CHECK-NEXT: Function: already_good
define void @already_good(ptr %A, i64 %n) {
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
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The order is bad, but no guard would pay for itself.
; for (j < 4) for (i < 4) A[i][j] = 0;
define void @tiny(ptr %A) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.loop ], [ %i.next, %i.loop ]
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 4
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  ret void
}

; for (j < n) for (i < n) A[i][i * j] = 0;
; CHECK: Name: NonAffineAddress
; CHECK-NEXT: Function: not_modelled
define void @not_modelled(ptr %A, i64 %n) {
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
  %column = mul nsw i64 %i, %j
  %A.i.column = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %column
  store double 0.0, ptr %A.i.column
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

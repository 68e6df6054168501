; A condition on counters narrows the domain. One on data guards the write.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; for (i < 50) for (j < 60) if (j > i) A[i][j] = 0;
; CHECK-LABEL: in on_counters:
; CHECK: S0: A[i0, i1] = 0.000000e+00{{$}}
; CHECK-NEXT: for 0 <= i0 <= 49 and i0 < i1 <= 59
define void @on_counters(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %join ]
  %above = icmp sgt i64 %j, %i
  br i1 %above, label %then, label %join

then:
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  store double 0.0, ptr %A.i.j
  br label %join

join:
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

; for (i < 50) for (j < 60) if (A[i][j] < 0) A[i][j] = 0;
; CHECK-LABEL: in on_data:
; CHECK: S0: A[i0, i1] = 0.000000e+00 if fcmp(A[i0, i1], 0.000000e+00)
; CHECK-NEXT: for 0 <= i0 <= 49 and 0 <= i1 <= 59
define void @on_data(ptr %A) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %join ]
  %A.i.j = getelementptr inbounds [64 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %negative = fcmp olt double %a, 0.0
  br i1 %negative, label %then, label %join

then:
  store double 0.0, ptr %A.i.j
  br label %join

join:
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

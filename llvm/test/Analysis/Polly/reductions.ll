; Updates may change places only if the result cannot change.
; RUN: opt -passes='print<polly-dependences>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=reorderable

; int: for (i < 50) for (j < 60) y[i] += x[j];
; CHECK-LABEL: in integer_sum:
; CHECK-COUNT-3: (0, +) from y[i0] to y[i0], reorderable
define void @integer_sum(ptr %x, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %y.i = getelementptr inbounds i32, ptr %y, i64 %i
  %old = load i32, ptr %y.i
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  %term = load i32, ptr %x.j
  %new = add i32 %old, %term
  store i32 %new, ptr %y.i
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

; The same in float.
; CHECK-LABEL: in strict_sum:
; CHECK: flow S0 -> S0 (0, +) from y[i0] to y[i0]{{$}}
define void @strict_sum(ptr %x, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %y.i = getelementptr inbounds float, ptr %y, i64 %i
  %old = load float, ptr %y.i
  %x.j = getelementptr inbounds float, ptr %x, i64 %j
  %term = load float, ptr %x.j
  %new = fadd float %old, %term
  store float %new, ptr %y.i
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

; The same under -fassociative-math.
; CHECK-LABEL: in associative_sum:
; CHECK-COUNT-3: (0, +) from y[i0] to y[i0], reorderable
define void @associative_sum(ptr %x, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %y.i = getelementptr inbounds float, ptr %y, i64 %i
  %old = load float, ptr %y.i
  %x.j = getelementptr inbounds float, ptr %x, i64 %j
  %term = load float, ptr %x.j
  %new = fadd reassoc float %old, %term
  store float %new, ptr %y.i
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

; int: for (i < 50) for (j < 60) y[i] = x[j] - y[i];
; CHECK-LABEL: in alternating_sum:
; CHECK: flow S0 -> S0 (0, +) from y[i0] to y[i0]{{$}}
define void @alternating_sum(ptr %x, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %y.i = getelementptr inbounds i32, ptr %y, i64 %i
  %old = load i32, ptr %y.i
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  %term = load i32, ptr %x.j
  %new = sub i32 %term, %old
  store i32 %new, ptr %y.i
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

; int: for (i < 50) for (j < 60) y[i] += y[i] ^ x[j];
; CHECK-LABEL: in term_uses_sum:
; CHECK: flow S0 -> S0 (0, +) from y[i0] to y[i0]{{$}}
define void @term_uses_sum(ptr %x, ptr %y) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %y.i = getelementptr inbounds i32, ptr %y, i64 %i
  %old = load i32, ptr %y.i
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  %key = load i32, ptr %x.j
  %term = xor i32 %old, %key
  %new = add i32 %old, %term
  store i32 %new, ptr %y.i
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

; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s
; RUN: opt -passes='print<polly-model>' -polly-budget=1 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BUDGET

declare void @unknown()

; for (i < 50) for (j < 60) { if (x[j]) break; x[j] = 1; }
; CHECK-LABEL: in early_exit:
; CHECK-NEXT: refused: this test may leave a loop early
define void @early_exit(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %mark ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  %old = load i32, ptr %x.j
  %seen = icmp ne i32 %old, 0
  br i1 %seen, label %j.done, label %mark

mark:
  store i32 1, ptr %x.j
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

; for (i < 50) for (j < 60) *(int *)alloca(4) = 0;
; CHECK-LABEL: in allocation:
; CHECK-NEXT: refused: this operation cannot be reordered
define void @allocation() {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %cell = alloca i32
  store i32 0, ptr %cell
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

; __int128 *x; for (i < 50) for (j < 60) x[j] = 0;
; CHECK-LABEL: in wide_integer:
; CHECK-NEXT: refused: this value has a type that is not supported
define void @wide_integer(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i128, ptr %x, i64 %j
  store i128 0, ptr %x.j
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

; for (i < 50) for (j < 60) unknown();
; CHECK-LABEL: in call:
; CHECK-NEXT: refused: this call may access memory
define void @call() {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  call void @unknown()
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

; volatile int *port; for (i < 50) for (j < 60) *port = 0;
; CHECK-LABEL: in volatile:
; CHECK-NEXT: refused: this access is volatile or atomic
define void @volatile(ptr %port) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  store volatile i32 0, ptr %port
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

; for (i < 50) for (j < length[i]) x[j] = 0;
; CHECK-LABEL: in ragged:
; CHECK-NEXT: refused: the number of iterations of this loop is not a linear
define void @ragged(ptr %x, ptr %length) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %length.i = getelementptr inbounds i64, ptr %length, i64 %i
  %n = load i64, ptr %length.i
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j < 60) x[i * j] = 0;
; CHECK-LABEL: in product_of_counters:
; CHECK-NEXT: refused: this address is not a linear function
define void @product_of_counters(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %index = mul nsw i64 %i, %j
  %x.index = getelementptr inbounds i32, ptr %x, i64 %index
  store i32 0, ptr %x.index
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

; for (i < 50) for (j < 60) x[where[j]] = 0;
; CHECK-LABEL: in scatter:
; CHECK-NEXT: refused: this address is not a linear function
define void @scatter(ptr %x, ptr %where) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %where.j = getelementptr inbounds i64, ptr %where, i64 %j
  %index = load i64, ptr %where.j
  %x.index = getelementptr inbounds i32, ptr %x, i64 %index
  store i32 0, ptr %x.index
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

; The pointer may be invalid if no flag is set.
; for (i < 50) if (flag[i]) for (j < *size) x[j] = 0;
; CHECK-LABEL: in size_under_condition:
; CHECK-NEXT: refused: this size or pointer cannot be loaded safely
define void @size_under_condition(ptr %x, ptr %flag, ptr %size) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %join ]
  %flag.i = getelementptr inbounds i32, ptr %flag, i64 %i
  %set = load i32, ptr %flag.i
  %wanted = icmp ne i32 %set, 0
  br i1 %wanted, label %then, label %join

then:
  %n = load i64, ptr %size
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %then ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  br label %join

join:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; The counter would leave too little room in 64 bits.
; for (i < n << 26) for (j < 60) x[j] = 0;
; CHECK-LABEL: in huge_count:
; CHECK-NEXT: refused: the number of iterations of this loop
define void @huge_count(ptr %x, i64 %n) {
entry:
  %count = shl nsw i64 %n, 26
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %count
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; for (i < 50)
;   #pragma clang loop vectorize(disable)
;   for (j < 60) x[j] = 0;
; CHECK-LABEL: in pragma:
; CHECK-NEXT: refused: a loop pragma disables a transformation
define void @pragma(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 60
  br i1 %j.more, label %j.loop, label %j.done, !llvm.loop !0

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  ret void
}

; for (i < 50) for (j < 60) x[j] = 0; under -Os
; CHECK-LABEL: in for_size:
; CHECK-NEXT: refused: the function is {{.*}}optimized for size
define void @for_size(ptr %x) optsize {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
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

; Both edges of one branch lead into the loop.
; CHECK-LABEL: in entered_twice:
; CHECK-NEXT: refused: a loop has more than one way in or out
define void @entered_twice(ptr %x, i1 %either) {
entry:
  br i1 %either, label %i.loop, label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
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

; Nothing is in the way but the budget.
; CHECK-LABEL: in accepted:
; CHECK: S0: x[i1] = 0
; BUDGET-LABEL: in accepted:
; BUDGET-NEXT: refused: the compile-time budget ran out
define void @accepted(ptr %x) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %x.j = getelementptr inbounds i32, ptr %x, i64 %j
  store i32 0, ptr %x.j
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

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 1}

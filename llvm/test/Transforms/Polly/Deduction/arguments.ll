; An argument gets the weakest of what its callers pass.
; RUN: opt -passes=polly-deduce -S %s | FileCheck %s

@small = global [64 x i8] zeroinitializer, align 32
@large = global [256 x i8] zeroinitializer, align 16

; Facts about pointers are sought only where a nest loads a field.
; CHECK: define internal void @kernel(
; CHECK-SAME: ptr nonnull align 16 dereferenceable(64) %known, ptr %unknown,
; CHECK-SAME: ptr {{(align 16 )?}}%unused,
; CHECK-SAME: i32 noundef range(i32 8, 101) %n, i32 noundef %any, i32 %maybe_undef)
define internal void @kernel(ptr %known, ptr %unknown, ptr %unused, i32 noundef %n,
                             i32 noundef %any, i32 %maybe_undef) {
entry:
  br label %i.loop

i.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i32 %i, %any
  br i1 %i.more, label %j.loop, label %i.done

j.loop:
  %j = phi i32 [ 0, %i.loop ], [ %j.next, %j.loop ]
  %width = load i32, ptr %known
  %step = load i32, ptr %unknown
  %j.next = add nsw i32 %j, %step
  %j.more = icmp slt i32 %j.next, %width
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i32 %i, 1
  br label %i.loop

i.done:
  ret void
}

; Facts pass through a caller.
; CHECK: define internal void @middle(ptr nonnull align 32 dereferenceable(64) %p,
define internal void @middle(ptr %p, i32 noundef %n) {
  call void @kernel(ptr %p, ptr %p, ptr @large, i32 %n, i32 1, i32 undef)
  ret void
}

define void @top(ptr %x, i32 %y) {
  call void @middle(ptr @small, i32 8)
  call void @kernel(ptr @large, ptr %x, ptr @large, i32 100, i32 %y, i32 5)
  ret void
}

; A size that grows with each call has no bound, however many rounds are spent.
; CHECK: define internal void @growing(i32 noundef %n, i32 noundef range(i32 3, 4) %kept)
define internal void @growing(i32 noundef %n, i32 noundef %kept) {
  %next = add i32 %n, 1
  call void @growing(i32 %next, i32 %kept)
  ret void
}

define void @start() {
  call void @growing(i32 0, i32 3)
  ret void
}

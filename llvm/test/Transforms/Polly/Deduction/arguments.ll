; An argument gets the weakest of what its callers pass.
; RUN: opt -passes=polly-deduce -S %s | FileCheck %s

@small = global [64 x i8] zeroinitializer, align 32
@large = global [256 x i8] zeroinitializer, align 16

; CHECK: define internal void @kernel(
; CHECK-SAME: ptr nonnull align 16 dereferenceable(64) %known, ptr %unknown,
; CHECK-SAME: i32 noundef range(i32 8, 101) %n, i32 noundef %any, i32 %maybe_undef)
define internal void @kernel(ptr %known, ptr %unknown, i32 noundef %n,
                             i32 noundef %any, i32 %maybe_undef) "polly-held" {
  ret void
}

; A caller is read, but not changed.
; CHECK: define internal void @middle(ptr %p, i32 noundef %n)
; CHECK-NEXT: call void @kernel(ptr %p, ptr %p, i32 %n, i32 1, i32 undef)
define internal void @middle(ptr %p, i32 noundef %n) {
  call void @kernel(ptr %p, ptr %p, i32 %n, i32 1, i32 undef)
  ret void
}

define void @top(ptr %x, i32 %y) {
  call void @middle(ptr @small, i32 8)
  call void @kernel(ptr @large, ptr %x, i32 100, i32 %y, i32 5)
  ret void
}

; A size that grows with each call has no bound, however many rounds are spent.
; CHECK: define internal void @growing(i32 noundef %n, i32 noundef range(i32 3, 4) %kept)
define internal void @growing(i32 noundef %n, i32 noundef %kept) "polly-held" {
  %next = add i32 %n, 1
  call void @growing(i32 %next, i32 %kept)
  ret void
}

define void @start() {
  call void @growing(i32 0, i32 3)
  ret void
}

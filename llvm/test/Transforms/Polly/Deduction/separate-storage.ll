; Which pairs of pointers are deduced to be separate. Any assumption beyond
; those listed would be a miscompile.
; RUN: opt -passes=polly-deduce -S %s | FileCheck %s --implicit-check-not=separate_storage

@g = global [64 x i8] zeroinitializer
@h = global [64 x i8] zeroinitializer
@g.alias = alias [64 x i8], ptr @g
@slot = global ptr null

declare noalias ptr @malloc(i64)
declare i1 @again()
declare !callback !0 void @broker(ptr, ptr, ptr)

; CHECK-LABEL: define internal void @escaped(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %b) ]
define internal void @escaped(ptr %a, ptr %b) { ret void }

; CHECK-LABEL: define internal void @globals(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %b) ]
define internal void @globals(ptr %a, ptr %b) { ret void }

; CHECK-LABEL: define internal void @partly(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %c), "separate_storage"(ptr %b, ptr %c) ]
define internal void @partly(ptr %a, ptr %b, ptr %c) { ret void }

define internal void @halves(ptr %a, ptr %b) { ret void }
define internal void @one_bad_caller(ptr %a, ptr %b) { ret void }
define internal void @reloaded(ptr %a, ptr %b) { ret void }
define internal void @aliased(ptr %a, ptr %b) { ret void }
define internal void @chosen(ptr %a, ptr %b) { ret void }
define internal void @address_taken(ptr %a, ptr %b) { ret void }
define internal void @called_back(ptr %a, ptr %b) { ret void }
define void @exported(ptr %a, ptr %b) { ret void }

define void @direct_calls(ptr %x, ptr %y, i1 %which) {
  %p = call ptr @malloc(i64 64)
  %q = call ptr @malloc(i64 64)
  store ptr %p, ptr @slot
  %p.half = getelementptr i8, ptr %p, i64 32
  call void @escaped(ptr %p.half, ptr %q)
  call void @globals(ptr @g, ptr @h)
  call void @partly(ptr %x, ptr %y, ptr %q)
  call void @halves(ptr %p, ptr %p.half)
  call void @one_bad_caller(ptr %p, ptr %q)
  call void @one_bad_caller(ptr %q, ptr %q)
  %loaded = load ptr, ptr @slot
  call void @reloaded(ptr %p, ptr %loaded)
  call void @aliased(ptr @g, ptr @g.alias)
  %either = select i1 %which, ptr %p, ptr %q
  call void @chosen(ptr %either, ptr %q)
  call void @address_taken(ptr %p, ptr %q)
  store ptr @address_taken, ptr %x
  call void @broker(ptr @called_back, ptr %p, ptr %q)
  call void @exported(ptr %p, ptr %q)
  ret void
}

; CHECK-LABEL: define internal void @recursive(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %b) ]
define internal void @recursive(ptr %a, ptr %b) {
  %next = getelementptr i8, ptr %a, i64 1
  call void @recursive(ptr %b, ptr %next)
  ret void
}

; The overlap of two arguments reaches every pair after two rotations.
define internal void @rotating(ptr %a, ptr %b, ptr %c) {
  call void @rotate(ptr %a, ptr %b, ptr %c)
  ret void
}

define internal void @rotate(ptr %a, ptr %b, ptr %c) {
  call void @rotating(ptr %b, ptr %c, ptr %a)
  ret void
}

; CHECK-LABEL: define internal void @uses_globals(
; CHECK-NEXT: [ "separate_storage"(ptr @h, ptr %a) ]
define internal void @uses_globals(ptr %a) {
  store i8 0, ptr @g
  store i8 0, ptr @h
  ret void
}

define internal void @any_global(ptr %a) {
  store i8 0, ptr @h
  ret void
}

; CHECK-LABEL: define internal void @middle(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %b), "separate_storage"(ptr %b, ptr %unknown) ]
define internal void @middle(ptr %a, ptr %b, ptr %unknown) {
  call void @recursive(ptr %a, ptr %b)
  call void @rotating(ptr %a, ptr %a, ptr %b)
  call void @uses_globals(ptr %a)
  call void @any_global(ptr %unknown)
  ret void
}

define void @indirect_calls(ptr %x) {
  %local = alloca [64 x i8]
  call void @middle(ptr @g, ptr %local, ptr %x)
  ret void
}

; CHECK-LABEL: define internal void @swapped(
; CHECK-NEXT: [ "separate_storage"(ptr %a, ptr %b) ]
define internal void @swapped(ptr %a, ptr %b) { ret void }

define internal void @lagging(ptr %a, ptr %b) { ret void }

define void @time_steps() {
entry:
  br label %step

step:
  %from = phi ptr [ @g, %entry ], [ %to, %step ]
  %to = phi ptr [ @h, %entry ], [ %from, %step ]
  %earlier = phi ptr [ @slot, %entry ], [ %from, %step ]
  call void @swapped(ptr %from, ptr %to)
  call void @lagging(ptr %earlier, ptr %to)
  %more = call i1 @again()
  br i1 %more, label %step, label %exit

exit:
  ret void
}


!0 = !{!1}
!1 = !{i64 0, i64 1, i64 2, i1 false}

; A size that a nest loads only under a condition on data is safe to load ahead
; of it if the program has accessed it on the way, and cannot have freed it.
; Each run enables some of the lines that start with a semicolon and a word.

; DEFINE: %{model} = opt -passes='print<polly-model>' -disable-output 2>&1
; DEFINE: %{safe} = %{model} | FileCheck %s --check-prefix=SAFE
; DEFINE: %{unsafe} = %{model} | FileCheck %s --check-prefix=UNSAFE
; SAFE: assume invariant load(%size)
; UNSAFE: refused: this size or pointer cannot be loaded safely

; RUN: sed -E 's/^ *;(left|right) //' %s | %{safe}
; RUN: sed -E 's/^ *;(left|right|harmless) //' %s | %{safe}
; RUN: sed -E 's/^ *;(left) //' %s | %{unsafe}
; RUN: sed -E 's/^ *;(left|narrow) //' %s | %{unsafe}
; RUN: sed -E 's/^ *;(left|right|call) //' %s | %{unsafe}
; RUN: sed -E 's/^ *;(left|right|fence) //' %s | %{unsafe}

; No call may free a dummy argument, unless it is that of an inlined procedure.
; RUN: sed -E 's/^ *;(left|right|call) //; s/;tag//' %s | %{safe}
; RUN: sed -E 's/^ *;(left|right|call) //; s/;tag//; s/@own_/@caller_/' %s | %{unsafe}
; An optional one may be absent.
; RUN: sed -E 's/;tag//' %s | %{unsafe}

@table = global [50 x [64 x i32]] zeroinitializer

declare void @unknown()
declare void @harmless() nofree nosync

define void @own_(ptr noalias %x, ptr %size, i1 %flag) {
entry:
  br i1 %flag, label %left, label %right

left:
  ;left %seen = load i32, ptr %size
  br label %start

right:
  ;right store i32 7, ptr %size
  ;narrow store i16 7, ptr %size, align 4
  br label %start

start:
  ;call call void @unknown()
  ;harmless call void @harmless()
  ;fence fence acquire
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %start ], [ %i.next, %i.latch ]
  %x.i = getelementptr inbounds i8, ptr %x, i64 %i
  %mark = load i8, ptr %x.i
  %marked = icmp ne i8 %mark, 0
  br i1 %marked, label %j.start, label %i.latch

j.start:
  %n = load i32, ptr %size ;tag, !tbaa !0
  br label %j.loop

j.loop:
  %j = phi i32 [ 0, %j.start ], [ %j.next, %j.loop ]
  %cell = getelementptr inbounds [50 x [64 x i32]], ptr @table, i64 0, i64 %i, i32 %j
  store i32 0, ptr %cell
  %j.next = add nsw i32 %j, 1
  %j.more = icmp slt i32 %j.next, %n
  br i1 %j.more, label %j.loop, label %i.latch

i.latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 50
  br i1 %i.more, label %i.loop, label %done

done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"dummy arg data/_QFownEsize", !2, i64 0}
!2 = !{!"Flang function root _QPown"}

; With nothing to do, the module passes ask for no analysis.
; RUN: opt -passes=polly-mark,polly-deduce -disable-verify -disable-output \
; RUN:   -debug-pass-manager %s 2>&1 | FileCheck %s --implicit-check-not=analysis

; CHECK: Running pass: PollyMarkPass
; CHECK: Running pass: PollyDeducePass

define internal void @spin() {
entry:
  br label %loop

loop:
  br label %loop, !llvm.loop !0
}

; LLVM ignores loop metadata that does not begin with itself, and so must we.
!0 = !{!1, !1}
!1 = !{!"llvm.loop.unroll.disable"}

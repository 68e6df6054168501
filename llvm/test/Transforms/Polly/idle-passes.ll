; With nothing to do, marking asks for no analysis, and the screen for no loops.
; RUN: opt -passes=polly-mark -disable-verify -disable-output \
; RUN:   -debug-pass-manager %s 2>&1 | FileCheck %s --implicit-check-not=analysis
; RUN: opt -passes=polly -disable-verify -disable-output -debug-pass-manager \
; RUN:   %s 2>&1 | FileCheck %s --check-prefix=SCREEN --implicit-check-not=LoopAnalysis
; SCREEN: Running pass: PollyPass

; CHECK: Running pass: PollyMarkPass

define internal void @spin(i1 %again) {
entry:
  br label %loop

loop:
  br i1 %again, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

; LLVM ignores loop metadata that does not begin with itself, and so must we.
!0 = !{!1, !1}
!1 = !{!"llvm.loop.unroll.disable"}

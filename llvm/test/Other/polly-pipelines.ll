; Which default pipelines -polly changes.
; REQUIRES: polly

; DEFINE: %{pipeline} =
; DEFINE: %{print} = opt -passes='%{pipeline}' -print-pipeline-passes \
; DEFINE:   -disable-pipeline-verification -disable-output %s
; DEFINE: %{print-both} = %{print} > %t.off && %{print} -polly > %t.on
; DEFINE: %{changed} = %{print-both} && not cmp -s %t.off %t.on
; DEFINE: %{unchanged} = %{print-both} && cmp %t.off %t.on

; REDEFINE: %{pipeline} = default<O2>
; RUN: %{changed}
; REDEFINE: %{pipeline} = default<O3>
; RUN: %{changed}
; REDEFINE: %{pipeline} = default<O1>
; RUN: %{unchanged}
; REDEFINE: %{pipeline} = default<Os>
; RUN: %{unchanged}
; REDEFINE: %{pipeline} = default<Oz>
; RUN: %{unchanged}

; Under LTO, Polly runs in each process that is given the option.
; REDEFINE: %{pipeline} = lto-pre-link<O3>
; RUN: %{changed}
; REDEFINE: %{pipeline} = thinlto-pre-link<O3>
; RUN: %{changed}
; REDEFINE: %{pipeline} = lto<O3>
; RUN: %{changed}
; REDEFINE: %{pipeline} = thinlto<O3>
; RUN: %{changed}
; REDEFINE: %{pipeline} = lto<O1>
; RUN: %{unchanged}

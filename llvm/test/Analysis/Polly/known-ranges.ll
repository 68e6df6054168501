; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 | FileCheck %s

; The range of a small argument is a fact of the model. A bound with a large
; factor limits its parameter instead of being refused.
; CHECK: parameter [[N:p[0-9]]] = %n
; CHECK: parameter [[TAPS:p[0-9]]] = %taps
; CHECK: assume {{.*}}[[N]] <= 1073741824 and 3 <= [[TAPS]] <= 5
define void @filter(i64 %n, i64 range(i64 3, 6) %taps, ptr noalias %in, ptr noalias %out) {
entry:
  %length = mul nsw i64 %n, 1024
  br label %samples

samples:
  %i = phi i64 [ 0, %entry ], [ %i.next, %sample.end ]
  %i.more = icmp slt i64 %i, %length
  br i1 %i.more, label %window, label %exit

window:
  %k = phi i64 [ 0, %samples ], [ %k.next, %window ]
  %index = add nsw i64 %i, %k
  %from = getelementptr inbounds float, ptr %in, i64 %index
  %to = getelementptr inbounds float, ptr %out, i64 %i
  %term = load float, ptr %from
  %sum = load float, ptr %to
  %next = fadd float %sum, %term
  store float %next, ptr %to
  %k.next = add nsw i64 %k, 1
  %k.more = icmp slt i64 %k.next, %taps
  br i1 %k.more, label %window, label %sample.end

sample.end:
  %i.next = add nsw i64 %i, 1
  br label %samples

exit:
  ret void
}

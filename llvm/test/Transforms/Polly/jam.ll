; Iterations of an outer loop share one pass through the inner loop.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s \
; RUN:   -polly-process-unprofitable 2>&1 | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -polly-process-unprofitable -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (i < n) for (j < n) y[j] += A[i][j] * x[i];
; CHECK-LABEL: in vector_matrix:
; CHECK-NEXT: for i0 in blocks
; CHECK: tile {{[0-9]+}} x 1, rows i0
; CHECK: for i1
; CHECK-NEXT: S0
; REMARK: remark: {{.*}}jammed {{[0-9]+}} iterations of 'i'
define void @vector_matrix(ptr %A, ptr %x, ptr %y, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %x.i = getelementptr inbounds double, ptr %x, i64 %i
  %b = load double, ptr %x.i
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  %old = load double, ptr %y.j
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %y.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; One sum in a fixed order leaves nothing to run side by side.
; for (i < n) for (j < n) y[0] += A[i][j] * x[j];
; CHECK-LABEL: in single_sum:
; CHECK-NOT: tile
; REMARK-NEXT: remark:
; REMARK-NOT: jammed
; REMARK-SAME: {{no plan was found|runs when}}
define void @single_sum(ptr %A, ptr %x, ptr %y, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %x.j = getelementptr inbounds double, ptr %x, i64 %j
  %b = load double, ptr %x.j
  %old = load double, ptr %y
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %y
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

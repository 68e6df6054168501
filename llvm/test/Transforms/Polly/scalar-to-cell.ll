; An accumulator lives in the cell that gets its result, if that is free.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (j < n) { s = 0; for (i < n) s += A[i][j]; y[j] = s; }
; CHECK-LABEL: in column_sums:
; CHECK-NOT: private
; CHECK: S1{{$}}
; CHECK-NOT: S2
; CHECK: Program:
; CHECK: y[{{.*}}] = f(y[
; REMARK: remark: {{.*}}moved 'j' innermost
define void @column_sums(ptr %A, ptr %y, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %s = phi double [ 0.0, %j.body ], [ %sum, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %sum = fadd double %s, %a
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  store double %s, ptr %y.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

; The sum still needs the old value of the cell.
; for (j < n) { s = 0; for (i < n) s += A[i][j] * y[j]; y[j] = s; }
; CHECK-LABEL: in cell_in_use:
; CHECK: private v
; CHECK: S2{{$}}
; REMARK-NEXT: moved 'j' innermost
define void @cell_in_use(ptr %A, ptr %y, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %s = phi double [ 0.0, %j.body ], [ %sum, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  %weight = load double, ptr %y.j
  %sum = call double @llvm.fmuladd.f64(double %a, double %weight, double %s)
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %y.j.2 = getelementptr inbounds double, ptr %y, i64 %j
  store double %s, ptr %y.j.2
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

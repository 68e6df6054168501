; The loop along the rows moves inside, if its iterations allow it.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (j < n) { y[j] = 0; for (i < n) y[j] += A[i][j]; }
; CHECK-LABEL: in down_columns:
; CHECK: S0{{$}}
; CHECK-NEXT: for i1
; CHECK-NEXT: for i0
; CHECK-NEXT: S1
; REMARK: remark: {{.*}}moved 'j' innermost
define void @down_columns(ptr %A, ptr %y, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  store double 0.0, ptr %y.j
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %old = load double, ptr %y.j
  %new = fadd double %old, %a
  store double %new, ptr %y.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

; Each column begins with the sum of the one before.
; for (j = 1; j < n) { y[j] = y[j - 1]; for (i < n) y[j] += A[i][j]; }
; CHECK-LABEL: in running_total:
; CHECK-NOT: {{for i0[[:space:]]+S1}}
; REMARK-NEXT: remark:
; REMARK-NOT: moved 'j'
; REMARK-SAME: {{no plan was found|runs when}}
define void @running_total(ptr %A, ptr %y, i64 %n) {
entry:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %entry ], [ %j.next, %i.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %y.left = getelementptr inbounds double, ptr %y, i64 %left
  %start = load double, ptr %y.left
  %y.j = getelementptr inbounds double, ptr %y, i64 %j
  store double %start, ptr %y.j
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %j.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %a = load double, ptr %A.i.j
  %old = load double, ptr %y.j
  %new = fadd double %old, %a
  store double %new, ptr %y.j
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  ret void
}

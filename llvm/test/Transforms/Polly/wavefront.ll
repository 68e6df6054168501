; Rows of a recurrence run together, each some steps behind the last.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s \
; RUN:   -polly-vectorizer=none 2>&1 | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (i = 1; i < n) for (j = 1; j < n)
;   A[i][j] = (A[i][j - 1] + A[i - 1][j + 1]) / 3;
; CHECK-LABEL: in relaxation:
; CHECK-NEXT: for i0 in blocks
; CHECK: tile {{[0-9]+}} x 1, rows i0
; CHECK-NEXT: for i1 + {{[2-9]}}*i0
; CHECK-NEXT: S0
; REMARK: remark: {{.*}}iterations of 'i' along a wavefront
define void @relaxation(ptr %A, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %up = add nsw i64 %i, -1
  %left = add nsw i64 %j, -1
  %right = add nsw i64 %j, 1
  %A.i.left = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %left
  %west = load double, ptr %A.i.left
  %A.up.right = getelementptr inbounds [2000 x double], ptr %A, i64 %up, i64 %right
  %north = load double, ptr %A.up.right
  %sum = fadd double %west, %north
  %new = fdiv double %sum, 3.0
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double %new, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; No fixed lag is enough when a row begins with the end of the row before.
; for (i = 1; i < n) for (j = 1; j < n)
;   A[i][j] = (A[i][j - 1] + A[i - 1][n - j]) / 3;
; CHECK-LABEL: in mirrored:
; CHECK-NOT: for i1 +
; REMARK-NEXT: remark:
; REMARK-NOT: wavefront
; REMARK-SAME: {{no plan was found|runs when}}
define void @mirrored(ptr %A, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %up = add nsw i64 %i, -1
  %left = add nsw i64 %j, -1
  %mirror = sub nsw i64 %n, %j
  %A.i.left = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %left
  %west = load double, ptr %A.i.left
  %A.up.mirror = getelementptr inbounds [2000 x double], ptr %A, i64 %up, i64 %mirror
  %north = load double, ptr %A.up.mirror
  %sum = fadd double %west, %north
  %new = fdiv double %sum, 3.0
  %A.i.j = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  store double %new, ptr %A.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

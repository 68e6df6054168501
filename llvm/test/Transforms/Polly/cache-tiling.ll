; Arrays that are walked crosswise are walked in blocks.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes='print<polly-plan>' -polly-tile-sizes=24,40 \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=SIZES
; RUN: opt -mcpu=znver3 -polly-register-tiling=false -passes=polly -pass-remarks=polly -polly-tiling=false \
; RUN:   -pass-remarks-missed=polly -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=tiled

target triple = "x86_64-unknown-linux-gnu"

; for (i < n) for (j < i) B[j][i] = A[i][j];
; CHECK-LABEL: in transpose:
; CHECK-NEXT: for i0 in blocks
; CHECK-NEXT: for i1 in blocks
; CHECK-NEXT: for i{{[01]$}}
; CHECK-NEXT: for i{{[01]$}}
; CHECK-NEXT: S0
; REMARK: remark: {{.*}}tiled 'i' and 'j' for the cache
; SIZES-LABEL: in transpose:
; SIZES-NEXT: for i0 in blocks {{.*}} of 24
; SIZES-NEXT: for i1 in blocks {{.*}} of 40
; OFF-COUNT-2: remark:
define void @transpose(ptr %A, ptr %B, i64 %n) {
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
  %j.more = icmp slt i64 %j, %i
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %A.i.j = getelementptr inbounds [2048 x float], ptr %A, i64 %i, i64 %j
  %a = load float, ptr %A.i.j
  %B.j.i = getelementptr inbounds [2048 x float], ptr %B, i64 %j, i64 %i
  store float %a, ptr %B.j.i
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; A call keeps vector lanes from competing with the blocks.
declare double @shade(double) nounwind willreturn memory(none)

; Blocks would reverse the dependence of distance (1, -1).
; for (i < n) for (j < n) B[i + 1][j] = shade(A[j][i] + B[i][j + 1]);
; CHECK-LABEL: in backward_dependence:
; CHECK-NOT: for i1 in blocks
; REMARK-NEXT: remark:
; REMARK-NOT: for the cache
; REMARK-SAME: {{no plan was found|runs when}}
define void @backward_dependence(ptr %A, ptr %B, i64 %n) {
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
  %down = add nsw i64 %i, 1
  %right = add nsw i64 %j, 1
  %A.j.i = getelementptr inbounds [2048 x double], ptr %A, i64 %j, i64 %i
  %a = load double, ptr %A.j.i
  %B.i.right = getelementptr inbounds [2048 x double], ptr %B, i64 %i, i64 %right
  %last = load double, ptr %B.i.right
  %sum = fadd double %a, %last
  %b = call double @shade(double %sum)
  %B.down.j = getelementptr inbounds [2048 x double], ptr %B, i64 %down, i64 %j
  store double %b, ptr %B.down.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The iterations in which a clamp acts are parted from the rest.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (i < n) for (j < n)
;   B[i][j] = A[i][max(j - 1, 0)] + A[i][min(j + 1, n - 1)];
; CHECK-LABEL: in clamped:
; CHECK: only S0 with i1 = 0
; CHECK: only S0 with {{.*}}0 < i1 <= -2 + p0
; CHECK: only S0 with i1 = -1 + p0
; REMARK: remark: {{.*}}split the borders off 'j'
define void @clamped(ptr %A, ptr %B, i64 %n) {
entry:
  %last = add nsw i64 %n, -1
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
  %before = add nsw i64 %j, -1
  %after = add nsw i64 %j, 1
  %left = call i64 @llvm.smax.i64(i64 %before, i64 0)
  %right = call i64 @llvm.smin.i64(i64 %after, i64 %last)
  %A.i.left = getelementptr inbounds [2000 x float], ptr %A, i64 %i, i64 %left
  %west = load float, ptr %A.i.left
  %A.i.right = getelementptr inbounds [2000 x float], ptr %A, i64 %i, i64 %right
  %east = load float, ptr %A.i.right
  %sum = fadd float %west, %east
  %B.i.j = getelementptr inbounds [2000 x float], ptr %B, i64 %i, i64 %j
  store float %sum, ptr %B.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; A clamp of the row costs the inner loop nothing.
; for (i < n) for (j < n) B[i][j] = A[max(i - 1, 0)][j];
; CHECK-LABEL: in clamped_row:
; CHECK-NOT: with i1
; REMARK-NEXT: remark:
; REMARK-NOT: borders
; REMARK-SAME: {{no plan was found|runs when}}
define void @clamped_row(ptr %A, ptr %B, i64 %n) {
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
  %before = add nsw i64 %i, -1
  %up = call i64 @llvm.smax.i64(i64 %before, i64 0)
  %A.up.j = getelementptr inbounds [2000 x float], ptr %A, i64 %up, i64 %j
  %north = load float, ptr %A.up.j
  %B.i.j = getelementptr inbounds [2000 x float], ptr %B, i64 %i, i64 %j
  store float %north, ptr %B.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; A skewed block takes many time steps while it is in the cache.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -polly-tile-sizes=10,640 \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=SIZES
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly -polly-tiling=false \
; RUN:   -pass-remarks-missed=polly -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=tiled

target triple = "x86_64-unknown-linux-gnu"

; for (t < steps) {
;   for (i = 1; i < n) B[i] = A[i - 1] + A[i + 1];
;   for (j = 1; j < n) A[j] = B[j];
; }
; CHECK-LABEL: in stencil:
; CHECK-NEXT: for i0 in blocks
; CHECK-NEXT: for S0: i1 + 2*i0; S1: i1 + 2*i0 + 1 in blocks
; CHECK-NEXT: for i0
; REMARK: remark: {{.*}}skewed and tiled {{[0-9]+}} steps of 't'
; SIZES-LABEL: in stencil:
; SIZES-NEXT: in blocks {{.*}} of 10
; SIZES-NEXT: in blocks {{.*}} of 640
; OFF-COUNT-2: remark:
define void @stencil(ptr %A, ptr %B, i64 %steps, i64 %n) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %j.done ]
  %t.more = icmp slt i64 %t, %steps
  br i1 %t.more, label %t.body, label %t.done

t.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %t.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %left = add nsw i64 %i, -1
  %right = add nsw i64 %i, 1
  %A.left = getelementptr inbounds double, ptr %A, i64 %left
  %west = load double, ptr %A.left
  %A.right = getelementptr inbounds double, ptr %A, i64 %right
  %east = load double, ptr %A.right
  %sum = fadd double %west, %east
  %B.i = getelementptr inbounds double, ptr %B, i64 %i
  store double %sum, ptr %B.i
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %B.j = getelementptr inbounds double, ptr %B, i64 %j
  %b = load double, ptr %B.j
  %A.j = getelementptr inbounds double, ptr %A, i64 %j
  store double %b, ptr %A.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %t.next = add nsw i64 %t, 1
  br label %t.loop

t.done:
  ret void
}

; The same with A[n - i] for A[i + 1], which no skew can follow.
; CHECK-LABEL: in far_neighbour:
; CHECK-NOT: for i0 in blocks
; REMARK-NEXT: remark:
; REMARK-NOT: skewed
; REMARK-SAME: {{no plan was found|runs when}}
define void @far_neighbour(ptr %A, ptr %B, i64 %steps, i64 %n) {
entry:
  br label %t.loop

t.loop:
  %t = phi i64 [ 0, %entry ], [ %t.next, %j.done ]
  %t.more = icmp slt i64 %t, %steps
  br i1 %t.more, label %t.body, label %t.done

t.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 1, %t.body ], [ %i.next, %i.body ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %left = add nsw i64 %i, -1
  %mirror = sub nsw i64 %n, %i
  %A.left = getelementptr inbounds double, ptr %A, i64 %left
  %west = load double, ptr %A.left
  %A.mirror = getelementptr inbounds double, ptr %A, i64 %mirror
  %east = load double, ptr %A.mirror
  %sum = fadd double %west, %east
  %B.i = getelementptr inbounds double, ptr %B, i64 %i
  store double %sum, ptr %B.i
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.done ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %B.j = getelementptr inbounds double, ptr %B, i64 %j
  %b = load double, ptr %B.j
  %A.j = getelementptr inbounds double, ptr %A, i64 %j
  store double %b, ptr %A.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %t.next = add nsw i64 %t, 1
  br label %t.loop

t.done:
  ret void
}

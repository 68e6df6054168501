; In a triangular nest, what all cells of a tile have in common runs together.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; Rows above the tile are final, so their part of the sum runs in lockstep.
; for (i < n) for (j < n) for (k < i) B[i][j] += L[i][k] * B[k][j];
; CHECK-LABEL: in substitution:
; CHECK: cache B and write it back
; CHECK: only S0 with
; CHECK-NEXT: tile {{[0-9]+ x [0-9]+}}, rows i0, lanes i1
; CHECK-NEXT: hold B[i0, i1]
; CHECK: for i2
; CHECK-NEXT: S0
; CHECK-NEXT: only S0 with
; CHECK: tile 1 x {{[0-9]+}}, lanes i1
; CHECK-NEXT: for i0
; REMARK: remark: {{.*}}register tile, vectorized over 'j'
define void @substitution(ptr %L, ptr %B, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %i
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %L.i.k = getelementptr inbounds [2000 x double], ptr %L, i64 %i, i64 %k
  %l = load double, ptr %L.i.k
  %B.k.j = getelementptr inbounds [2000 x double], ptr %B, i64 %k, i64 %j
  %b = load double, ptr %B.k.j
  %B.i.j = getelementptr inbounds [2000 x double], ptr %B, i64 %i, i64 %j
  %old = load double, ptr %B.i.j
  %new = call double @llvm.fmuladd.f64(double %l, double %b, double %old)
  store double %new, ptr %B.i.j
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; Here each sum begins with the row just above, and must keep its order.
; for (i < n) for (j < n) for (k = i - 1; k >= 0; k--)
;   B[i][j] += L[i][k] * B[k][j];
; CHECK-LABEL: in nearest_first:
; CHECK-NOT: rows i0
; REMARK-NEXT: remark:
; REMARK-NOT: packed
; REMARK-SAME: {{no plan was found|runs when}}
define void @nearest_first(ptr %L, ptr %B, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %up = add nsw i64 %i, -1
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  br label %k.loop

k.loop:
  %k = phi i64 [ %up, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp sge i64 %k, 0
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %L.i.k = getelementptr inbounds [2000 x double], ptr %L, i64 %i, i64 %k
  %l = load double, ptr %L.i.k
  %B.k.j = getelementptr inbounds [2000 x double], ptr %B, i64 %k, i64 %j
  %b = load double, ptr %B.k.j
  %B.i.j = getelementptr inbounds [2000 x double], ptr %B, i64 %i, i64 %j
  %old = load double, ptr %B.i.j
  %new = call double @llvm.fmuladd.f64(double %l, double %b, double %old)
  store double %new, ptr %B.i.j
  %k.next = add nsw i64 %k, -1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

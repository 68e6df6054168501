; A product runs in vector registers, on packed operands.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s --check-prefix=IR < %t
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -polly-tile-sizes=120,96,50 \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=SIZES

target triple = "x86_64-unknown-linux-gnu"

; for (i < n) for (j < n) for (k < n) C[i][j] += A[i][k] * B[k][j];
; CHECK-LABEL: in product:
; CHECK-DAG: for i0 in blocks
; CHECK-DAG: for i1 in blocks
; CHECK-DAG: for i2 in blocks
; CHECK: tile {{[0-9]+ x [0-9]+}}, rows i0, lanes i1
; CHECK-DAG: pack B[i2, i1] along lanes
; CHECK-DAG: pack A[i0, i2] along rows
; CHECK: hold C[i0, i1]
; CHECK-NEXT: for i2
; CHECK-NEXT: S0
; REMARK: remark: {{.*}}packed 'A' and 'B', {{.*}} register tile, vectorized over 'j'
; IR-LABEL: define internal {{.*}} @product.polly(
; IR: call <4 x double> @llvm.fmuladd.v4f64
; SIZES-LABEL: in product:
; SIZES-DAG: for i0 in blocks {{.*}} of 120
; SIZES-DAG: for i1 in blocks {{.*}} of 96
; SIZES-DAG: for i2 in blocks {{.*}} of 50
define void @product(ptr %A, ptr %B, ptr %C, i64 %n) {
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
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %A.i.k = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %k
  %a = load double, ptr %A.i.k
  %B.k.j = getelementptr inbounds [2000 x double], ptr %B, i64 %k, i64 %j
  %b = load double, ptr %B.k.j
  %C.i.j = getelementptr inbounds [2000 x double], ptr %C, i64 %i, i64 %j
  %old = load double, ptr %C.i.j
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %C.i.j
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

; Each cell needs the final values of both its row and its column.
; for (i < n) for (j < n) for (k < n) C[i][j] += C[i][k] * C[k][j];
; CHECK-LABEL: in product_in_place:
; CHECK-NOT: lanes
; REMARK-NEXT: remark:
; REMARK-NOT: register tile
; REMARK-SAME: {{no plan was found|runs when}}
define void @product_in_place(ptr %C, i64 %n) {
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
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %C.i.k = getelementptr inbounds [2000 x double], ptr %C, i64 %i, i64 %k
  %a = load double, ptr %C.i.k
  %C.k.j = getelementptr inbounds [2000 x double], ptr %C, i64 %k, i64 %j
  %b = load double, ptr %C.k.j
  %C.i.j = getelementptr inbounds [2000 x double], ptr %C, i64 %i, i64 %j
  %old = load double, ptr %C.i.j
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %C.i.j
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

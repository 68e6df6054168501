; A work array gets a copy for each iteration that fills it anew.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (i < n) {
;   for (j < n) { w[j] = 0; for (k < n) w[j] += A[i][k] * B[k][j]; }
;   for (l < n) A[i][l] = w[l];
; }
; CHECK-LABEL: in work_array:
; CHECK: private w
; CHECK: tile {{[0-9]+ x [0-9]+}}, rows i0, lanes i1
; CHECK: hold w[i0, i1]
; CHECK: S3{{$}}
; REMARK: remark: {{.*}}register tile
define void @work_array(ptr %A, ptr %B, ptr %w, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %l.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %w.j = getelementptr inbounds double, ptr %w, i64 %j
  store double 0.0, ptr %w.j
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
  %old = load double, ptr %w.j
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %w.j
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  br label %l.loop

l.loop:
  %l = phi i64 [ 0, %j.done ], [ %l.next, %l.body ]
  %l.more = icmp slt i64 %l, %n
  br i1 %l.more, label %l.body, label %l.done

l.body:
  %w.l = getelementptr inbounds double, ptr %w, i64 %l
  %result = load double, ptr %w.l
  %A.i.l = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %l
  store double %result, ptr %A.i.l
  %l.next = add nsw i64 %l, 1
  br label %l.loop

l.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

; The same without w[j] = 0, so that values pass from row to row.
; CHECK-LABEL: in carried_array:
; CHECK-NOT: private w
; REMARK-NEXT: remark:
; REMARK-NOT: packed
; REMARK-SAME: {{no plan was found|runs when}}
define void @carried_array(ptr %A, ptr %B, ptr %w, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %l.done ]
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
  %w.j = getelementptr inbounds double, ptr %w, i64 %j
  %old = load double, ptr %w.j
  %new = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  store double %new, ptr %w.j
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  br label %l.loop

l.loop:
  %l = phi i64 [ 0, %j.done ], [ %l.next, %l.body ]
  %l.more = icmp slt i64 %l, %n
  br i1 %l.more, label %l.body, label %l.done

l.body:
  %w.l = getelementptr inbounds double, ptr %w, i64 %l
  %result = load double, ptr %w.l
  %A.i.l = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %l
  store double %result, ptr %A.i.l
  %l.next = add nsw i64 %l, 1
  br label %l.loop

l.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  ret void
}

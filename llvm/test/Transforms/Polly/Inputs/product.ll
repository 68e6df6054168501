target triple = "x86_64-unknown-linux-gnu"

; for (i < n) for (j < n) for (k < n) C[i][j] += A[i][k] * B[k][j];
define void @multiply(ptr %A, ptr %B, ptr %C, i64 %n) {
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

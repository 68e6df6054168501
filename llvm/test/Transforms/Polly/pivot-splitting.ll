; A loop is split at the one cell that carries its dependences.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (k < n) for (i < n) for (j < n) D[i][j] = min(D[i][j], D[i][k] + D[k][j]);
; CHECK-LABEL: in shortest_paths:
; CHECK: only S0 with i2 < i0
; CHECK: only S0 with i2 = i0
; CHECK: only S0 with i2 > i0
; REMARK: remark: {{.*}}split 'j' at the cell that all its iterations read
define void @shortest_paths(ptr %D, i64 %n) {
entry:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %i.done ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %k.body ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %D.i.k = getelementptr inbounds [2000 x i32], ptr %D, i64 %i, i64 %k
  %first = load i32, ptr %D.i.k
  %D.k.j = getelementptr inbounds [2000 x i32], ptr %D, i64 %k, i64 %j
  %second = load i32, ptr %D.k.j
  %detour = add i32 %first, %second
  %D.i.j = getelementptr inbounds [2000 x i32], ptr %D, i64 %i, i64 %j
  %old = load i32, ptr %D.i.j
  %new = call i32 @llvm.smin.i32(i32 %old, i32 %detour)
  store i32 %new, ptr %D.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  ret void
}

; The same from j = 1 with D[i][j - 1] for D[k][j]: both sides are recurrences.
; CHECK-LABEL: in also_recurrent:
; CHECK-NOT: with i2 = i0
; REMARK-NEXT: remark:
; REMARK-NOT: split loop
; REMARK-SAME: {{no plan was found|runs when}}
define void @also_recurrent(ptr %D, i64 %n) {
entry:
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %i.done ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %k.body ], [ %i.next, %j.done ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %i.body, label %i.done

i.body:
  br label %j.loop

j.loop:
  %j = phi i64 [ 1, %i.body ], [ %j.next, %j.body ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %D.i.k = getelementptr inbounds [2000 x i32], ptr %D, i64 %i, i64 %k
  %first = load i32, ptr %D.i.k
  %D.i.left = getelementptr inbounds [2000 x i32], ptr %D, i64 %i, i64 %left
  %second = load i32, ptr %D.i.left
  %detour = add i32 %first, %second
  %D.i.j = getelementptr inbounds [2000 x i32], ptr %D, i64 %i, i64 %j
  %old = load i32, ptr %D.i.j
  %new = call i32 @llvm.smin.i32(i32 %old, i32 %detour)
  store i32 %new, ptr %D.i.j
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, 1
  br label %i.loop

i.done:
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  ret void
}

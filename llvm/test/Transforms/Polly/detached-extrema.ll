; A maximum may begin in a scalar before its cell has a value.
; REQUIRES: x86-registered-target
; RUN: opt -mcpu=znver3 -passes='print<polly-plan>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=znver3 -passes=polly -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; for (i = n; i >= 0; i--) for (j = i + 1; j < n; j++) {
;   T[i][j] += T[i][j - 1];
;   for (k = i + 1; k < j; k++) T[i][j] = max(T[i][j], T[i][k] + T[k][j]);
; }
; CHECK-LABEL: in best_split:
; CHECK: private [[PARTIAL:v[0-9]+]]
; CHECK: tile {{[0-9]+ x [0-9]+}}
; CHECK: hold [[PARTIAL]][i0, i1]
; CHECK-NEXT: for i2
; CHECK-NEXT: S2
; CHECK: S3{{$}}
; REMARK: remark: {{.*}}{{jammed|register tile}}
define void @best_split(ptr %T, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ %n, %entry ], [ %i.next, %j.done ]
  %i.more = icmp sge i64 %i, 0
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %after = add nsw i64 %i, 1
  br label %j.loop

j.loop:
  %j = phi i64 [ %after, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %T.i.left = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %left
  %shorter = load i32, ptr %T.i.left
  %T.i.j = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %j
  %own = load i32, ptr %T.i.j
  %start = add i32 %own, %shorter
  store i32 %start, ptr %T.i.j
  br label %k.loop

k.loop:
  %k = phi i64 [ %after, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %j
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %T.i.k = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %k
  %first = load i32, ptr %T.i.k
  %T.k.j = getelementptr inbounds [2000 x i32], ptr %T, i64 %k, i64 %j
  %second = load i32, ptr %T.k.j
  %split = add i32 %first, %second
  %old = load i32, ptr %T.i.j
  %new = call i32 @llvm.smax.i32(i32 %old, i32 %split)
  store i32 %new, ptr %T.i.j
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, -1
  br label %i.loop

i.done:
  ret void
}

; The same with k from i to n, so that both terms meet the running maximum.
; CHECK-LABEL: in reads_running_value:
; CHECK-NOT: private
; REMARK-NEXT: remark:
; REMARK-NOT: register tile
; REMARK-SAME: {{no plan was found|runs when}}
define void @reads_running_value(ptr %T, i64 %n) {
entry:
  br label %i.loop

i.loop:
  %i = phi i64 [ %n, %entry ], [ %i.next, %j.done ]
  %i.more = icmp sge i64 %i, 0
  br i1 %i.more, label %i.body, label %i.done

i.body:
  %after = add nsw i64 %i, 1
  br label %j.loop

j.loop:
  %j = phi i64 [ %after, %i.body ], [ %j.next, %k.done ]
  %j.more = icmp slt i64 %j, %n
  br i1 %j.more, label %j.body, label %j.done

j.body:
  %left = add nsw i64 %j, -1
  %T.i.left = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %left
  %shorter = load i32, ptr %T.i.left
  %T.i.j = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %j
  %own = load i32, ptr %T.i.j
  %start = add i32 %own, %shorter
  store i32 %start, ptr %T.i.j
  br label %k.loop

k.loop:
  %k = phi i64 [ %i, %j.body ], [ %k.next, %k.body ]
  %k.more = icmp slt i64 %k, %n
  br i1 %k.more, label %k.body, label %k.done

k.body:
  %T.i.k = getelementptr inbounds [2000 x i32], ptr %T, i64 %i, i64 %k
  %first = load i32, ptr %T.i.k
  %T.k.j = getelementptr inbounds [2000 x i32], ptr %T, i64 %k, i64 %j
  %second = load i32, ptr %T.k.j
  %split = add i32 %first, %second
  %old = load i32, ptr %T.i.j
  %new = call i32 @llvm.smax.i32(i32 %old, i32 %split)
  store i32 %new, ptr %T.i.j
  %k.next = add nsw i64 %k, 1
  br label %k.loop

k.done:
  %j.next = add nsw i64 %j, 1
  br label %j.loop

j.done:
  %i.next = add nsw i64 %i, -1
  br label %i.loop

i.done:
  ret void
}

; A nest that holds a search is not even copied, and the remark still says why.
; RUN: opt -passes=polly -disable-output -debug-pass-manager %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='Pass on search'
; RUN: opt -passes=polly -disable-output -pass-remarks-missed=polly %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

target triple = "x86_64-unknown-linux-gnu"

; REMARK: the number of iterations of this loop is not a linear function
define void @search(i64 %n, ptr %A, ptr %B) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr i64, ptr %A, i64 %j
  %x = load i64, ptr %from
  %to = getelementptr i64, ptr %B, i64 %i
  store i64 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  %goes.on = icmp slt i64 %x, %n
  br i1 %goes.on, label %column, label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %row, label %exit

exit:
  ret void
}

; CHECK: Running pass: SROAPass on count
define void @count(i64 %n, ptr %A, ptr %B) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr i64, ptr %A, i64 %j
  %x = load i64, ptr %from
  %to = getelementptr i64, ptr %B, i64 %i
  store i64 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  %goes.on = icmp slt i64 %j.next, %n
  br i1 %goes.on, label %column, label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %row, label %exit

exit:
  ret void
}

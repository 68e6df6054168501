; What is deduced reaches the model, and is gone once Polly has run.
; RUN: opt -passes='print<polly-model>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GUARDED
; RUN: opt -passes='polly-deduce,function(print<polly-model>)' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=disjoint --implicit-check-not=refused
; RUN: opt -passes=polly -polly-process-unprofitable -pass-remarks=polly -S %s \
; RUN:   -o %t 2>&1 | FileCheck %s --check-prefix=DURING
; RUN: FileCheck %s --check-prefix=AFTER --implicit-check-not=separate_storage < %t

; CHECK: Nest %rows in transpose:
; GUARDED: assume disjoint
; DURING: runs when indices stay in range
; AFTER: define internal {{.*}} @transpose(

declare noalias ptr @malloc(i64)
declare void @use(ptr, ptr)

define internal void @transpose(ptr %a, ptr %b) noinline {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %from = getelementptr inbounds [100 x double], ptr %a, i64 %j, i64 %i
  %to = getelementptr inbounds [100 x double], ptr %b, i64 %i, i64 %j
  %value = load double, ptr %from
  store double %value, ptr %to
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 100
  br i1 %j.more, label %columns, label %row.end

row.end:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 100
  br i1 %i.more, label %rows, label %exit

exit:
  ret void
}

define void @caller() {
  %a = call ptr @malloc(i64 80000)
  %b = call ptr @malloc(i64 80000)
  call void @use(ptr %a, ptr %b)
  call void @transpose(ptr %a, ptr %b)
  call void @use(ptr %a, ptr %b)
  ret void
}

; A profile judges a nest by its iterations, not by how often it is entered.
; RUN: opt -passes=polly -disable-output -pass-remarks=polly \
; RUN:   -pass-remarks-missed=polly %s 2>&1 | FileCheck %s
; REQUIRES: x86-registered-target

target triple = "x86_64-unknown-linux-gnu"

; CHECK: remark: {{.*}}seldom runs
define void @short(i1 %wanted, i64 %n, ptr %A, ptr %B) !prof !20 {
entry:
  br i1 %wanted, label %column, label %exit, !prof !21

column:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %to = getelementptr inbounds double, ptr %B, i64 %j
  br label %row

row:
  %i = phi i64 [ 0, %column ], [ %i.next, %row ]
  %from = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %x = load double, ptr %from
  %old = load double, ptr %to
  %new = fadd double %old, %x
  store double %new, ptr %to
  %i.next = add nsw i64 %i, 1
  %goes.on = icmp slt i64 %i.next, %n
  br i1 %goes.on, label %row, label %latch, !prof !22

latch:
  %j.next = add nsw i64 %j, 1
  %again = icmp slt i64 %j.next, 2000
  br i1 %again, label %column, label %exit, !prof !22

exit:
  ret void
}

; CHECK: remark: {{.*}}runs when
define void @long(i1 %wanted, i64 %n, ptr %A, ptr %B) !prof !20 {
entry:
  br i1 %wanted, label %column, label %exit, !prof !21

column:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %to = getelementptr inbounds double, ptr %B, i64 %j
  br label %row

row:
  %i = phi i64 [ 0, %column ], [ %i.next, %row ]
  %from = getelementptr inbounds [2000 x double], ptr %A, i64 %i, i64 %j
  %x = load double, ptr %from
  %old = load double, ptr %to
  %new = fadd double %old, %x
  store double %new, ptr %to
  %i.next = add nsw i64 %i, 1
  %goes.on = icmp slt i64 %i.next, %n
  br i1 %goes.on, label %row, label %latch, !prof !23

latch:
  %j.next = add nsw i64 %j, 1
  %again = icmp slt i64 %j.next, 2000
  br i1 %again, label %column, label %exit, !prof !23

exit:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 10000000}
!4 = !{!"MaxCount", i64 4000000}
!5 = !{!"MaxInternalCount", i64 4000000}
!6 = !{!"MaxFunctionCount", i64 100000}
!7 = !{!"NumCounts", i64 8}
!8 = !{!"NumFunctions", i64 2}
!9 = !{!"DetailedSummary", !10}
!10 = !{!11, !12}
!11 = !{i32 990000, i64 50000, i32 2}
!12 = !{i32 999999, i64 100, i32 4}
!20 = !{!"function_entry_count", i64 100000}
!21 = !{!"branch_weights", i32 1, i32 99999}
!22 = !{!"branch_weights", i32 1, i32 1}
!23 = !{!"branch_weights", i32 1999, i32 1}

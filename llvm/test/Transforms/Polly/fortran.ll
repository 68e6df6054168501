; Fortran's loops count their trips down, start at one and go by columns. This
; is what flang-new 19 gives, after sroa and early-cse, for:
;
;   subroutine multiply(n, a, b, c)
;     integer :: n, i, j, k
;     real(8) :: a(n, n), b(n, n), c(n, n)
;     do i = 1, n
;       do j = 1, n
;         do k = 1, n
;           c(i, j) = c(i, j) + a(i, k) * b(k, j)
;         end do
;       end do
;     end do
;   end subroutine
;
; REQUIRES: x86-registered-target
; RUN: opt -passes='default<O3>' -polly -pass-remarks=polly -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: remark: {{.*}} packed {{.*}} register tile

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @multiply_(ptr %0, ptr %1, ptr %2, ptr %3) #0 {
  %5 = load i32, ptr %0, align 4
  %6 = sext i32 %5 to i64
  %7 = icmp sgt i64 %6, 0
  %8 = select i1 %7, i64 %6, i64 0
  br label %9

9:
  %10 = phi i32 [ %53, %52 ], [ 1, %4 ]
  %11 = phi i64 [ %54, %52 ], [ %6, %4 ]
  %12 = icmp sgt i64 %11, 0
  br i1 %12, label %13, label %55

13:
  %14 = load i32, ptr %0, align 4
  %15 = sext i32 %14 to i64
  br label %16

16:
  %17 = phi i32 [ %50, %49 ], [ 1, %13 ]
  %18 = phi i64 [ %51, %49 ], [ %15, %13 ]
  %19 = icmp sgt i64 %18, 0
  br i1 %19, label %20, label %52

20:
  %21 = load i32, ptr %0, align 4
  %22 = sext i32 %21 to i64
  br label %23

23:
  %24 = phi i32 [ %47, %27 ], [ 1, %20 ]
  %25 = phi i64 [ %48, %27 ], [ %22, %20 ]
  %26 = icmp sgt i64 %25, 0
  br i1 %26, label %27, label %49

27:
  %28 = sext i32 %10 to i64
  %29 = sext i32 %17 to i64
  %30 = sub nsw i64 %28, 1
  %31 = sub nsw i64 %29, 1
  %32 = mul nsw i64 %31, %8
  %33 = add nsw i64 %32, %30
  %34 = getelementptr double, ptr %3, i64 %33
  %35 = load double, ptr %34, align 8
  %36 = sext i32 %24 to i64
  %37 = sub nsw i64 %36, 1
  %38 = mul nsw i64 %37, %8
  %39 = add nsw i64 %38, %30
  %40 = getelementptr double, ptr %1, i64 %39
  %41 = load double, ptr %40, align 8
  %42 = add nsw i64 %32, %37
  %43 = getelementptr double, ptr %2, i64 %42
  %44 = load double, ptr %43, align 8
  %45 = fmul contract double %41, %44
  %46 = fadd contract double %35, %45
  store double %46, ptr %34, align 8
  %47 = add i32 %24, 1
  %48 = sub i64 %25, 1
  br label %23

49:
  %50 = add i32 %17, 1
  %51 = sub i64 %18, 1
  br label %16

52:
  %53 = add i32 %10, 1
  %54 = sub i64 %11, 1
  br label %9

55:
  ret void
}

attributes #0 = { "frame-pointer"="all" "target-cpu"="haswell" }

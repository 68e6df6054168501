; What flang-new 19 gives under -O3 -ffp-contract=off, after sroa, early-cse,
; instcombine and simplifycfg, for:
;
;   subroutine shaped(a, b, c)
;     real(8) :: a(:, :), b(:, :), c(:, :)
;     do i = 1, size(c, 1)
;       do j = 1, size(c, 2)
;         do k = 1, size(a, 2)
;           c(i, j) = c(i, j) + a(i, k) * b(k, j)
;         end do
;       end do
;     end do
;   end subroutine
;
;   subroutine blocks(n, alpha, a, b, c, ld)
;     real(8) :: alpha, a(ld, *), b(ld, *), c(ld, *)
;     do j = 1, n
;       do k = 1, n
;         do i = 1, n
;           c(i, j) = c(i, j) + alpha * b(k, j) * a(i, k)
;         end do
;       end do
;     end do
;   end subroutine

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @shaped_(ptr %0, ptr %1, ptr %2) {
  %4 = getelementptr i8, ptr %0, i64 40
  %5 = load i64, ptr %4, align 8, !tbaa !3
  %6 = getelementptr i8, ptr %0, i64 56
  %7 = load i64, ptr %6, align 8, !tbaa !3
  %8 = getelementptr i8, ptr %0, i64 64
  %9 = load i64, ptr %8, align 8, !tbaa !3
  %10 = load ptr, ptr %0, align 8, !tbaa !3
  %11 = getelementptr i8, ptr %2, i64 32
  %12 = load i64, ptr %11, align 8, !tbaa !3
  %13 = getelementptr i8, ptr %2, i64 40
  %14 = load i64, ptr %13, align 8, !tbaa !3
  %15 = getelementptr i8, ptr %2, i64 56
  %16 = load i64, ptr %15, align 8, !tbaa !3
  %17 = getelementptr i8, ptr %2, i64 64
  %18 = load i64, ptr %17, align 8, !tbaa !3
  %19 = load ptr, ptr %2, align 8, !tbaa !3
  %sext = shl i64 %12, 32
  %20 = ashr exact i64 %sext, 32
  br label %21

21:
  %22 = phi i32 [ %109, %108 ], [ 1, %3 ]
  %23 = phi i64 [ %110, %108 ], [ %20, %3 ]
  %24 = icmp sgt i64 %23, 0
  br i1 %24, label %25, label %111

25:
  %sext32 = shl i64 %16, 32
  %26 = ashr exact i64 %sext32, 32
  br label %27

27:
  %28 = phi i32 [ %106, %105 ], [ 1, %25 ]
  %29 = phi i64 [ %107, %105 ], [ %26, %25 ]
  %30 = icmp sgt i64 %29, 0
  br i1 %30, label %31, label %108

31:
  %sext33 = shl i64 %7, 32
  %32 = ashr exact i64 %sext33, 32
  %33 = icmp eq i64 %14, 8
  %34 = getelementptr i8, ptr %1, i64 40
  %35 = load i64, ptr %34, align 8, !tbaa !3
  %36 = getelementptr i8, ptr %1, i64 64
  %37 = load i64, ptr %36, align 8, !tbaa !3
  %38 = icmp eq i64 %35, 8
  %39 = and i1 %38, %33
  %40 = icmp eq i64 %5, 8
  %41 = and i1 %40, %39
  br i1 %41, label %42, label %74

42:
  %43 = load ptr, ptr %1, align 8, !tbaa !3
  br label %44

44:
  %45 = phi i32 [ %72, %48 ], [ 1, %42 ]
  %46 = phi i64 [ %73, %48 ], [ %32, %42 ]
  %47 = icmp sgt i64 %46, 0
  br i1 %47, label %48, label %105

48:
  %49 = sext i32 %22 to i64
  %50 = sext i32 %28 to i64
  %51 = add nsw i64 %50, -1
  %52 = mul i64 %18, %51
  %53 = add nsw i64 %49, -1
  %54 = ashr i64 %52, 3
  %55 = getelementptr double, ptr %19, i64 %54
  %56 = getelementptr double, ptr %55, i64 %53
  %57 = load double, ptr %56, align 8, !tbaa !7
  %58 = sext i32 %45 to i64
  %59 = add nsw i64 %58, -1
  %60 = mul i64 %9, %59
  %61 = ashr i64 %60, 3
  %62 = getelementptr double, ptr %10, i64 %61
  %63 = getelementptr double, ptr %62, i64 %53
  %64 = load double, ptr %63, align 8, !tbaa !11
  %65 = mul i64 %37, %51
  %66 = ashr i64 %65, 3
  %67 = getelementptr double, ptr %43, i64 %66
  %68 = getelementptr double, ptr %67, i64 %59
  %69 = load double, ptr %68, align 8, !tbaa !13
  %70 = fmul double %64, %69
  %71 = fadd double %57, %70
  store double %71, ptr %56, align 8, !tbaa !7
  %72 = add i32 %45, 1
  %73 = add nsw i64 %46, -1
  br label %44

74:
  %75 = phi i32 [ %103, %78 ], [ 1, %31 ]
  %76 = phi i64 [ %104, %78 ], [ %32, %31 ]
  %77 = icmp sgt i64 %76, 0
  br i1 %77, label %78, label %105

78:
  %79 = sext i32 %22 to i64
  %80 = sext i32 %28 to i64
  %81 = add nsw i64 %79, -1
  %82 = mul nsw i64 %81, %14
  %83 = add nsw i64 %80, -1
  %84 = mul nsw i64 %83, %18
  %85 = getelementptr i8, ptr %19, i64 %84
  %86 = getelementptr i8, ptr %85, i64 %82
  %87 = load double, ptr %86, align 8, !tbaa !7
  %88 = sext i32 %75 to i64
  %89 = mul nsw i64 %81, %5
  %90 = add nsw i64 %88, -1
  %91 = mul nsw i64 %90, %9
  %92 = getelementptr i8, ptr %10, i64 %91
  %93 = getelementptr i8, ptr %92, i64 %89
  %94 = load double, ptr %93, align 8, !tbaa !11
  %95 = mul nsw i64 %90, %35
  %96 = mul nsw i64 %83, %37
  %97 = load ptr, ptr %1, align 8, !tbaa !3
  %98 = getelementptr i8, ptr %97, i64 %96
  %99 = getelementptr i8, ptr %98, i64 %95
  %100 = load double, ptr %99, align 8, !tbaa !13
  %101 = fmul double %94, %100
  %102 = fadd double %87, %101
  store double %102, ptr %86, align 8, !tbaa !7
  %103 = add i32 %75, 1
  %104 = add nsw i64 %76, -1
  br label %74

105:
  %106 = add i32 %28, 1
  %107 = add nsw i64 %29, -1
  br label %27

108:
  %109 = add i32 %22, 1
  %110 = add nsw i64 %23, -1
  br label %21

111:
  ret void
}

define void @blocks_(ptr %0, ptr %1, ptr %2, ptr %3, ptr %4, ptr %5) {
  %7 = load i32, ptr %5, align 4, !tbaa !15
  %8 = call i32 @llvm.smax.i32(i32 %7, i32 0)
  %9 = zext nneg i32 %8 to i64
  %10 = load i32, ptr %0, align 4, !tbaa !21
  %11 = sext i32 %10 to i64
  br label %12

12:
  %13 = phi i32 [ %52, %51 ], [ 1, %6 ]
  %14 = phi i64 [ %53, %51 ], [ %11, %6 ]
  %15 = icmp sgt i64 %14, 0
  br i1 %15, label %16, label %54

16:
  %17 = phi i32 [ %49, %48 ], [ 1, %12 ]
  %18 = phi i64 [ %50, %48 ], [ %11, %12 ]
  %19 = icmp sgt i64 %18, 0
  br i1 %19, label %20, label %51

20:
  %21 = phi i32 [ %46, %24 ], [ 1, %16 ]
  %22 = phi i64 [ %47, %24 ], [ %11, %16 ]
  %23 = icmp sgt i64 %22, 0
  br i1 %23, label %24, label %48

24:
  %25 = sext i32 %21 to i64
  %26 = sext i32 %13 to i64
  %27 = add nsw i64 %25, -1
  %28 = add nsw i64 %26, -1
  %29 = mul nsw i64 %28, %9
  %30 = getelementptr double, ptr %4, i64 %29
  %31 = getelementptr double, ptr %30, i64 %27
  %32 = load double, ptr %31, align 8, !tbaa !23
  %33 = load double, ptr %1, align 8, !tbaa !25
  %34 = sext i32 %17 to i64
  %35 = add nsw i64 %34, -1
  %36 = getelementptr double, ptr %3, i64 %29
  %37 = getelementptr double, ptr %36, i64 %35
  %38 = load double, ptr %37, align 8, !tbaa !27
  %39 = fmul double %33, %38
  %40 = mul nsw i64 %35, %9
  %41 = getelementptr double, ptr %2, i64 %40
  %42 = getelementptr double, ptr %41, i64 %27
  %43 = load double, ptr %42, align 8, !tbaa !29
  %44 = fmul double %39, %43
  %45 = fadd double %32, %44
  store double %45, ptr %31, align 8, !tbaa !23
  %46 = add i32 %21, 1
  %47 = add nsw i64 %22, -1
  br label %20

48:
  %49 = add i32 %17, 1
  %50 = add nsw i64 %18, -1
  br label %16

51:
  %52 = add i32 %13, 1
  %53 = add nsw i64 %14, -1
  br label %12

54:
  ret void
}

declare ptr @llvm.stacksave.p0() #1

declare void @llvm.stackrestore.p0(ptr) #1

declare i64 @llvm.smax.i64(i64, i64) #2

declare i32 @llvm.smax.i32(i32, i32) #2

attributes #1 = { nocallback nofree nosync nounwind willreturn }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"descriptor member", !5, i64 0}
!5 = !{!"any access", !6, i64 0}
!6 = !{!"Flang function root _QPshaped"}
!7 = !{!8, !8, i64 0}
!8 = !{!"dummy arg data/_QFshapedEc", !9, i64 0}
!9 = !{!"dummy arg data", !10, i64 0}
!10 = !{!"any data access", !5, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"dummy arg data/_QFshapedEa", !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"dummy arg data/_QFshapedEb", !9, i64 0}
!15 = !{!16, !16, i64 0}
!16 = !{!"dummy arg data/_QFblocksEld", !17, i64 0}
!17 = !{!"dummy arg data", !18, i64 0}
!18 = !{!"any data access", !19, i64 0}
!19 = !{!"any access", !20, i64 0}
!20 = !{!"Flang function root _QPblocks"}
!21 = !{!22, !22, i64 0}
!22 = !{!"dummy arg data/_QFblocksEn", !17, i64 0}
!23 = !{!24, !24, i64 0}
!24 = !{!"dummy arg data/_QFblocksEc", !17, i64 0}
!25 = !{!26, !26, i64 0}
!26 = !{!"dummy arg data/_QFblocksEalpha", !17, i64 0}
!27 = !{!28, !28, i64 0}
!28 = !{!"dummy arg data/_QFblocksEb", !17, i64 0}
!29 = !{!30, !30, i64 0}
!30 = !{!"dummy arg data/_QFblocksEa", !17, i64 0}

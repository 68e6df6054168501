! REQUIRES: x86-registered-target
! This goes as far as an object, since scratch memory needs inline assembly.
! RUN: %flang --target=x86_64-linux-gnu -O3 -march=x86-64-v3 -c %s -o %t.o \
! RUN:   -floop-optimize-aggressive -Rpass=polly -Rpass-missed=polly 2>&1 | FileCheck %s

subroutine product(left, right, sums)
  real(8) :: left(:, :), right(0:, :), sums(:, :)
  integer :: row, column, term
  ! CHECK-DAG: remarks.f90:[[#@LINE+1]]:3: remark: packed 'left' and 'right', {{.*}} vectorized over '{{row|column}}'
  do row = 1, size(sums, 1)
    do column = 1, size(sums, 2)
      do term = 1, size(left, 2)
        sums(row, column) = sums(row, column) + left(row, term)*right(term - 1, column)
      end do
    end do
  end do
end subroutine

subroutine calls(n, a)
  real(8) :: a(n, n)
  do j = 1, n
    do i = 1, n
      ! CHECK-DAG: remarks.f90:[[#@LINE+1]]:{{[0-9]+}}: remark: loop nest left as it was: this call
      call unknown(a(j, i))
    end do
  end do
end subroutine

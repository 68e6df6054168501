! A matrix product as one first writes it.
module algebra
  implicit none
contains
  subroutine multiply(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(out) :: c(:, :)
    integer :: i, j, k
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        c(i, j) = 0
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end subroutine
end module

program example
  use algebra
  implicit none
  integer, parameter :: n = 1000
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  allocate (a(n, n), b(n, n), c(n, n))
  call random_number(a)
  call random_number(b)
  call multiply(a, b, c)
  print *, c(1, 1), c(n, n), sum(c)
end program

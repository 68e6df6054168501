! Gravity between all pairs of an array of a derived type.
module gravity
  use harness
  implicit none
  type :: star
    real(dp) :: position(3), mass
  end type
contains
  subroutine accelerate(stars, acceleration)
    type(star), intent(in) :: stars(:)
    real(dp), intent(out) :: acceleration(:, :)
    real(dp) :: offset(3), total(3), squared
    integer :: i, j
    do i = 1, size(stars)
      total = 0
      do j = 1, size(stars)
        offset = stars(j)%position - stars(i)%position
        squared = offset(1)**2 + offset(2)**2 + offset(3)**2 + 1e-4_dp
        total = total + offset*(stars(j)%mass/(squared*sqrt(squared)))
      end do
      acceleration(:, i) = total
    end do
  end subroutine
end module

program star_cluster
  use gravity
  implicit none
  type(star), allocatable :: stars(:)
  real(dp), allocatable :: acceleration(:, :)
  integer :: n, i
  n = size_argument(6000)
  allocate (stars(n), acceleration(3, n))
  do i = 1, n
    call random_number(stars(i)%position)
    call random_number(stars(i)%mass)
  end do
  call start_clock()
  call accelerate(stars, acceleration)
  call stop_clock()
  call show(acceleration, size(acceleration))
end program

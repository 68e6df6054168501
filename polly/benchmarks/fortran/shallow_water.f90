! The linear shallow-water equations on a staggered grid, whose fields are
! allocatable components of a derived type.
module basin
  use harness
  implicit none
  type :: state
    integer :: nx, ny
    real(dp), allocatable :: h(:, :), u(:, :), v(:, :)
  end type
contains
  subroutine integrate(s, dt, steps)
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    integer, intent(in) :: steps
    integer :: step, i, j
    do step = 1, steps
      do j = 1, s%ny
        do i = 1, s%nx
          s%u(i, j) = s%u(i, j) - dt*(s%h(i + 1, j) - s%h(i, j))
          s%v(i, j) = s%v(i, j) - dt*(s%h(i, j + 1) - s%h(i, j))
        end do
      end do
      do j = 1, s%ny
        do i = 1, s%nx
          s%h(i, j) = s%h(i, j) - dt*(s%u(i, j) - s%u(i - 1, j) + s%v(i, j) - s%v(i, j - 1))
        end do
      end do
    end do
  end subroutine
end module

program shallow_water
  use basin
  implicit none
  type(state) :: s
  integer :: n
  n = size_argument(1500)
  s%nx = n
  s%ny = n + 2
  allocate (s%h(n + 1, n + 3), s%u(0:n, n + 2), s%v(n, 0:n + 2))
  call random_number(s%h)
  s%u = 0
  s%v = 0
  call start_clock()
  call integrate(s, 0.1_dp, 40)
  call stop_clock()
  call show(s%h, size(s%h))
end program

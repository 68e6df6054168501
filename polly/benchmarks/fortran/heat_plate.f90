! Explicit diffusion, in array expressions on a module's allocatable arrays.
module plate
  use harness
  implicit none
  real(dp), allocatable :: u(:, :), next(:, :)
contains
  subroutine diffuse(n, steps)
    integer, intent(in) :: n, steps
    integer :: step
    do step = 1, steps
      next(1:n, 1:n) = 0.2_dp*(u(1:n, 1:n) + u(0:n - 1, 1:n) + u(2:n + 1, 1:n) &
                               + u(1:n, 0:n - 1) + u(1:n, 2:n + 1))
      u(1:n, 1:n) = next(1:n, 1:n)
    end do
  end subroutine
end module

program heat_plate
  use plate
  implicit none
  integer :: n
  n = size_argument(2000)
  allocate (u(0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1))
  call random_number(u)
  next = 0
  call start_clock()
  call diffuse(n, 40)
  call stop_clock()
  call show(u, size(u))
end program

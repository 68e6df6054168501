! Implicit mixing in each column of an ocean: a tridiagonal solve, one column at
! a time, with automatic work arrays.
module mixing
  use harness
  implicit none
contains
  subroutine mix(tracer, diffusivity)
    real(dp), intent(inout) :: tracer(:, :)
    real(dp), intent(in) :: diffusivity(:, 0:)
    real(dp) :: upper(0:size(tracer, 2)), solved(0:size(tracer, 2)), pivot
    integer :: column, k, levels
    levels = size(tracer, 2)
    do column = 1, size(tracer, 1)
      upper(0) = 0
      solved(0) = 0
      do k = 1, levels
        pivot = 1 + diffusivity(column, k) + diffusivity(column, k - 1)*(1 - upper(k - 1))
        upper(k) = diffusivity(column, k)/pivot
        solved(k) = (tracer(column, k) + diffusivity(column, k - 1)*solved(k - 1))/pivot
      end do
      tracer(column, levels) = solved(levels)
      do k = levels - 1, 1, -1
        tracer(column, k) = solved(k) + upper(k)*tracer(column, k + 1)
      end do
    end do
  end subroutine
end module

program vertical_mixing
  use mixing
  implicit none
  real(dp), allocatable :: tracer(:, :), diffusivity(:, :)
  integer :: n, levels, step
  n = size_argument(20000)
  levels = min(n + 1, 60)
  allocate (tracer(n, levels), diffusivity(n, 0:levels))
  call random_number(tracer)
  call random_number(diffusivity)
  call start_clock()
  do step = 1, 15
    call mix(tracer, diffusivity)
  end do
  call stop_clock()
  call show(tracer, size(tracer))
end program

! Condensation and the fall of rain, level by level, with where on the rows of
! arrays that keep each column together.
module clouds
  use harness
  implicit none
contains
  subroutine precipitate(vapour, saturation, rain)
    real(dp), intent(inout) :: vapour(:, :), rain(0:, :)
    real(dp), intent(in) :: saturation(:, :)
    integer :: k
    do k = 1, size(vapour, 1)
      rain(k, :) = 0.9_dp*rain(k - 1, :)
      where (saturation(k, :) < 0.5_dp)
        rain(k, :) = rain(k, :) + 0.1_dp*vapour(k, :)
        vapour(k, :) = 0.9_dp*vapour(k, :)
      end where
    end do
  end subroutine
end module

program falling_rain
  use clouds
  implicit none
  real(dp), allocatable :: vapour(:, :), saturation(:, :), rain(:, :)
  integer :: n, levels, step
  n = size_argument(20000)
  levels = min(n + 1, 60)
  allocate (vapour(levels, n), saturation(levels, n), rain(0:levels, n))
  call random_number(vapour)
  call random_number(saturation)
  rain = 0
  call start_clock()
  do step = 1, 10
    call precipitate(vapour, saturation, rain)
  end do
  call stop_clock()
  call show(vapour, size(vapour))
  call show(rain, size(rain))
end program

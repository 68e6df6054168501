! Leapfrog steps of a wave in three dimensions, with do concurrent on
! assumed-shape arrays.
module wave
  use harness
  implicit none
contains
  subroutine advance(now, before, speed)
    real(dp), intent(in) :: now(0:, 0:, 0:), speed(:, :, :)
    real(dp), intent(inout) :: before(0:, 0:, 0:)
    integer :: i, j, k
    do concurrent(i=1:size(speed, 1), j=1:size(speed, 2), k=1:size(speed, 3))
      before(i, j, k) = 2*now(i, j, k) - before(i, j, k) + 0.1_dp*speed(i, j, k) &
                        *(now(i - 1, j, k) + now(i + 1, j, k) + now(i, j - 1, k) &
                          + now(i, j + 1, k) + now(i, j, k - 1) + now(i, j, k + 1) &
                          - 6*now(i, j, k))
    end do
  end subroutine
end module

program wave_box
  use wave
  implicit none
  real(dp), allocatable :: even(:, :, :), odd(:, :, :), speed(:, :, :)
  integer :: n, step
  n = size_argument(150)
  allocate (even(0:n + 1, 0:n + 1, 0:n + 1), speed(n, n, n))
  call random_number(even)
  call random_number(speed)
  odd = even
  call start_clock()
  do step = 1, 4
    call advance(even, odd, speed)
    call advance(odd, even, speed)
  end do
  call stop_clock()
  call show(even, size(even))
end program

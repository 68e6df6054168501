! The density at each particle of a fluid, from those within a cut-off.
module fluid
  use harness
  implicit none
contains
  pure real(dp) function weight(squared, radius)
    real(dp), intent(in) :: squared, radius
    weight = max(radius**2 - squared, 0.0_dp)**3
  end function

  subroutine sum_density(x, y, z, mass, radius, density)
    real(dp), intent(in), contiguous :: x(:), y(:), z(:), mass(:)
    real(dp), intent(in) :: radius
    real(dp), intent(out), contiguous :: density(:)
    integer :: i, j
    do i = 1, size(x)
      density(i) = 0
      do j = 1, size(x)
        density(i) = density(i) + mass(j) &
                     *weight((x(i) - x(j))**2 + (y(i) - y(j))**2 + (z(i) - z(j))**2, radius)
      end do
    end do
  end subroutine
end module

program particle_density
  use fluid
  implicit none
  real(dp), allocatable :: p(:, :), density(:)
  integer :: n
  n = size_argument(10000)
  allocate (p(n, 4), density(n))
  call random_number(p)
  call start_clock()
  call sum_density(p(:, 1), p(:, 2), p(:, 3), p(:, 4), 0.3_dp, density)
  call stop_clock()
  call show(density, n)
end program

! Radiation between each pair of layers of a column, through those between them.
module longwave
  use harness
  implicit none
contains
  subroutine exchange(columns, levels, emission, transmission, flux)
    integer, intent(in) :: columns, levels
    real(dp), intent(in) :: emission(columns, levels), transmission(columns, levels)
    real(dp), intent(out) :: flux(columns, levels)
    real(dp) :: path, total
    integer :: column, k, source
    do column = 1, columns
      do k = 1, levels
        path = 1
        total = 0
        do source = k + 1, levels
          total = total + path*(emission(column, source) - emission(column, k))
          path = path*transmission(column, source)
        end do
        flux(column, k) = total
      end do
    end do
  end subroutine
end module

program longwave_exchange
  use longwave
  implicit none
  real(dp), allocatable :: emission(:, :), transmission(:, :), flux(:, :)
  integer :: n, levels
  n = size_argument(20000)
  levels = min(n + 1, 90)
  allocate (emission(n, levels), transmission(n, levels))
  call random_number(emission)
  call random_number(transmission)
  flux = emission
  call start_clock()
  call exchange(n, levels, emission, transmission, flux)
  call stop_clock()
  call show(flux, size(flux))
end program

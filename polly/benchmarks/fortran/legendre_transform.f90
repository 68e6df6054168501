! From Fourier coefficients at each latitude to spherical harmonics, with a
! triangular truncation: complex fields and real weights, of explicit shape.
module spectral
  use harness
  implicit none
contains
  subroutine analyse(top, lats, levels, legendre, fourier, harmonics)
    integer, intent(in) :: top, lats, levels
    real(dp), intent(in) :: legendre(lats, 0:top, 0:top)
    complex(dp), intent(in) :: fourier(lats, levels, 0:top)
    complex(dp), intent(out) :: harmonics(0:top, levels, 0:top)
    complex(dp) :: total
    integer :: m, n, level, lat
    do m = 0, top
      do level = 1, levels
        do n = m, top
          total = 0
          do lat = 1, lats
            total = total + legendre(lat, n, m)*fourier(lat, level, m)
          end do
          harmonics(n, level, m) = total
        end do
      end do
    end do
  end subroutine
end module

program legendre_transform
  use spectral
  implicit none
  real(dp), allocatable :: legendre(:, :, :), re(:, :, :), im(:, :, :)
  complex(dp), allocatable :: fourier(:, :, :), harmonics(:, :, :)
  integer :: top, lats, levels
  top = size_argument(127)
  lats = 3*(top + 1)/2
  levels = top/2 + 1
  allocate (legendre(lats, 0:top, 0:top), harmonics(0:top, levels, 0:top))
  allocate (re(lats, levels, 0:top), im(lats, levels, 0:top))
  call random_number(legendre)
  call random_number(re)
  call random_number(im)
  fourier = cmplx(re, im, dp)
  harmonics = 0
  call start_clock()
  call analyse(top, lats, levels, legendre, fourier, harmonics)
  call stop_clock()
  call show(transfer(harmonics, [0.0_dp]), 2*size(harmonics))
end program

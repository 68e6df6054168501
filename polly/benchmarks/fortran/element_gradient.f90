! The gradient within each spectral element, in an OpenMP loop.
module elements
  use harness
  implicit none
contains
  subroutine gradient(p, count, d, u, ur, us, ut)
    integer, intent(in) :: p, count
    real(dp), intent(in) :: d(p, p), u(p, p, p, *)
    real(dp), intent(out), dimension(p, p, p, count) :: ur, us, ut
    real(dp) :: r, s, t
    integer :: e, i, j, k, l
    !$omp parallel do private(i, j, k, l, r, s, t)
    do e = 1, count
      do k = 1, p
        do j = 1, p
          do i = 1, p
            r = 0
            s = 0
            t = 0
            do l = 1, p
              r = r + d(i, l)*u(l, j, k, e)
              s = s + d(j, l)*u(i, l, k, e)
              t = t + d(k, l)*u(i, j, l, e)
            end do
            ur(i, j, k, e) = r
            us(i, j, k, e) = s
            ut(i, j, k, e) = t
          end do
        end do
      end do
    end do
  end subroutine
end module

program element_gradient
  use elements
  implicit none
  real(dp), allocatable :: d(:, :)
  real(dp), allocatable, dimension(:, :, :, :) :: u, ur, us, ut
  integer :: p, count, pass
  p = size_argument(16)
  count = 1 + 400000/(p**3 + 1000)
  allocate (d(p, p), u(p, p, p, count))
  call random_number(d)
  call random_number(u)
  allocate (ur, us, ut, source=u)
  call start_clock()
  do pass = 1, 10
    call gradient(p, count, d, u, ur, us, ut)
  end do
  call stop_clock()
  call show(ur, size(u))
  call show(us, size(u))
  call show(ut, size(u))
end program

! What the Fortran programs share. Each takes its size as an argument, prints a
! digest of its results, and reports the CPU time of its kernel on unit 0.
module harness
  use iso_fortran_env, only: dp => real64, error_unit, int64
  implicit none
  private
  public :: dp, size_argument, start_clock, stop_clock, show

  real(dp) :: started

contains

  integer function size_argument(default) result(n)
    integer, intent(in) :: default
    character(20) :: text
    n = default
    if (command_argument_count() == 0) return
    call get_command_argument(1, text)
    read (text, *) n
  end function

  subroutine start_clock()
    call cpu_time(started)
  end subroutine

  subroutine stop_clock()
    real(dp) :: now
    call cpu_time(now)
    write (error_unit, '(a, es12.5)') 'seconds ', now - started
  end subroutine

  ! A change in any one bit changes the digest.
  subroutine show(values, count)
    integer, intent(in) :: count
    real(dp), intent(in) :: values(count)
    integer(int64) :: digest
    integer :: i
    if (.not. all(abs(values) <= huge(values))) error stop 'a result is not finite'
    digest = 0
    do i = 1, count
      digest = ieor(ishftc(digest, 7), transfer(values(i), digest))
    end do
    print '(i0, 1x, z16.16)', count, digest
  end subroutine
end module

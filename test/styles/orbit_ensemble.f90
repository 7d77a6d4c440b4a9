! An ensemble of adaptive integrations: derived types, type-bound and elemental procedures, and named loops.
! small: 40 2
! large: 20000 60
module oscillators
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: oscillator
    real(dp) :: state(2), damping
    integer :: steps = 0
  contains
    procedure :: slope
  end type
contains
  pure function slope(self, y) result(dy)
    class(oscillator), intent(in) :: self
    real(dp), intent(in) :: y(2)
    real(dp) :: dy(2)
    dy = [y(2), self%damping * (1 - y(1)**2) * y(2) - y(1)]
  end function

  subroutine integrate(o, until)
    type(oscillator), intent(inout) :: o
    real(dp), intent(in) :: until
    real(dp) :: t, h, first(2), second(2), error
    t = 0
    h = 0.125_dp
    stepping: do
      if (t >= until) exit stepping
      first = o%slope(o%state)
      second = o%slope(o%state + h * first)
      error = maxval(abs(second - first)) * h
      if (error > 1e-2_dp) then
        h = h / 2
        cycle stepping
      end if
      o%state = o%state + h / 2 * (first + second)
      o%steps = o%steps + 1
      t = t + h
      if (error < 1e-3_dp) h = 2 * h
    end do stepping
  end subroutine

  elemental real(dp) function energy(o)
    type(oscillator), intent(in) :: o
    energy = sum(o%state**2) / 2
  end function
end module

program ensemble
  use oscillators
  implicit none
  type(oscillator), allocatable :: members(:)
  character(16) :: word
  integer :: n, until, i
  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) until
  members = [(oscillator([1.0_dp, real(i, dp) / n], 0.5_dp + 2.0_dp * i / n), i = 1, n)]
  do i = 1, size(members) ! hot
    call integrate(members(i), real(until, dp))
  end do
  print '(es16.8, 2i12)', sum(energy(members)), sum(members%steps), count(members%state(1) > 0)
end program

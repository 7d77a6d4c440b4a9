! Over-relaxation whose extremes meet NaNs, and forget all that came before the last one.
program pipelines
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 150, m = 140
  real(8) :: a(n, m), weight(n, m)
  integer :: i, j, trial
  integer, parameter :: rows(6) = [0, 3, 70, 100, m - 1, m - 1], columns(6) = [0, n - 2, 5, 90, 100, n - 1]

  do trial = 1, size(rows)
    do j = 1, m
      do i = 1, n
        a(i, j) = mod(i * j, 17)
        weight(i, j) = 1000 * (m - j) + mod(37 * i, n)
      end do
    end do
    if (trial > 1) then
      weight(n - 1, 2) = ieee_value(1d0, ieee_quiet_nan)
      weight(columns(trial), rows(trial)) = weight(n - 1, 2)
    end if
    call relax(a, weight)
    call relax_diagonally(a, weight)
  end do
contains
  subroutine relax(a, weight)
    real(8), intent(inout) :: a(n, m)
    real(8), intent(in) :: weight(n, m)
    real(8) :: old, high, low
    integer :: i, j, visits
    high = 0
    low = 0
    visits = 0
    do j = 2, m - 1 ! expect: pipeline reduction(max:high, min:low, sum:visits)
      do i = 2, n - 1 ! hot
        old = a(i, j)
        a(i, j) = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / 4
        high = max(high, abs(old - a(i, j) + weight(i, j)))
        low = min(low, old - weight(i, j))
        visits = visits + 1
      end do
    end do
    print '(2es18.9, i8)', high, low, visits
  end subroutine

  subroutine relax_diagonally(a, weight)
    real(8), intent(inout) :: a(n, m)
    real(8), intent(in) :: weight(n, m)
    real(8) :: high
    integer :: i, j
    high = 0
    do j = 2, m - 1 ! expect: pipeline reduction(max:high)
      do i = 2, n - 1 ! hot
        a(i, j) = (a(i - 1, j) + a(i + 1, j - 1)) / 2
        high = max(high, a(i, j) + weight(i, j))
      end do
    end do
    print '(es18.9)', high
  end subroutine
end program

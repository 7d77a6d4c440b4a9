! Reductions, intrinsic functions, complex numbers, counters of every kind, and loops that must stay sequential.
module kernels
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: calls = 0
contains
  elemental real(dp) function wave(x)
    real(dp), intent(in) :: x
    wave = sin(x) * exp(-0.01_dp * x) + atan2(x, 2.0_dp) + tanh(x) + sign(0.5_dp, cos(x)) + log(1 + x)**3
  end function

  real(dp) function counted(x)
    real(dp), intent(in) :: x
    real(dp), save :: last = 0
    counted = x + last
    last = 0.5_dp * counted
  end function

  subroutine step_by(x, first, last, step)
    real(dp), intent(inout) :: x(*)
    integer, intent(in) :: first, last, step
    integer :: i
    do i = first, last, step ! expect: parallel
      x(i) = x(i) + i
    end do
    print *, i
  end subroutine

  subroutine multiply(start, column, values, x, y)
    integer, intent(in) :: start(:), column(:)
    real(dp), intent(in) :: values(:), x(:)
    real(dp), intent(out) :: y(:)
    integer :: row, k
    do row = 1, size(y) ! expect: parallel
      y(row) = 0
      do k = start(row), start(row + 1) - 1 ! hot
        y(row) = y(row) + values(k) * x(column(k))
      end do
    end do
  end subroutine
end module

program reductions
  use kernels
  implicit none
  integer, parameter :: n = 500
  real(dp) :: x(n), y(n), values(3 * n), low, high, total, worst
  complex(dp) :: z(n), twist, sum_z
  integer :: i, k, best, hits, bins(0:9), start(n + 1), column(3 * n), bound
  integer(8) :: wide, mixed
  integer(2) :: short
  logical :: found, fine
  character(len=12) :: text

  do i = 1, n ! expect: parallel
    x(i) = wave(0.1_dp * i) + modulo(i, 7) + mod(0.3_dp * i, 2.0_dp) + nint(0.4_dp * i) - floor(0.4_dp * i)
    y(i) = x(i)**mod(i, 3) + max(0.0_dp, min(x(i), 3.0_dp)) + erf(x(i)) + aint(x(i)) + dim(x(i), 2.0_dp)
  end do
  low = huge(low)
  high = -huge(high)
  total = 0
  hits = 0
  do i = 1, n ! expect: parallel reduction(min:low, max:high, sum:total, sum:hits)
    low = min(low, x(i))
    high = max(high, x(i), y(i))
    total = total + x(i) * y(i) + 1
    if (x(i) > 4) hits = hits + 1
  end do
  print '(3es18.9, i5)', low, high, total, hits
  worst = 0
  best = 0
  do i = 1, n ! expect: parallel reduction(max:worst, maxloc:best)
    if (abs(y(i)) > worst) then
      worst = abs(y(i))
      best = i
    end if
  end do
  found = .false.
  fine = .true.
  do i = 1, n ! expect: parallel reduction(or:found, and:fine)
    found = found .or. x(i) > 9
    fine = fine .and. y(i) > 2
  end do
  print *, best, found, fine
  bins = 0
  do i = 1, n ! expect: parallel reduction(sum:bins)
    k = mod(int(10 * abs(y(i))), 10)
    bins(k) = bins(k) + 1
  end do
  print '(10i5)', bins

  twist = (0.6_dp, 0.8_dp)
  do i = 1, n ! expect: parallel
    z(i) = exp(cmplx(0, x(i), dp)) * twist / cmplx(1 + abs(y(i)), 1, dp) + conjg(twist)**2
    z(i) = z(i) * abs(z(i)) + sqrt(z(i))
  end do
  sum_z = 0
  do i = 1, n ! expect: parallel reduction(sum:sum_z)
    sum_z = sum_z + z(i) * conjg(twist)
  end do
  print '(2es18.9)', sum_z

  mixed = 0
  do wide = 3000000000_8, 3000000400_8, 7 ! expect: parallel reduction(xor:mixed)
    mixed = ieor(mixed, ishft(wide, 3))
  end do
  do short = 1_2, 300_2 ! expect: parallel
    y(short) = y(short) + short
  end do
  ! The number of iterations is fixed when the loop starts.
  bound = 100
  do i = 1, bound ! expect: parallel
    bound = i + 200
    x(i) = x(i) + bound
  end do
  print *, mixed, wide, short, bound, i
  call step_by(x, 3, n, 4)
  call step_by(x, n, 10, -7)
  call step_by(x, 10, 3, 2)

  do i = 1, n + 1 ! expect: parallel
    start(i) = 3 * i - 2
  end do
  do k = 1, 3 * n ! expect: parallel
    column(k) = 1 + mod(k * 37, n)
    values(k) = 1.0_dp / k
  end do
  call multiply(start, column, values, x, y)

  do i = 1, n ! expect: sequential blocker(dependence)
    x(i) = counted(y(i))
  end do
  do i = 1, n ! expect: parallel
    if (x(i) < -1d30) stop 'the field has blown up'
    y(i) = 2 * x(i)
  end do
  do i = 1, 3 ! expect: sequential blocker(io)
    write (text, '(f12.3)') y(i)
    read (text, *) x(i)
  end do
  call random_init(.true., .true.)
  do i = 1, n ! expect: sequential blocker(unsafe-call)
    call random_number(values(i))
  end do
  i = 1
  do while (x(i) < 500 .and. i < n) ! expect: sequential
    i = i + 1
  end do
  search: do k = 1, n ! expect: sequential blocker(multiple-exits)
    if (y(k) > 100) exit search
  end do search
  print '(2es18.9, 2i5)', sum(x), sum(y * values(:n)), i, k
end program

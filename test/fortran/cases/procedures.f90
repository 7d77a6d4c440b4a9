! Calls within loops, time loops around nests, and extremes that meet a NaN.
module vectors
  implicit none
  integer, parameter :: dp = kind(1d0)
  type vector
    real(dp) :: x, y
  end type
  type law
    real(dp) :: gamma = 1.4_dp
  contains
    procedure :: pressure
  end type
  type row
    real(dp), allocatable :: v(:)
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  pure type(vector) function add(a, b)
    type(vector), intent(in) :: a, b
    add = vector(a%x + b%y, a%y - b%x)
  end function

  pure real(dp) function pressure(self, energy)
    class(law), intent(in) :: self
    real(dp), intent(in) :: energy
    pressure = (self%gamma - 1) * energy
  end function

  subroutine apply(gas, x)
    class(law), intent(in) :: gas
    real(dp), intent(inout) :: x(:)
    integer :: i
    do i = 1, size(x) ! expect: parallel
      x(i) = gas%pressure(x(i)) + sum(x(i) * [1, 2]) ! hot
    end do
  end subroutine

  pure function turned(a) result(c)
    real(dp), intent(in) :: a(3)
    real(dp) :: c(3)
    c = [a(2) - a(3), a(3) * a(1), a(1)]
  end function

  subroutine accumulate(x)
    real(dp), intent(inout) :: x(:)
    real(dp), allocatable :: w(:)
    integer :: i
    allocate (w(size(x)))
    w = x
    do i = 2, size(x)
      x(i) = 0.1_dp * (w(i - 1) + x(i - 1)) + w(i)
    end do
  end subroutine

  subroutine gather(to, from, at)
    real(dp), intent(out) :: to(2)
    real(dp), intent(in) :: from(:)
    integer, intent(in) :: at
    to = from(at) + 1
  end subroutine

  subroutine by_columns(a, r)
    real(dp), intent(inout) :: a(:, :), r(:)
    integer :: j
    do j = 1, size(a, 2) ! expect: unproven
      a(1:3, j) = turned(a(1:3, j)) ! hot
    end do
    do j = 1, size(a, 2) ! expect: unproven
      call accumulate(a(:, j))
    end do
    do j = 1, size(a, 2) ! expect: parallel
      r(j) = norm2(a(:, j)) + norm2(real(a(2:4, j))) ! hot
    end do
  end subroutine

  ! Within one call the arguments are apart, but one call reads what the one before has written.
  subroutine relay(p, q, at)
    real(dp), pointer :: p(:), q(:)
    integer, intent(in) :: at(:)
    integer :: i
    do i = 2, size(at) ! expect: unproven
      call gather(p(2 * i - 1:2 * i), q(:2 * i - 2), at(i))
    end do
  end subroutine

  ! MAX and MIN forget all that came before a NaN.
  subroutine extremes(a, length)
    real(dp), intent(in) :: a(:, :)
    integer, intent(in) :: length
    real(dp) :: high, low, both
    integer :: i, j
    high = -1
    low = 1
    both = 0
    do j = 1, size(a, 2) ! expect: parallel reduction(max:high, min:low, max:both)
      do i = 1, length ! hot
        high = max(high, a(i, j))
        low = min(low, -a(i, j))
        both = max(both, abs(a(i, j)), 3000.0_dp - i)
      end do
    end do
    print '(3es18.9)', high, low, both
  end subroutine
end module

program procedures
  use vectors
  implicit none
  real(dp), allocatable :: a(:, :), b(:, :), r(:)
  real(dp), pointer :: line(:), same(:)
  type(vector), allocatable :: p(:)
  type(row) :: rows(70)
  integer :: i, j, n, step
  integer, parameter :: places(*) = [1, 512, 513, 1025, 1299, 514, 9, 8, 7, 6, 1300]
  real(dp) :: history(3), long(1300, 6)

  n = 70 + command_argument_count()
  allocate (a(0:11, n), b(0:11, n), r(n), line(2 * n), source=1.0_dp)
  allocate (p(n))
  forall (i = 0:11, j = 1:n) a(i, j) = mod(i * j + j, 7) * 0.25_dp
  do step = 1, 3 ! expect: sequential
    do j = 2, size(a, 2) - 1 ! expect: parallel
      do i = 1, 10 ! hot
        b(i, j) = 0.3_dp * (a(i - 1, j) + a(i, j + 1)) + nint(a(i, j))**2 * a(i, j)**3 * 0.01_dp + int(a(i + 1, j))
      end do
    end do
    history(step) = b(5, 5)
    a(1:10, 2:n - 1) = b(1:10, 2:n - 1) ! hot
  end do
  call by_columns(a, r)
  call apply(law(), r)
  history(1) = r(3)
  call by_columns(a(::2, :), r)
  print '(4es24.16)', history, r(1), r(7), r(n), a(2, 9), a(3, 9)

  do i = 1, n ! expect: parallel
    p(i) = vector(r(i), 1) + vector(2, real(i, dp))
  end do
  p%x = p%x + 1 ! hot
  do j = 1, size(rows)
    rows(j)%v = r(:1 + mod(j, 9))
  end do
  do j = 1, size(rows)
    do i = 1, size(rows(j)%v)
      rows(j)%v(i) = rows(j)%v(i) * j
    end do
  end do
  same => line
  call relay(line, same, [(max(2 * i - 2, 1), i = 1, n)])
  print '(4es18.9)', p(n), rows(17)%v(9), line(2 * n)

  long = 0
  long(1300, 6) = -long(1, 1)
  call extremes(long, 1300)
  forall (i = 1:1300, j = 1:6) long(i, j) = (7 - j) * 2000 - i + mod(i * 7, 11)
  call extremes(long, 0)
  do step = 1, size(places)
    call extremes(long, 1300)
    call extremes(long, 512)
    long(places(step), 1 + mod(step, 6)) = sqrt(-r(1))
  end do
  call extremes(long, 1300)
end program

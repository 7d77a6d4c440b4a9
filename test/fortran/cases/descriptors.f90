! Allocatables, pointers, assumed shapes, derived types, automatic arrays and internal procedures.
module fields
  implicit none
  integer, parameter :: dp = kind(1d0)
  type grid
    integer :: nx, ny
    real(dp) :: dx
    real(dp), allocatable :: u(:, :), flux(:, :)
  contains
    procedure :: advance
  end type
  type particle
    real(dp) :: x(3), v(3), mass
  end type
  real(dp), allocatable :: a(:, :, :), b(:, :, :)
  real(dp) :: scale = 0.5_dp
  integer :: n
contains
  subroutine advance(self, dt)
    class(grid), intent(inout) :: self
    real(dp), intent(in) :: dt
    integer :: i, j
    do j = 1, self%ny ! expect: parallel
      do i = 1, self%nx - 1 ! hot
        self%flux(i, j) = (self%u(i + 1, j) - self%u(i, j)) / self%dx
      end do
    end do
    do j = 1, self%ny ! expect: parallel
      do i = 2, self%nx - 1 ! hot
        self%u(i, j) = self%u(i, j) + dt * (self%flux(i, j) - self%flux(i - 1, j))
      end do
    end do
  end subroutine

  subroutine smooth()
    integer :: i, j, k
    do k = 1, n ! expect: parallel private(i,j)
      do j = 1, n ! hot
        do i = 1, n
          b(i, j, k) = scale * a(i, j, k) + 0.1_dp * (a(i - 1, j, k) + a(i, j + 1, k) + a(i, j, k - 1))
        end do
      end do
    end do
  end subroutine

  subroutine shift(to, from, by)
    real(dp), intent(inout) :: to(:, :)
    real(dp), intent(in) :: from(0:, :)
    real(dp), intent(in), optional :: by
    integer :: i, j
    do j = 1, size(to, 2) ! expect: parallel
      do i = 1, size(to, 1) ! hot
        to(i, j) = to(i, j) + 0.5_dp * from(i - 1, j)
        if (present(by)) to(i, j) = to(i, j) + by
      end do
    end do
  end subroutine

  subroutine solve_lines(x, m, l)
    integer, intent(in) :: m, l
    real(dp), intent(inout) :: x(m, l)
    real(dp) :: c(m), pivot
    integer :: i, j
    do j = 1, l ! expect: parallel private(c,pivot)
      c(1) = 0.25_dp
      do i = 2, m ! expect: sequential blocker(dependence)
        pivot = 1 / (4 - c(i - 1))
        c(i) = pivot
        x(i, j) = (x(i, j) + x(i - 1, j)) * pivot
      end do
      do i = m - 1, 1, -1 ! hot
        x(i, j) = x(i, j) + c(i) * x(i + 1, j)
      end do
    end do
  end subroutine

  subroutine attract(p)
    type(particle), intent(inout) :: p(:)
    real(dp) :: d(3), force(3)
    integer :: i, j
    do i = 1, size(p) ! expect: parallel private(d,force)
      force = 0
      do j = 1, size(p) ! hot
        if (j == i) cycle
        d = p(j)%x - p(i)%x
        force = force + p(j)%mass * d / (1 + dot_product(d, d))**1.5_dp
      end do
      p(i)%v = p(i)%v + 0.01_dp * force
    end do
  end subroutine
end module

program descriptors
  use fields
  implicit none
  type(grid) :: g
  type(particle), allocatable :: p(:)
  real(dp), allocatable, target :: one(:, :), other(:, :)
  real(dp), pointer :: old(:, :), new(:, :), spare(:, :)
  real(dp), allocatable :: moved(:, :, :)
  real(dp) :: total
  integer :: i, j, k, step

  n = 14 + command_argument_count()
  allocate (a(0:n + 1, 0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1, 0:n + 1))
  do k = 0, n + 1 ! expect: parallel
    do j = 0, n + 1 ! hot
      do i = 0, n + 1
        a(i, j, k) = seed(i + k, j)
        b(i, j, k) = 0
      end do
    end do
  end do
  do step = 1, 3 ! expect: sequential
    call smooth()
    call move_alloc(a, moved)
    call move_alloc(b, a)
    call move_alloc(moved, b)
  end do
  print '(es18.9)', a(3, 4, 5), a(n, n, n)

  g%nx = 3 * n
  g%ny = 2 * n
  g%dx = 2
  allocate (g%u(g%nx, g%ny), g%flux(g%nx, g%ny), one(g%nx, g%ny), other(g%nx, g%ny))
  call fill(g%u)
  call g%advance(0.1_dp)
  call solve_lines(g%u, g%nx, g%ny)
  call fill(one)
  other = one
  old => one
  new => other
  do step = 1, 4
    do j = 2, g%ny - 1 ! expect: unproven
      do i = 2, g%nx - 1 ! hot
        new(i, j) = 0.3_dp * (old(i - 1, j) + old(i, j + 1) + old(i, j))
      end do
    end do
    spare => old
    old => new
    new => spare
    ! The last step works in place, so its iterations depend on each other.
    if (step == 3) new => old
  end do
  call shift(one(1::2, :), other(2::2, g%ny:1:-1))
  call shift(one(:, 1:5), g%u(:, 6:10), by=1.5_dp)
  call shift(one(1::2, :), one(2::2, :))
  call add_up()
  print '(es18.9)', total

  allocate (p(4 * n))
  do i = 1, size(p) ! expect: parallel
    p(i) = particle([seed(i, 1), seed(i, 2), seed(i, 3)], 0, 1 + mod(i, 3))
  end do
  call attract(p)
  print '(3es18.9)', p(1)%v, p(size(p))%v
contains
  pure real(dp) function seed(x, y)
    integer, intent(in) :: x, y
    seed = 1 + mod(x * x + 3 * y + x * y + n, 23)
  end function

  subroutine fill(field)
    real(dp), intent(out) :: field(:, :)
    do j = 1, size(field, 2) ! expect: parallel
      do i = 1, size(field, 1) ! hot
        field(i, j) = seed(i, j)
      end do
    end do
  end subroutine

  subroutine add_up()
    total = 0
    do j = 1, g%ny ! expect: parallel reduction(sum:total)
      do i = 1, g%nx ! hot
        total = total + (one(i, j) + 2 * other(i, j) + 3 * g%u(i, j)) * seed(j, i)
      end do
    end do
  end subroutine
end program

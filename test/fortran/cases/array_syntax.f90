! Array statements, WHERE, FORALL, DO CONCURRENT and the intrinsics on whole arrays.
program array_syntax
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: a(:, :), b(:, :), c(:, :), x(:), y(:)
  real :: fixed(40, 30), copy(40, 30)
  logical, allocatable :: wet(:, :)
  integer, allocatable :: order(:)
  integer :: i, j, n, m, at(2)
  real(dp) :: s

  n = 37 + command_argument_count()
  m = 29
  allocate (a(n, m), b(n, m), c(n, n), x(n), y(n))
  do concurrent (j = 1:m, i = 1:n) ! expect: parallel
    a(i, j) = 1 + mod(i * i + 3 * j + i * j, 23)
  end do
  b = 0 ! hot
  fixed = 1.5 ! hot
  forall (i = 1:40, j = 1:30) copy(i, j) = i + 0.5 * j ! hot
  fixed = fixed + copy**2 ! hot
  copy = fixed ! hot
  b(2:n - 1, :) = a(1:n - 2, :) + 0.5_dp * a(3:, :) ! hot
  a(2:, :) = 0.7_dp * a(2:, :) + 0.3_dp * a(:n - 1, :) ! hot
  a = a + 0.1_dp * (cshift(b, 1, 2) - eoshift(b, -1, dim=1)) ! hot
  wet = a > 12 ! hot
  where (wet)
    b = sqrt(a) ! hot
  elsewhere
    b = -b ! hot
  end where
  forall (i = 2:n, j = 1:m, a(i, j) > 5) a(i, j) = a(i - 1, j) + 1
  do concurrent (i = 1:n:2, j = 1:m, b(i, j) < 0) ! expect: parallel
    block
      real(dp) :: t
      t = b(i, j)**2
      b(i, j) = t / (1 + t)
    end block
  end do
  c = matmul(a, transpose(b)) ! hot
  x = sum(c, dim=2) / n ! hot
  y = matmul(c, x) ! hot
  order = [(1 + mod(5 * i, n), i = 1, n)]
  x = y(order) + merge(x, -x, x > 0) ! hot
  y(order) = x
  c = spread(x, 2, n) * 1d-3 + c
  s = sum(a * b) ! hot
  print '(es18.9)', s
  s = dot_product(x, y) ! hot
  print '(es18.9)', s
  s = maxval(abs(a - b)) ! hot
  print '(es18.9)', s
  s = minval(c) ! hot
  print '(es18.9)', s
  s = sum(a, mask=wet) ! hot
  print '(es18.9)', s
  s = product(1 + 1d-4 * b) ! hot
  print '(es18.9)', s
  s = norm2(x)
  print '(es18.9)', s
  i = count(wet .and. b > 4) ! hot
  at = maxloc(a * b)
  print *, i, at, minloc(x), any(a > 30), all(a > 0), maxval(order), nint(copy(7, 9))
  b = a ! hot
  a(:, 1) = b(:, m)
  a(1, :) = b(n, :)
  print '(4es18.9)', a(:4, 1), a(1, :4)
  c = reshape(a, [n, n], pad=[0.0_dp])
  x = pack(b(:, 2), b(:, 2) > 7)
  print '(2es18.9, i4)', sum(c), sum(x), size(x)
end program

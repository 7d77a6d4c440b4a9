! Worksharing loops as Flang compiles them.
module sweeps
  implicit none
contains
  subroutine smooth(n, from, to, change)
    integer, intent(in) :: n
    real(8), intent(in) :: from(n, n)
    real(8), intent(inout) :: to(n, n)
    real(8), intent(out) :: change
    integer :: i, j
    change = 0
    !$omp parallel do reduction(max: change) ! launched
    do j = 2, n - 1
      do i = 2, n - 1
        to(i, j) = (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1)) / 4
        change = max(change, abs(to(i, j) - from(i, j)))
      end do
    end do
  end subroutine

  subroutine scale(v, factor)
    real(8), intent(inout) :: v(:, :)
    real(8), intent(in) :: factor
    integer :: j
    !$omp do schedule(static, 3) ! launched
    do j = 1, size(v, 2)
      v(:, j) = v(:, j) * factor
    end do
  end subroutine

  subroutine number(n, v, next, total)
    integer :: n, next, total, i, part
    real(8) :: v(*)
    !$omp parallel do linear(next: 1) ! launched
    do i = 1, n
      next = next + 1
      v(i) = next
    end do
    !$omp parallel private(part)
    part = 0
    !$omp do ! launched
    do i = 1, n
      part = part + int(v(i))
    end do
    !$omp atomic
    total = total + part
    !$omp end parallel
  end subroutine
end module

program sharing
  use sweeps
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: total, t, change, row(4), weight
  integer :: n, i, j, step, hits, bins(0:3)
  n = 41 + command_argument_count()
  allocate (a(n, n), b(n, n))
  !$omp parallel do ! launched
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(i * j, 7)
      b(i, j) = 0
    end do
  end do
  call smooth(n, a, b, change)
  total = 1
  !$omp parallel private(t, step)
  do step = 1, 3
    !$omp do reduction(+: total) collapse(2) ! launched
    do j = 2, n - 1
      do i = 2, n - 1
        t = a(i - 1, j) + a(i, j + 1)
        b(i, j) = b(i, j) + t / 2
        total = total + t
      end do
    end do
    !$omp single
    total = total / 2
    !$omp end single
    !$omp do schedule(dynamic) ! launched
    do j = n - 1, 2, -2
      a(:, j) = b(:, j)
    end do
    call scale(a, 0.5d0)
  end do
  !$omp end parallel
  weight = 3
  !$omp parallel do private(row) firstprivate(weight) schedule(guided, 2)
  do j = 1, n
    row = a(1:4, j) * weight
    b(1, j) = row(1) - row(3)
  end do
  !$omp parallel do lastprivate(t, j)
  do j = 1, n, 2
    t = a(3, j) + j
    b(2, j) = t
  end do
  print '(2es17.9, i5)', change, t, j
  hits = 0
  bins = 1
  !$omp parallel do ! launched
  do j = 1, n
    !$omp atomic
    hits = hits + j
  end do
  !$omp parallel do reduction(+: bins)
  do j = 1, n
    bins(mod(j, 4)) = bins(mod(j, 4)) + j
  end do
  !$omp parallel do schedule(static, 5)
  do j = 1, n - 50
    a(1, j) = -1
  end do
  !$omp parallel sections
  !$omp section
  a(1, 1) = 9
  !$omp section
  b(3, 3) = 8
  !$omp end parallel sections
  !$omp parallel workshare
  b = b + a
  !$omp end parallel workshare
  step = 7
  call number(n, a, step, hits)
  call number(n - 41, a, step, hits)
  print '(i6)', step
  print '(3es17.9, 5i6)', total, sum(a), sum(b), hits, bins
end program

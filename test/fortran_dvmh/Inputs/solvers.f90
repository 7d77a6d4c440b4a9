! Hand-written DVMH: shadows, a pipeline, red-black sweeps, remote access and remapping. Each nest must be launched.
module mesh
  implicit none
  integer, parameter :: n = 70, m = 66
  real(8), allocatable :: u(:, :), v(:, :)
  !dvm$ distribute (block, block) :: u
  !dvm$ align v(i, j) with u(i, j)
  !dvm$ shadow u(1:1, 1:1)
contains
  subroutine sweep(a, rows, columns, colour)
    integer :: rows, columns, colour, i, j
    real(8) :: a(rows, columns)
    !dvm$ inherit a
    !dvm$ parallel (j, i) on a(i, j), shadow_renew(a)
    do j = 2, columns - 1
      do i = 2 + mod(j + colour, 2), rows - 1, 2
        a(i, j) = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / 4
      end do
    end do
  end subroutine
end module

program solvers
  use mesh
  implicit none
  real(8) :: w(n, m), change, top, total
  integer :: i, j, step, at
  !dvm$ distribute w(*, block)
  allocate (u(n, m), v(n, m))
  !dvm$ region out(u, w)
  !dvm$ parallel (j, i) on u(i, j)
  do j = 1, m
    do i = 1, n
      u(i, j) = mod(i * i + 3 * j, 23)
      v(i, j) = 0
    end do
  end do
  !dvm$ parallel (j, i) on w(i, j)
  do j = 1, m
    do i = 1, n
      w(i, j) = mod(i + j * j, 11)
    end do
  end do
  !dvm$ end region
  do step = 1, 3
    change = 0
    !dvm$ interval step
    !dvm$ region
    !dvm$ parallel (j, i) on v(i, j), shadow_renew(u), reduction(max(change))
    do j = 2, m - 1
      do i = 2, n - 1
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4
        change = max(change, abs(v(i, j) - u(i, j)))
      end do
    end do
    !dvm$ parallel (j, i) on u(i, j), across(u(1:1, 1:1))
    do j = 2, m - 1
      do i = 2, n - 1
        u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + v(i, j)) / 5
      end do
    end do
    !dvm$ end region
    !dvm$ end interval
    call sweep(u, n + command_argument_count(), m, step)
    !dvm$ parallel (j, i) on w(i, j), shadow_renew(w)
    do j = 2, m - 1
      do i = 2 + mod(j + step, 2), n - 1, 2
        w(i, j) = (w(i - 1, j) + w(i, j + 1)) / 2
      end do
    end do
    !dvm$ get_actual(change)
    print '(es17.9)', change
  end do
  !dvm$ redistribute u(*, block)
  total = 0
  !dvm$ parallel (j, i) on u(i, j), remote_access(w(:, 3)), reduction(sum(total))
  do j = 1, m
    do i = 1, n
      total = total + u(i, j) * w(i, 3) + w(i, j) * i
    end do
  end do
  top = -1
  at = 0
  !dvm$ parallel (j) on u(5, j), reduction(maxloc(top, at, 1))
  do j = 1, m
    if (u(5, j) > top) then
      top = u(5, j)
      at = j
    end if
  end do
  !dvm$ remote_access(u(9, 40))
  print '(3es17.9, i5)', total, top, u(9, 40), at
end program

! Fortran-DVMH: lower bounds, modules, COMMON blocks, allocatable and inherited arrays.
module fields
  real(8), allocatable :: w(:, :)
!dvm$ distribute (block, block) :: w
!dvm$ shadow w(2:0, 1:1)
end module

subroutine smooth(n, u, v)
  integer :: n, i
  real(8) :: u(-1:n), v(:)
!dvm$ inherit u, v
#if FAULTY
!dvm$ parallel (i) on u(i)
#else
!dvm$ parallel (i) on u(i), shadow_renew(v)
#endif
  do i = 0, n
    u(i) = v(i + 2) + v(i + 1) ! fault: stale-shadow
  end do
end subroutine

program owners
  use fields
  implicit none
  interface
    subroutine smooth(n, u, v)
      integer :: n
      real(8) :: u(-1:n), v(:)
    end subroutine
  end interface
  integer, parameter :: n = 10
  real(8) :: a(-1:n), b(3:n + 4), t, total, factor, table(n, n + 1)
  integer :: i, j
  common /shared/ factor, a, b
!dvm$ distribute a(block)
!dvm$ align b(i) with a(i - 4)
!dvm$ distribute table(block, *)

  factor = 2
!dvm$ parallel (i) on a(i)
  do i = -1, n - 1
    a(i) = factor
    b(i + 4 + FAULTY) = i ! fault: shadow-write
  end do
  call smooth(n, a, b)
!dvm$ parallel (i) on b(i), remote_access(a(0))
  do i = 6, n
    b(i) = a(i - 4) + a(0 + FAULTY * 10) ! fault: nonlocal-read
  end do

  allocate (w(0:n, 2:n))
!dvm$ parallel (j, i) on w(i, j)
  do j = 2, n
    do i = 0, n
      t = i + j
      w(i, j) = t
    end do
  end do
!dvm$ parallel (j, i) on w(i, j), across(w(2:0, 1 - FAULTY:0))
  do j = 3, n
    do i = 2, n
      w(i, j) = w(i - 2, j)
      w(i, j) = w(i, j) + w(i, j - 1) ! fault: undeclared-dependence
    end do
  end do
  total = 0
!dvm$ parallel (j, i) on w(i, j), reduction(sum(total)), shadow_renew(w)
  do j = 2, n - 1
    do i = 2 - FAULTY, n
      total = total + w(i - 2, j) ! fault: out-of-bounds
    end do
  end do
#if FAULTY
  print *, t ! fault: uninitialized-private
#endif

!dvm$ parallel (i) on table(i, *)
  do i = 1, n
    do j = 1, n + 1
      table(i, j) = j
    end do
  end do
  table(2, n + 1) = table(2 + 3 * FAULTY, 1) ! fault: nonlocal-read
!dvm$ remote_access (table(3, :))
  print *, table(3, 2), total
  deallocate (w)
end program

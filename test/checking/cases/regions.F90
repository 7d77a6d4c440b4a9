! Fortran-DVMH: regions, clauses and groups.
program regions
  implicit none
  integer, parameter :: n = 10
  real :: a(0:n), b(0:n), work(3), t, most, plain(2:n)
  integer :: i, k, step
!dvm$ distribute (block) :: a
!dvm$ align b(i) with a(i)
!dvm$ reduction_group results

  do step = 1, 2
    most = 0
#if !FAULTY
!dvm$ actual (most)
#endif
!dvm$ region
#if FAULTY
!dvm$ parallel (i) on a(i), private(work), reduction(max(most))
#else
!dvm$ parallel (i) on a(i), private(work, t), reduction(max(most))
#endif
    do i = 0, n
      t = i + step ! fault: read-only-write
      do k = 1, 3 - FAULTY
        work(k) = t
      end do
      a(i) = work(3) ! fault: uninitialized-private
      most = max(most, a(i)) ! fault: stale-device
    end do
!dvm$ parallel (i) on b(i), private(k)
    do i = 0, n
      do k = 1, 3
        if (k > i) exit
        if (k == 2) then
          b(i) = 0
          cycle
        end if
        b(i) = k
      end do
      if (i == 3) then
        b(i) = 1
        cycle
      end if
      b(i) = b(i) + a(i)
    end do
!dvm$ parallel (i)
    do i = 2, n
      plain(i) = i
    end do
!dvm$ end region
!dvm$ get_actual (most, plain(3:5))
    print *, most, plain(5 + FAULTY) ! fault: stale-host
  end do
#if !FAULTY
!dvm$ get_actual
#endif
  print *, a ! fault: stale-host
!dvm$ get_actual (a)

!dvm$ shadow_group edges (a)
!dvm$ parallel (i) on a(i), reduction(results: max(most)), shadow_start edges
  do i = 0, n
    a(i) = i
    most = max(most, a(i))
  end do
!dvm$ reduction_start results
#if !FAULTY
!dvm$ shadow_wait edges
!dvm$ reduction_wait results
#endif
!dvm$ parallel (i) on b(i)
  do i = 1, n
    b(i) = a(i - 1) ! fault: stale-shadow
  end do
  print *, most ! fault: pending-reduction
end program

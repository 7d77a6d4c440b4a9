! Loops that Heddle's own builds may run in parallel, and that a directive would get wrong or that could not take one.
#define COUNT 5000
#define BEFORE(i) a(i - shift)
module hazards
  implicit none
  real(8) :: scratch
  real(8), pointer :: from(:), into(:)
contains
  subroutine copy_between_pointers(n)
    integer :: n, i
    ! both: not do not overlap
    do i = 1, n
      into(i) = from(i) + 1
    end do
  end subroutine

  subroutine shifted(a, n, shift)
    integer :: n, shift, i
    real(8) :: a(-5:*)
    ! both: not it is parallel only if
    do i = 1, n
      a(i) = a(i - shift) + 1
    end do
    ! both: not it is parallel only if
    do i = 1, n
      a(i) = BEFORE(i) + 1
    end do
  end subroutine

  subroutine rows_by_hand(a, n, m, stride)
    integer :: n, m, stride, i, j, at
    real(8) :: a(*)
    ! both: not no row of `a` spills into the next
    do j = 1, m
      do i = 1, n
        a(i + stride * j) = a(i + stride * j) / 2 + j
      end do
    end do
    ! both: not no row of `a` spills into the next
    do j = 1, m
      at = stride * j
      do i = 1, n
        a(at + i) = a(at + i) / 2 + j
      end do
    end do
    ! both: not `a`
    do j = 1, m
      do i = stride * j, stride * j + n
        a(i) = a(i) / 2 + j
      end do
    end do
    ! both: not it is parallel only if
    do j = 1, m * stride, 7
      do i = j, j + n
        a(i) = a(i) / 2 + j
      end do
    end do
  end subroutine

  subroutine columns_by_call(a, n, m, length)
    integer :: n, m, length, j
    real(8) :: a(n, *)
    ! both: not no row of `a` spills into the next
    do j = 1, m
      call halve(a(1, j), length, j)
    end do
    ! openmp: parallel do
    ! dvmh: parallel (j)
    do j = 1, m
      call halve(a(:, j), min(n, length), j)
    end do
  end subroutine

  subroutine halve(x, n, j)
    integer :: n, j, i
    real(8) :: x(n)
    do i = 1, n
      x(i) = x(i) / 2 + j
    end do
  end subroutine

  subroutine scatter(a, places, n)
    integer :: n, places(n), i
    real(8) :: a(*)
    ! both: not `a`
    do i = 1, n
      a(places(i)) = a(places(i)) / 2 + i
    end do
  end subroutine

  real(8) function twice_scratch()
    twice_scratch = 2 * scratch
  end function

  subroutine shared_scratch(a, n)
    integer :: n, i
    real(8) :: a(n), local
    ! both: not `scratch`
    do i = 1, n
      scratch = a(i)
      a(i) = twice_scratch()
    end do
    ! both: not `twice_local` uses `local` too
    do i = 1, n
      local = a(i)
      a(i) = twice_local()
    end do
  contains
    real(8) function twice_local()
      twice_local = 2 * local
    end function
  end subroutine

  pure subroutine in_pure(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n)
    integer :: i
    ! both: not a pure procedure
    do i = 1, n
      a(i) = a(i) + i
    end do
  end subroutine

  subroutine forms(a, n, found)
    integer :: n, i, k, found, bound
    real(8) :: a(n), t
    ! both: not `do concurrent`
    do concurrent (i = 1:n)
      a(i) = a(i) / 2
    end do
    ! both: not shares its first or last line
    do i = 1, n; a(i) = a(i) + 1; end do; found = 0
    ! both: not has a label
10  do i = 1, n
      a(i) = a(i) + 1
    end do
    if (a(1) < 2) goto 10
    ! both: not `found` keeps the value of the last iteration that sets it
    do i = 1, n
      if (a(i) < 40) found = i
    end do
    k = 0
    ! both: not `k`
    do i = 1, n / 2
      k = k + 2
      a(k) = i
    end do
    bound = n
    ! both: not its head uses `bound`
    do i = 1, bound
      bound = mod(i * i, 7)
      a(i) = a(i) + bound
    end do
    associate (other => t)
      ! both: not `other` is another name
      do i = 1, n
        t = a(i)
        a(i) = other + 1
      end do
    end associate
    ! both: not another directive must stay
    !dir$ unroll 2
    do i = 1, n
      a(i) = a(i) + 1
    end do
    ! openmp: parallel do
    ! dvmh: parallel (i)
    do i = 1, COUNT
      a(i) = sqrt(abs(a(i)))
    end do
    ! both: not
    do i = 1, n
      if (a(i) > 30) exit
    end do
    found = found + i
  end subroutine
end module

program main
  use hazards
  implicit none
  real(8), target :: a(-5:COUNT + 10)
  integer :: i, found, places(COUNT), two
  two = 2 + command_argument_count()
  a = [(mod(i * i, 101), i = -5, COUNT + 10)]
  places = [(1 + mod(i, 9), i = 1, COUNT)]
  from => a(1:)
  into => a(two:)
  call copy_between_pointers(COUNT)
  call shifted(a, COUNT, two)
  call rows_by_hand(a, 45 * two, 20 * two, 15 * two)
  call columns_by_call(a, 15 * two, 20 * two, 45 * two)
  call scatter(a(1:), places, 2500 * two)
  call shared_scratch(a, 2500 * two)
  call in_pure(a, 2500 * two)
  call forms(a, 2500 * two, found)
  print '(es17.9, i8)', sum(a * [(i, i = -5, COUNT + 10)]), found
end program

! Values that a loop leaves behind, read in ways that are easy to miss, and names that a directive would mistake.
#define SHOW_WIDTH print *, width
#define AT(i) a(i)
module last_values
  implicit none
  interface
    pure module subroutine separate(a, n)
      integer, intent(in) :: n
      integer, intent(inout) :: a(n)
    end subroutine
  end interface
contains
  subroutine show(n, last)
    integer :: n, last
    print *, n, last
  end subroutine

  subroutine by_keyword(a, n)
    integer :: n, a(n), i, last
    last = 0
    ! openmp: lastprivate(last)
    ! dvmh: not `last` keeps a value
    do i = 1, n
      last = a(i)
      a(i) = mod(i, 97)
    end do
    call show(n, last=last)
  end subroutine

  subroutine compared(a, n)
    integer :: n, a(n), i
    ! openmp: lastprivate(i)
    ! dvmh: not its counter `i` is used after it
    do i = 1, n
      a(i) = a(i) + 1
    end do
    print *, i == n + 1
  end subroutine

  subroutine beside_implied_loop(a, n)
    integer :: n, a(n), i
    ! openmp: lastprivate(i)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    print *, i, (a(i), i = 1, 3)
  end subroutine

  subroutine within_implied_loop(a, n)
    integer :: n, a(n), i, j
    ! dvmh: parallel (i)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    write (*, *) ((AT(i) + j, i = 1, 3), j = 1, 2)
  end subroutine

  subroutine in_declarations(a, n)
    integer :: n, a(n), i, j, k, width
    j = 0
    k = 0
    width = 0
    ! openmp: lastprivate(j)
    do i = 1, n
      j = mod(i, 7)
      a(i) = a(i) + 1
    end do
    block
      integer :: w(j)
      print *, size(w)
    end block
    ! openmp: lastprivate(k)
    do i = 1, n
      k = mod(i, 11)
      a(i) = a(i) + 1
    end do
    call inner()
    ! openmp: lastprivate(width)
    do i = 1, n
      width = mod(i, 13)
      a(i) = a(i) + 1
    end do
    SHOW_WIDTH
  contains
    subroutine inner()
      integer :: w(k)
      print *, size(w)
    end subroutine
  end subroutine

  subroutine from_string(a, n, text)
    integer :: n, a(n), i
    character(*) :: text
    ! openmp: not a string
    do i = index(text, 'B'), n
      a(i) = a(i) + 1
    end do
    print *, i
  end subroutine

  subroutine past_the_assignment(a, n)
    integer :: n, a(n), i, kept, carried
    ! both: not `kept` keeps the value of the last iteration that sets it
    do i = 1, n
      if (i > 20) cycle
      kept = 5
      a(i) = a(i) + kept
    end do
    print *, kept + 1
    ! both: not `carried` is not set before the loop
    do i = 1, n
      if (i > 20) goto 10
      carried = 5
10    a(i) = a(i) + carried
    end do
  end subroutine

  subroutine own_max(a, n)
    integer :: n, a(n), i, max
    max = 0
    ! openmp: not the program's own `max`
    ! dvmh: reduction(max(max))
    do i = 1, n
      if (a(i) > max) max = a(i)
    end do
    ! dvmh: region in(max)
    do i = 1, max
      a(i) = a(i) + 1
    end do
  end subroutine
end module

submodule (last_values) bodies
contains
  module procedure separate
    integer :: i
    ! both: not a pure procedure
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end procedure
end submodule

program main
  use last_values
  implicit none
  integer :: a(9000), n
  n = size(a) + command_argument_count()
  a = 7
  call by_keyword(a, n)
  call compared(a, n)
  call beside_implied_loop(a, n)
  call within_implied_loop(a, n)
  call in_declarations(a, n)
  call from_string(a, n / 4000, 'AAAAB')
  call past_the_assignment(a, n)
  call own_max(a, n)
  call separate(a, n)
  print *, sum(a)
end program

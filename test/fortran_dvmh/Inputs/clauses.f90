! Loops that get each kind of clause. annotating.py describes the marks.
module fields
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), allocatable :: heat(:, :)
  real(dp) :: scale = 2, spare
  type grid
    real(dp), allocatable :: u(:), v(:)
  end type
contains
  pure real(dp) function soften(x)
    real(dp), intent(in) :: x
    soften = x / (1 + abs(x))
  end function

  subroutine diffuse(old, new, change)
    real(dp), intent(in) :: old(:, :)
    real(dp), intent(inout) :: new(:, :)
    real(dp), intent(out) :: change
    real(dp) :: mean
    integer :: i, j
    change = 0
    ! openmp: private(mean) reduction(max:change)
    ! dvmh: (j, i), private(mean), reduction(max(change))
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        mean = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
        new(i, j) = soften(mean)
        change = max(change, abs(new(i, j) - old(i, j)))
      end do
    end do
  end subroutine

  subroutine smooth_columns(a, n, m)
    integer, intent(in) :: n, m
    real(dp), intent(inout) :: a(n, m)
    real(dp) :: work(n)
    integer :: i, j
    ! openmp: private(work)
    ! dvmh: not `work` has a variable size
    do j = 1, m
      do i = 1, n
        work(i) = a(i, j) * scale
      end do
      do i = 1, n
        a(i, j) = work(n + 1 - i)
      end do
    end do
  end subroutine

  subroutine eliminate(a, n)
    integer, intent(in) :: n
    real(dp), intent(inout) :: a(n, *)
    integer :: i, j, k
    do k = 1, n - 1
      ! openmp: parallel do
      ! dvmh: parallel (j, i)
      do j = k + 1, n
        do i = k + 1, n
          a(i, j) = a(i, j) - 0.001_dp * a(i, k) * a(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine add_parts(g)
    type(grid), intent(inout) :: g
    integer :: i
    ! openmp: parallel do
    ! dvmh: targets(host)
    do i = 2, size(g%v)
      g%u(i) = g%v(i - 1) + g%v(i)
    end do
  end subroutine

  subroutine through_host()
    integer :: i, j
    call weigh()
  contains
    subroutine weigh()
      ! openmp: parallel do
      ! dvmh: parallel (j
      do j = 1, size(heat, 2)
        do i = 1, size(heat, 1)
          heat(i, j) = weighted(heat(i, j))
        end do
      end do
    end subroutine

    real(dp) function weighted(x)
      real(dp), intent(in) :: x
      weighted = x * size(heat)
    end function
  end subroutine
end module

program clauses
  use fields, total => spare
  implicit none
  integer, parameter :: n = 23, m = 4000
  real(dp) :: a(n, n), cube(n, n, n), row(n), v(m), plate(300, 300), change, best, final
  integer :: i, j, k, last, counts(0:4), bits, at
  logical :: positive
  complex(dp) :: wave
  type(grid) :: g

  allocate (heat(n, n), g%u(n), g%v(n))
  ! openmp: parallel do
  ! dvmh: inout(heat, a, cube)
  do j = 1, n
    do i = 1, n
      heat(i, j) = mod(i * i + 3 * j, 17)
      a(i, j) = mod(i + 5 * j, 7)
    end do
  end do
  ! openmp: collapse(2)
  ! dvmh: parallel (k, j, i)
  do k = 1, n
    do j = 1, n
      do i = 1, n
        cube(i, j, k) = i - j + 2 * k
      end do
    end do
  end do
  g%u = 0
  plate = 1
  v = [(mod(i * 37, 1009), i = 1, m)]
  g%v = heat(:, 3)
  call diffuse(heat, a, change)
  call smooth_columns(a, n, n)
  call eliminate(a, n)
  call add_parts(g)

  ! openmp: not it is a pipeline
  ! dvmh: tie(plate(i, j)), across(plate(1:0, 1:0))
  do j = 2, 300
    do i = 2, 300
      plate(i, j) = (plate(i - 1, j) + plate(i, j - 1) + plate(i, j)) / 3 + i
    end do
  end do
  ! openmp: schedule(static, 4)
  ! dvmh: parallel (j), private(i)
  do j = 1, n
    do i = j, n
      heat(i, j) = heat(i, j) + a(j, i)
    end do
  end do
  ! openmp: private(row)
  ! dvmh: private(i, row)
  do k = 1, n
    do i = 1, n
      row(i) = cube(i, 1, k)
    end do
    do i = 1, n
      cube(i, 2, k) = row(n + 1 - i)
    end do
  end do

  total = 0
  counts = 0
  bits = 0
  wave = 0
  positive = .true.
  ! openmp: reduction(+:counts, total)
  ! dvmh: reduction(sum(counts), sum(total))
  do j = 1, n
    do i = 1, n
      total = total + heat(i, j) * i
      counts(mod(i * j, 5)) = counts(mod(i * j, 5)) + 1
    end do
  end do
  ! openmp: reduction(ieor:bits)
  ! dvmh: not `bits` is reduced in a way
  do i = 1, m
    bits = ieor(bits, i * i)
  end do
  ! openmp: reduction(+:wave)
  ! dvmh: reduction(sum(wave))
  do i = 1, m
    wave = wave + cmplx(v(i), i, dp)
  end do
  ! openmp: reduction(.and.:positive)
  ! dvmh: reduction(and(positive))
  do i = 1, m
    positive = positive .and. v(i) > 0.5
  end do
  best = -1
  at = 0
  ! openmp: not position of an extreme
  ! dvmh: reduction(maxloc(best, at, 1))
  do i = 1, m
    if (v(i) > best) then
      best = v(i)
      at = i
    end if
  end do
  ! openmp: firstprivate(final) lastprivate(final, last)
  ! dvmh: not `last` is used after it
  do last = 1, at, 2
    final = v(last) * 2
    v(last) = final
  end do
  ! openmp: parallel do
  ! dvmh: parallel (j)
  columns: do j = 1, m
    block
      real(dp) :: own
      own = v(j)
      if (own < 1) cycle columns
      v(j) = own + 1
    end block
  end do columns
  call through_host()
  print '(6es17.9)', change, total, sum(a + heat), sum(cube), sum(g%u), sum(v), sum(plate), final, best, wave
  print *, counts, bits, positive, at, last
end program

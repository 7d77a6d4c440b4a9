! Heat in a cube, on allocatable arrays that a procedure takes by their shape.
module cube
  implicit none
contains
  subroutine diffuse(old, new)
    real(8), intent(in) :: old(:, :, :)
    real(8), intent(inout) :: new(:, :, :)
    integer :: i, j, k
    do k = 2, size(old, 3) - 1
      do j = 2, size(old, 2) - 1
        do i = 2, size(old, 1) - 1
          new(i, j, k) = 0.4d0 * old(i, j, k) + 0.1d0 * (old(i - 1, j, k) + old(i + 1, j, k) + old(i, j - 1, k) &
                                                         + old(i, j + 1, k) + old(i, j, k - 1) + old(i, j, k + 1))
        end do
      end do
    end do
  end subroutine
end module

program heat
  use cube
  implicit none
  integer, parameter :: steps = 300
  real(8), allocatable :: u(:, :, :), v(:, :, :)
  integer :: i, j, k, n, step
  n = 120 + command_argument_count()
  allocate (u(n, n, n))
  do concurrent (k = 1:n, j = 1:n, i = 1:n)
    u(i, j, k) = mod((i - 1) * (j - 1) + k - 1, 23)
  end do
  v = u
  do step = 1, steps
    call diffuse(u, v)
    call diffuse(v, u)
  end do
  print '(es17.9)', u(n / 4 + 1, n / 3 + 1, n / 2 + 1)
end program

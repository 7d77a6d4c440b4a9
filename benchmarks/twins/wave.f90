! A wave on a membrane, in array syntax on the allocatable arrays of a module.
module membrane
  implicit none
  real(8), allocatable :: height(:, :), speed(:, :)
  integer :: n
contains
  subroutine advance()
    speed(2:n - 1, 2:n - 1) = speed(2:n - 1, 2:n - 1) + 0.2d0 * (height(:n - 2, 2:n - 1) + height(3:, 2:n - 1) &
                              + height(2:n - 1, :n - 2) + height(2:n - 1, 3:) - 4 * height(2:n - 1, 2:n - 1))
    height = height + speed
  end subroutine
end module

program wave
  use membrane
  implicit none
  integer, parameter :: steps = 1500
  integer :: i, j, step
  n = 900 + command_argument_count()
  allocate (height(n, n), speed(n, n))
  speed = 0
  forall (i = 1:n, j = 1:n) height(i, j) = mod((i - 1) * j, 23)
  do step = 1, steps
    call advance()
  end do
  print '(es17.9)', height(n / 3 + 1, n / 2 + 1)
end program

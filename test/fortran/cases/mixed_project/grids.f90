module grids
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  real(c_double), allocatable :: field(:)
  interface
    real(c_double) function weight(i) bind(c)
      import
      integer(c_int), value :: i
    end function
    subroutine smooth(x, n) bind(c)
      import
      real(c_double) :: x(*)
      integer(c_int), value :: n
    end subroutine
  end interface
contains
  subroutine damp(x, by) bind(c)
    real(c_double), intent(inout) :: x
    real(c_double), intent(in) :: by
    x = x / (1 + by)
  end subroutine
end module

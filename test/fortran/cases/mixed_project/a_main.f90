! Calls C, which calls back. Its module comes later in the order of the files.
program mixed
  use grids
  implicit none
  integer :: i
  allocate (field(300))
  do i = 1, size(field) ! expect: parallel
    field(i) = weight(i)
  end do
  call smooth(field, size(field))
  field = 2 * field ! hot
  print '(2es18.9)', field(17), sum(field)
end program

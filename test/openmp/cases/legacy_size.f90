! A team's size that is stated without `use omp_lib`.
program legacy_size
  implicit none
  integer :: a(3000), n, i, best, total
  n = size(a) - command_argument_count()
  call omp_set_num_threads(2)
  !$omp parallel do ! launched
  do i = 1, n
    a(i) = i
  end do
  total = 0
  !$omp parallel private(best)
  best = 0
  !$omp do ! team: what its threads merge may depend
  do i = 1, n
    best = max(best, a(i))
  end do
  !$omp atomic
  total = total + best
  !$omp end parallel
  print '(i6)', total
end program

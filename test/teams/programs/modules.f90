! Flang's forks, with an allocatable array of a module.
module store
  integer(8), allocatable :: values(:)
end module

program modules
  use omp_lib
  use store
  implicit none
  integer :: i, me, trips, visits
  integer(8) :: total
  integer(omp_lock_kind) :: lock
  allocate(values(1000))
  total = 0
  visits = 0
  call omp_init_lock(lock)
  !$omp parallel private(me) reduction(+:total) ! // spreads
  me = omp_get_thread_num()
  !$omp do schedule(dynamic, 7)
  do i = 1, 1000
    values(mod(i * 7, 1000) + 1) = i
  end do
  !$omp do
  do i = 1, 1000
    total = total + values(i) * i + me
  end do
  !$omp do
  do i = 1, size(values) - 1000
    total = total + 1
  end do
  !$omp do schedule(static, 3)
  do i = 5, size(values) - 1000
    total = total + 1
  end do
  call omp_set_lock(lock)
  visits = visits + me + 1
  call omp_unset_lock(lock)
  !$omp single
  print *, 'team', omp_get_num_threads()
  !$omp end single
  !$omp end parallel
  do trips = 1, 2
    !$omp parallel if(trips > 1) reduction(+:visits) ! // spreads
    visits = visits + 100 * trips * omp_get_num_threads()
    !$omp end parallel
  end do
  print *, total, visits, omp_get_max_threads()
end

! The blocks that each format and alignment give four ranks. They are printed in C's order, and count from zero.
! REQUIRES: mpi
! RUN: %scratch && clang -I%root -c %S/../dvmh/Inputs/print_placements.c -o placements.o
! RUN: heddle-fc -O2 -fheddle-dvmh -fheddle-verify -fheddle-target=mpi %s placements.o -Wl,--wrap=heddle_place_array
! RUN: mpirun -n 4 ./a.out | FileCheck %s --implicit-check-not=placed
module store
  integer, allocatable :: backwards(:)
  !dvm$ distribute backwards(block)
end module

program formats
  use store
  implicit none
  real(8) :: grid(6, 0:9)
  real :: turned(10, 6), copy(2:7, 10), stored(12, 20)
  integer(2) :: odd(20)
  integer :: sizes(4) = [1, 0, 12, 7]
  real(8) :: weights(6) = [3, 1, 1, 1, 3, 3]
  common /shared/ stored
  !dvm$ distribute grid(block, block)
  ! CHECK: placed 8-byte elements: [10: 0-5 5-10] [6: 0-3 3-6]
  !dvm$ align turned(i, j) with grid(j, i - 1)
  ! CHECK: placed 4-byte elements: [6: 0-3 3-6] [10: 0-5 5-10]
  !dvm$ align (:, :) with grid(:, :) :: copy
  ! CHECK: placed 4-byte elements: [10: 0-5 5-10] [6: 0-3 3-6]
  !dvm$ template line(0:39)
  !dvm$ distribute line(mult_block(4))
  !dvm$ align odd(k) with line(2 * k - 1)
  ! CHECK: placed 2-byte elements: [20: 0-4 4-10 10-14 14-20]
  !dvm$ distribute (wgt_block(weights, 6), *) :: stored
  ! CHECK: placed 4-byte elements: [20] [12: 0-2 2-8 8-10 10-12]
  !dvm$ dynamic line, odd

  allocate (backwards(20))
  ! CHECK: placed 4-byte elements: [20: 0-5 5-10 10-15 15-20]
  !dvm$ realign backwards(k) with odd(-k + 21)
  ! CHECK: placed 4-byte elements: [20: 16-20 10-16 6-10 0-6]
  !dvm$ redistribute line(block)
  ! CHECK: placed 2-byte elements: [20: 0-5 5-10 10-15 15-20]
  ! CHECK: placed 4-byte elements: [20: 15-20 10-15 5-10 0-5]
  !dvm$ redistribute backwards(gen_block(sizes))
  ! CHECK: placed 4-byte elements: [20: 0-1 1-1 1-13 13-20]
end program

// A program that calls MPI itself keeps its ranks, and gets threads within each.
// RUN: heddle-cc -O2 -fheddle-target=threads %s $(pkg-config --cflags --libs mpi-c) -o %t
// RUN: mpirun -n 2 %threaded %t | FileCheck %s
// RUN: not heddle-cc -O2 -fheddle-target=mpi %s $(pkg-config --cflags --libs mpi-c) -o %t 2>&1 | FileCheck %s --check-prefix=ERROR
// CHECK-DAG: rank 0: 999
// CHECK-DAG: rank 1: 1000
// CHECK-DAG: threads: own_mpi.c
// ERROR: the program calls MPI itself, so it cannot have the target 'mpi'
#include <mpi.h>
#include <stdio.h>

static int a[1000];

int main(void)
{
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 1000; i++)
        a[i] = i + rank;
    printf("rank %d: %d\n", rank, a[999]);
    return MPI_Finalize();
}

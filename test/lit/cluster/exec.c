// The job ends with the status of the program that replaces this one.
// RUN: heddle-cc -O2 -fheddle-target=mpi %s -o %t
// RUN: env HEDDLE_FORCE=1 timeout 60 mpirun -n 3 %t | FileCheck %s
// CHECK: 900
// CHECK-NEXT: done
#include <stdio.h>
#include <unistd.h>
static double a[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) a[i] = i;
  printf("%g\n", a[900]); fflush(stdout);
  execl("/bin/echo", "echo", "done", (char *)0);
}

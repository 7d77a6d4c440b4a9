// The job ends when main's thread is the last to.
// RUN: clang -O1 -w -pthread %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w -pthread %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <pthread.h>
static double a[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) a[i] = i;
  printf("%g\n", a[900]);
  pthread_exit(NULL);
}

// A program that this one starts is no rank of its job.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
static double a[1000];
int main(int c, char **v) {
  printf("%d %g\n", rand(), drand48());
  for (int i = 0; i < 1000; i++) a[i] = i;
  printf("%g\n", a[900]); fflush(stdout);
  if (c > 1) return 0;
  char cmd[300]; snprintf(cmd, sizeof cmd, "%s child", v[0]);
  printf("child %d\n", system(cmd));
  for (int i = 0; i < 1000; i++) a[i] += i;
  printf("%g\n", a[900]);
}

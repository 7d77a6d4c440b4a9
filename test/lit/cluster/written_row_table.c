// A nest that writes beside the pointers that it follows.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#define N 90
struct row { double *v; double sum; };
static int squares[300];
int main(void) {
  for (int i = 0; i < 300; i++) squares[i] = i * i;
  printf("%d\n", squares[299]);
  struct row *r = malloc(N * sizeof *r);
  for (int i = 0; i < N; i++) { r[i].v = calloc(50, 8); r[i].v[3] = i; r[i].sum = 0; }
  for (int n = N; n > 20; n -= 30) {
    for (int i = 0; i < n; i++) {
      double s = 0;
      for (int j = 0; j < 50; j++) s += r[i].v[j];
      r[i].sum += s;
    }
    printf("%g\n", r[25].sum);
  }
}

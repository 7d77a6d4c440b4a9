// Other ranks keep subnormal numbers, so a program that flushes them goes on without those.
// REQUIRES: x86-64
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <xmmintrin.h>
static double d[300], e[300];
int main(void) {
  for (int i = 0; i < 300; i++) d[i] = 1e-300 * (i + 1);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  for (int i = 0; i < 300; i++) e[i] = d[i] * 1e-15;
  printf("%g %g\n", e[1], e[299]);
}

// An address that a function returns as a number is the program's.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdint.h>
#include <stdio.h>
enum { N = 300 };
static double d[N];
static uintptr_t handles[N];
static int plain[N];
static uintptr_t handle_of(int k) { return k > 1 ? handle_of(k - 1 - (handle_of(k - 2) & 1)) : (uintptr_t)d + 8 * k; }
int main(void) {
  d[1] = 7;
  for (int i = 0; i < N; i++) plain[i] = i * i;
  for (int i = 0; i < N; i++) handles[i] = handle_of(i % 5);
  printf("%g %d\n", *(double *)handles[N - 1], plain[N - 1]);
}

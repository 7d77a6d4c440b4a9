// Functions that touch no memory still see the program's addresses, and not a rank's.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep '[1-9][0-9]* on the cluster' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdint.h>
#define N 300
static double d[N], *q[N]; static int o[N], o2[N];
struct name { const char *text; long length; };
static struct name names[N];
static int is_set(const double *p, int k) { return k > 1 ? is_set(p, k - 1) * is_set(p, k - 2) : p != NULL; }
static int is_it(const double *p, int k) { return k > 1 ? is_it(p, k - 1) * is_it(p, k - 2) : p == &d[200]; }
static struct name name_of(int k) { return k > 1 ? name_of(k - name_of(k - 2).length % 2 - 1) : (struct name){k ? "odd" : "even", 4 - k}; }
int main(void) {
  for (int i = 0; i < N; i++) q[i] = i % 3 ? NULL : &d[i];
  for (int i = 0; i < N; i++) o[i] = is_set(q[i], i % 4);
  for (int i = 0; i < N; i++) o2[i] = is_it(&d[i], i % 4);
  printf("null %d\neq %d\n", o[N - 1], o2[200]); fflush(stdout);
  for (int i = 0; i < N; i++) { struct name n = name_of(i % 5); names[i].text = n.text; }
  puts(names[N - 1].text);
}

// The older macros: groups, and variables that no clause names.
#include <heddle/dvm.h>
#include <stdio.h>

#define N 12

DVM(DISTRIBUTE [BLOCK]) double a[N];
DVM(ALIGN [i] WITH a[i]) double b[N];
DVM(DISTRIBUTE [BLOCK]) double other[N];

static void groups(void) {
  DVM(SHADOW_GROUP) void *edges;
  DVM(REDUCTION_GROUP) void *results;
  int i;
  double sum = 0;
  DVM(CREATE_SHADOW_GROUP edges: a);
  DVM(PARALLEL [i] ON a[i]; REDUCTION results: SUM(sum))
  FOR(i, N) {
    a[i] = i;
    sum += i;
  }
  DVM(REDUCTION_START results);
  DVM(SHADOW_START edges);
#if !FAULTY
  DVM(SHADOW_WAIT edges);
  DVM(REDUCTION_WAIT results);
#endif
  printf("%g\n", sum); // fault: pending-reduction
  DVM(PARALLEL [i] ON b[i])
  DO(i, 1, N - 1, 1)
    b[i] = a[i - 1]; // fault: stale-shadow
#if FAULTY
  DVM(SHADOW_WAIT edges);
  DVM(REDUCTION_WAIT results);
#endif
  printf("%g\n", sum);

  DVM(PARALLEL [i] ON a[i]; SHADOW_START edges)
  FOR(i, N) a[i] = 1;
  DVM(PARALLEL [i] ON b[i]; SHADOW_WAIT edges)
  DO(i, 1, N - 1, 1) b[i] = a[i - 1];

#if FAULTY
  DVM(PARALLEL [i] ON a[i])
#else
  DVM(PARALLEL [i] ON a[i]; SHADOW_COMPUTE)
#endif
  FOR(i, N) a[i] = 2;
  DVM(PARALLEL [i] ON b[i])
  DO(i, 1, N - 1, 1) b[i] = a[i - 1]; // fault: stale-shadow

  DVM(COPY)
  FOR(i, N) other[i] = a[N - 1 - i];
}

static void unnamed(void) {
  int i, j;
  double t, u = 0, work[3], sum = 0;
  DVM(PARALLEL [i] ON a[i])
  FOR(i, N) {
    t = a[i];
    FOR(j, 3) work[j] = t + j;
    if (!FAULTY || i % 3 == 0)
      u = work[2];
    b[i] = u; // fault: uninitialized-private
    if (FAULTY)
      sum += t; // fault: read-only-write
  }
  if (!FAULTY)
    t = 1;
  DVM(PARALLEL [i] ON a[i])
  FOR(i, N) a[i] = t; // fault: uninitialized-private
}

int main(void) {
  groups();
  unnamed();
}

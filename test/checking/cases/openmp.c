// OpenMP's loops.
#include <omp.h>
#include <stdio.h>

#define N 12

static double a[N], b[N][N], cache, partial[64];
#pragma omp threadprivate(cache)

static void orphaned(void) {
  double own;
#pragma omp for
  for (int i = 1; i < N; i++) {
    own = a[i - FAULTY]; // fault: undeclared-dependence
    a[i] = own + 1;
  }
}

static void scalars(void) {
  double t, sum = 0, first = 1, last = 0, counts[3] = {0};
  int j;
#if FAULTY
#pragma omp parallel for num_threads(4)
#else
#pragma omp parallel for num_threads(4) private(t, j) reduction(+ : sum, counts[:3])
#endif
  for (int i = 0; i < N; i++) {
    t = a[i]; // fault: undeclared-dependence
    for (j = 0; j < N; j++) // fault: undeclared-dependence
      b[i][j] = t;
    sum += t;        // fault: undeclared-dependence
    counts[i % 3]++; // fault: undeclared-dependence
  }
#pragma omp parallel for private(t) firstprivate(first) lastprivate(last)
  for (int i = 0; i < N; i++) {
    if (!FAULTY || i % 2 == 0)
      t = first;
    cache = t; // fault: uninitialized-private
    last = a[i] = cache;
  }
  if (!FAULTY)
    t = 0;
  printf("%g %g %g\n", sum, last, counts[0]);
  printf("%g\n", t); // fault: uninitialized-private
}

static void schedules(int is_safe) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 1; i < N; i++)
    a[i] += a[i - FAULTY]; // fault: undeclared-dependence
#pragma omp parallel for schedule(static, 2)
  for (int i = 0; i < N - 4; i++)
    a[i] = a[i + 4 * FAULTY]; // fault: undeclared-dependence
#pragma omp parallel for collapse(1 + FAULTY)
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++)
      b[i][j] += b[i][j - 1]; // fault: undeclared-dependence
#pragma omp parallel for if (is_safe)
  for (int i = 1; i < N; i++)
    a[i] += a[i - 1]; // fault: undeclared-dependence
#pragma omp parallel for ordered(2)
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++) {
#pragma omp ordered depend(sink : i - 1, j)
      b[i][j] += b[i - 1][j];
#pragma omp ordered depend(source)
    }
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 1; i < N; i++)
    sum += a[i] += a[i - FAULTY]; // fault: undeclared-dependence
#pragma omp parallel
  for (int step = 0; step < 3; step++)
    orphaned();
}

static void locks(void) {
  double most = 0, sum = 0, count = 0;
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    count++;
    if (a[i] > most) {
#pragma omp critical
      most = a[i] > most ? a[i] : most;
    }
#pragma omp critical
    sum += a[i];
    b[i][0] = FAULTY ? sum : 0; // fault: undeclared-dependence
  }
#pragma omp parallel
  {
    int me = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < N; i++)
      partial[me] += a[i];
  }
}

static void reductions(void) {
  double sum = 0, product = 1;
  int most = -N, count = 0, next = 0;
#pragma omp parallel for reduction(+ : sum, product, count) reduction(max : most)
  for (int i = 0; i < N; i++) {
    b[i][0] = FAULTY ? sum : 0; // fault: pending-reduction
    sum += a[i];
    count = i % 2 ? count + 1 : count;
#if FAULTY
    product *= 2; // fault: reduction-misuse
#endif
    if (!i || (FAULTY ? -i < most : -i > most))
      most = -i; // fault: reduction-misuse
  }
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
    int own;
#pragma omp atomic capture
    own = next++;
    b[i][1] = FAULTY ? next : own; // fault: undeclared-dependence
  }
}

static void numbered(void) {
  char text[16];
#pragma omp parallel for
  for (int i = 1; i < N; i++) {
    double *own = partial + omp_get_thread_num();
    *own += 1;
    a[i] = a[i - FAULTY]; // fault: undeclared-dependence
#if !FAULTY
    char text[16];
#endif
    snprintf(text, sizeof text, "%d", i); // fault: undeclared-dependence
  }
}

static void asserted(void) {
#pragma heddle independent
#pragma omp parallel for
  for (int i = 1; i < N; i++)
    a[i] = a[i - FAULTY]; // fault: undeclared-dependence
#pragma omp parallel for schedule(static)
#pragma heddle independent(a)
  for (int i = 1; i < N; i++)
    a[i] = a[i - FAULTY]; // fault: undeclared-dependence
#pragma heddle independent(a)
#pragma omp simd
  for (int i = 1; i < N; i++)
    a[i] = i;
#pragma omp parallel
#pragma omp single
#pragma heddle independent(b)
  for (int i = 1; i < N; i++) {
    a[i] = a[i - 1];
    b[i][0] = b[i - FAULTY][0]; // fault: undeclared-dependence
  }
}

int main(void) {
  reductions();
  numbered();
  asserted();
  scalars();
  schedules(FAULTY);
  locks();
}

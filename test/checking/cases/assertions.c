// The clauses of `#pragma heddle`.
#include <stdio.h>
#include <stdlib.h>

#define N 12

static int target[N], calls[N];
static double scratch[4], total;

static void visit(int i) {
  calls[i] = calls[FAULTY ? i / 2 : i] + 1; // fault: undeclared-dependence
}

static void scatter(double *to, const double *from) {
#pragma heddle independent(to)
  for (int i = 0; i < N; i++)
    to[target[i]] = from[i]; // fault: undeclared-dependence
  // Heddle finds the scratch array and the sum itself.
#pragma heddle independent
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 4; k++)
      scratch[k] = from[i] * k;
    total += scratch[3];
    to[target[i]] = 2 * to[target[i]] + scratch[1]; // fault: undeclared-dependence
  }
#pragma heddle independent(visit)
  for (int i = 0; i < N; i++)
    visit(i);
}

static void rows(double **table) {
#pragma heddle independent(table)
  for (int i = 0; i < N; i++) {
#pragma heddle independent(table)
    for (int j = 0; j < 2; j++)
      table[target[i]][j] = i; // fault: undeclared-dependence
  }
}

static void copies(double *x, double *work) {
  double sum = 0;
#pragma heddle private(work) reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    if (!FAULTY || i == 0)
      work[1] = i;
    x[i] = work[1]; // fault: uninitialized-private
    sum += x[i];
    x[i] += FAULTY ? sum : 0; // fault: pending-reduction
  }
  printf("%g %g\n", sum, work[FAULTY]); // fault: uninitialized-private
}

static void fill(double *x, int n) {
#pragma heddle independent(x)
  for (int half = 0; half < 2; half++)
    if (n == 2)
      x[half] = half;
    else
      fill(x + half * n / 2, n / 2);
}

int main(void) {
  double *x = calloc(N, sizeof *x), *y = calloc(N, sizeof *y), *table[N];
  for (int i = 0; i < N; i++) {
    target[i] = FAULTY && i == N - 1 ? 3 : i * 5 % N;
    table[i] = calloc(2, sizeof **table);
  }
  scatter(x, y);
  rows(table);
  fill(x, 8);
  copies(x, y);
}

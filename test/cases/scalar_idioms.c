// Scalars whose spelling hides their kind, and look-alikes that must stay sequential.
#include <stdbool.h>
#include <stdio.h>

#define N 1000
static int a[N], packed[N * (N + 1) / 2];

static void short_circuits(int n, const int *p, int limit) {
  int all = 7, any = 0;
  bool sorted = true;
  for (int i = 1; i < n; i++) { // expect: parallel reduction(and:all) reduction(or:any) reduction(and:sorted)
    all = all && p[i] < limit;
    any = any || (p[i] > limit && p[i - 1] < 50);
    sorted = sorted && p[i - 1] <= p[i];
  }
  printf("%d %d %d\n", all, any, sorted);
}

// The loop stops reading at the sentinel, far before `n`.
static int has_no_sentinel(long n, const int *p) {
  int going = 1;
  for (long i = 0; i < n; i++) // expect: parallel
    going = going && p[i] != 0;
  return going;
}

static int lowest_while_changing(int n, int *p, int *q) {
  int best = 0;
  for (int i = 1; i < n; i++) { // expect: unproven
    if (p[i] < p[best])
      best = i;
    q[i - 1] += 1000;
  }
  return best;
}

static void triangle(int n, int *t) {
  for (int i = 0; i < n; i++) // expect: parallel
    for (int j = 0; j <= i; j++)
      t[i * (i + 1) / 2 + j] += i - j;
  for (int i = 0; i < n - 1; i++) // expect: sequential
    for (int j = 0; j <= i + 1; j++)
      t[i * (i + 1) / 2 + j] = t[i * (i + 1) / 2 + j] / 2 + i;
  int k = 0;
  for (int i = 0; i < n; i++) // expect: parallel induction(k)
    for (int j = i + 1; j < n; j++)
      t[k++] += i * j % 7;
  printf("%d pairs\n", k);
}

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i * 37 % 101 + (i != 500) - (i == 500) * (500 * 37 % 101);
  short_circuits(N, a, 200);
  short_circuits(N, a, 100);
  printf("%d\n", has_no_sentinel(1L << 26, a));
  printf("%d\n", lowest_while_changing(N, a, packed));
  printf("%d\n", lowest_while_changing(N, a, a));
  triangle(N, packed);
  unsigned hash = 0;
  for (int i = 0; i < N * (N + 1) / 2; i++)
    hash = hash * 31 + packed[i];
  printf("%u\n", hash);
}

// Writes through an index array, and into compressed rows, rest on what the indices hold.
#include <stdio.h>

#define N 500
static long a[4 * N], b[N];
static int order[N], start[N + 1];
static unsigned char small[200];

static void show(const char *name) {
  unsigned long h = 0;
  for (int i = 0; i < 4 * N; i++)
    h = h * 31 + (unsigned long)a[i];
  printf("%s %lu\n", name, h);
}

__attribute__((noinline)) void scatter(long *to, const long *from, const int *index, int n) {
  for (int i = 0; i < n; i++) // hot
    to[index[i]] = to[index[i]] * 3 + from[i];
}

__attribute__((noinline)) void scatter_pairs(long (*to)[2], const unsigned char *index, int n) {
  for (int i = 0; i < n; i++) // hot
    for (int k = 0; k < 2; k++)
      to[index[i]][k] = to[index[i]][1 - k] * 3 + i;
}

__attribute__((noinline)) void scatter_to_neighbour(long *to, const int *index, int n) {
  for (int i = 0; i < n; i++) // expect: sequential
    to[index[i]] = to[index[i] + 1] + i;
}

__attribute__((noinline)) void scatter_into_indices(int *index, int n) {
  for (int i = 0; i < n; i++) // expect: sequential
    index[index[i]] = (i * 7 + 1) % n;
}

__attribute__((noinline)) void scale_rows(long *values, const int *first, int n) {
  for (int i = 0; i < n; i++) // hot
    for (int k = first[i]; k < first[i + 1]; k++)
      values[k] = values[k] * 3 + i;
}

__attribute__((noinline)) void smear_rows(long *values, const int *first, int n) {
  for (int i = 0; i < n; i++) // expect: sequential
    for (int k = first[i]; k < first[i + 1]; k++)
      values[k + 1] = values[k] % 1000 + i;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    b[i] = i;
    order[i] = i * 7 % N - 100;
    start[i + 1] = start[i] + i % 4;
  }
  for (int i = 0; i < 200; i++)
    small[i] = (unsigned char)(i * 5 + 130);
  for (int is_spoiled = 0; is_spoiled < 2; is_spoiled++) {
    scatter(a + 100, b, order, N);
    show("scatter");
    scatter(a + 100, a + 90, order, N);
    show("overlapping");
    scatter_pairs((long(*)[2])a, small, 200);
    show("pairs");
    scatter_to_neighbour(a + 100, order, N);
    show("neighbour");
    scale_rows(a, start, N);
    show("rows");
    smear_rows(a, start, N);
    show("smeared");
    order[N - 1] = order[N / 3];
    small[199] = small[60];
    start[N - 1] = start[N / 3];
  }
  for (int i = 0; i < N; i++)
    order[i] = i * 7 % N;
  scatter_into_indices(order, N);
  printf("%d %d\n", order[3], order[N / 2]);
}

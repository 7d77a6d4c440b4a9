// Scratch of which iterations write different parts can be private only if nothing in the program reads it later.
#include <stdio.h>
#include <stdlib.h>

#define N 60
static long values[N], out[N];
static int lengths[N];

static void show(const char *name) {
  unsigned long h = 0;
  for (int i = 0; i < N; i++)
    h = h * 31 + (unsigned long)out[i];
  printf("%s %lu\n", name, h);
}

static void *allocate(size_t size) {
  void *memory = calloc(size, 1);
  if (!memory)
    exit(1);
  return memory;
}

#define FILL(w, m, i) for (int k = 0; k < (m); k++) (w)[k] = values[k] + (i)
#define FOLD(w, m, sum) for (int k = 0; k < (m); k++) (sum) += (w)[k] * (w)[(m) - 1 - k]
#define RAGGED(w) { int m = lengths[i]; long sum = 0; FILL(w, m, i); FOLD(w, m, sum); out[i] = sum; }

static long hidden[N];
static void fill_hidden(int m, int i) { FILL(hidden, m, i); }
static long fold_hidden(int m) { long sum = 0; FOLD(hidden, m, sum); return sum; }
static void in_callees(void) {
  for (int i = 0; i < N; i++) { // hot
    fill_hidden(lengths[i], i);
    out[i] = fold_hidden(lengths[i]);
  }
}

static long reused[N];
static long fold_reused(int m) { long sum = 0; FOLD(reused, m, sum); return sum; }
static void callee_has_other_caller(void) {
  for (int i = 0; i < N; i++) { // expect: sequential
    int m = lengths[i];
    FILL(reused, m, i);
    out[i] = fold_reused(m);
  }
}

static long *workspace, *leaked, *alias;
static void behind_global(void) {
  for (int i = 0; i < N; i++) // hot
    RAGGED(workspace)
}

static void behind_two_globals(void) {
  for (int i = 0; i < N; i++) // expect: sequential
    RAGGED(leaked)
}

static void from_caller(long *w) {
  for (int i = 0; i < N; i++) // hot
    RAGGED(w)
}

static long *same(long *w) { return w; }
static void read_by_caller(long *w) {
  for (int i = 0; i < N; i++) // expect: sequential
    RAGGED(w)
}

// The second call reads through `in` what the first one has left.
static long again[2 * N];
static void read_next_time(const long *in, int n) {
  for (int i = 0; i < n; i++) {
    long sum = in[i];
    FILL(again, 4, i);
    FOLD(again, 4, sum);
    out[i] = sum;
  }
}

// The remainder must not be taken for rows, whose guard would always fail.
static void in_ring(void) {
  long ring[16];
  for (int i = 0; i < N; i++) { // hot
    for (int k = 0; k < 16; k++)
      ring[k] = i;
    for (int k = 0; k <= lengths[i]; k++)
      ring[k * 5 % 16] += k;
    out[i] = ring[i % 16];
  }
}

int main(void) {
  for (int i = 0; i < N; i++) {
    values[i] = i * i % 13;
    lengths[i] = N - i;
  }
  in_callees();
  show("callees");
  callee_has_other_caller();
  printf("%ld\n", fold_reused(N));
  workspace = allocate(N * sizeof(long));
  alias = leaked = allocate(N * sizeof(long));
  behind_global();
  show("global");
  free(workspace);
  behind_two_globals();
  printf("%ld\n", alias[N / 3]);
  long *w = allocate(N * sizeof(long)), on_stack[N], kept[N], *view = same(kept);
  from_caller(w);
  from_caller(on_stack);
  show("caller");
  free(w);
  read_by_caller(kept);
  printf("%ld\n", view[N / 3]);
  read_next_time(values, N);
  read_next_time(again, 1);
  show("again");
  in_ring();
  show("ring");
}

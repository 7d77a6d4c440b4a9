// Subscripts that double or halve follow no formula. One rehearsed iteration stands for all where all are alike.
#include <stdio.h>

#define ROWS 48
#define N 32
static long grid[ROWS * (N + 1)], other[ROWS * (N + 1)];
static long scratch[2 * N];

static void show(const char *name, const long *v, int count) {
  unsigned long h = 0;
  for (int i = 0; i < count; i++)
    h = h * 31 + (unsigned long)v[i];
  printf("%s %lu\n", name, h);
}

static void reset(void) {
  for (int i = 0; i < ROWS * (N + 1); i++)
    grid[i] = i * 7 % 23;
  for (int i = 0; i < 2 * N; i++)
    scratch[i] = i;
}

// Self-sorting butterflies, through a buffer.
static void transform(long *x, int n, int copied) {
  for (int width = 1, groups = n / 2; groups > 0; width *= 2, groups /= 2) {
    for (int g = 0; g < groups; g++)
      for (int k = 0; k < width; k++) {
        scratch[2 * g * width + k] = x[g * width + k] + x[g * width + k + n / 2];
        scratch[(2 * g + 1) * width + k] = x[g * width + k] - x[g * width + k + n / 2];
      }
    for (int k = 0; k < copied; k++)
      x[k] = scratch[k] % 1000;
  }
}

__attribute__((noinline)) void rows(long *x, int stride, int n, int copied) {
  for (int r = 0; r < ROWS - 1; r++) // hot
    transform(x + r * stride, n, copied);
}

__attribute__((noinline)) void columns(long *from, long *to, int n, int stride) {
  static long line[ROWS];
  for (int c = 0; c < N; c++) { // hot
    for (int r = 0; r < n; r++)
      line[r] = from[r * stride + c];
    transform(line, n, n);
    for (int r = 0; r < n; r++)
      to[r * stride + c] = line[r];
  }
}

// The first iteration says nothing about the others.
__attribute__((noinline)) void growing(long *x, int n) {
  for (int r = 0; r < ROWS - 1; r++) // expect: sequential
    for (int step = 1; step < n + r; step *= 2)
      x[r * 8 + step] += x[r * 8 + step / 2];
}

__attribute__((noinline)) void steered_by_data(long *x, int n) {
  for (int r = 0; r < ROWS - 2; r++) // expect: sequential
    for (int step = 1; step < n; step *= 2)
      if (x[r * 8] & step)
        x[r * 8 + step] += 1;
}

int main(void) {
  static const int calls[][3] = {{N + 1, N, N}, {N, N, N}, {N - 1, N, N}, {N + 1, N / 2, N / 2 + 1}, {N + 1, 0, 0}, {0, N, N}};
  for (int i = 0; i < 6; i++) {
    reset();
    rows(grid, calls[i][0], calls[i][1], calls[i][2]);
    show("rows", grid, ROWS * (N + 1));
    show("scratch", scratch, 2 * N);
  }
  for (int shift = 0; shift < 3; shift++) {
    reset();
    columns(grid, shift == 2 ? other : grid + shift, N, N + 1);
    show("columns", shift == 2 ? other : grid, ROWS * (N + 1));
  }
  growing(grid, 4);
  show("growing", grid, ROWS * (N + 1));
  steered_by_data(grid, N);
  show("steered", grid, ROWS * (N + 1));
}

// The ways to write a nest and to reach its arrays. Each has its counters and subscripts seen.
#include <stdio.h>
#include <stdlib.h>

#define N 12
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef struct {
  float re, im;
  int marks[2];
} Cell;

#pragma dvm array distribute[block] shadow[0:0]
Cell cells[N];
#pragma dvm array align([i] with cells[i]) shadow[0:0]
_Complex double waves[N];
#pragma dvm array distribute[block][] shadow[0:0][0:0]
double (*now)[N], (*next)[N];
static long global_counter;
static const int weights[3] = {1, 2, 1};

static int limit(void) { return N - 1; }

static double row_sum(const double *row, int k) {
  double sum = 0;
  for (int j = 0; j < N; j++)
    sum += row[j + k]; // fault: nonlocal-read
  return sum;
}

static void heads(int step, unsigned n) {
#pragma dvm parallel([i] on cells[i])
  for (unsigned i = 0; i < MIN(n, N - 1); i += step) {
    int own[2] = {0, 1};
    if (i == 2)
      continue;
    cells[i].marks[own[1]] = cells[i + FAULTY].marks[0]; // fault: nonlocal-read
  }
#pragma dvm parallel([global_counter] on cells[global_counter + 1])
  for (global_counter = limit() - 1; 0 <= global_counter; --global_counter)
    waves[global_counter + 1] *= cells[global_counter + 1 - FAULTY].re; // fault: nonlocal-read
  Cell copy;
#pragma dvm parallel([k] on waves[2 * k]) private(copy)
  for (short k = 0; k <= 4; k++) {
    copy = cells[2 * k];
    switch (k) {
    case 1:
      copy.im = weights[k];
      break;
    default:
      goto done;
    }
  done:
    cells[2 * k + FAULTY] = copy; // fault: nonlocal-write
  }
  cells[3] = cells[3];
  cells[4].re++;
}

static int find(int wanted) {
  for (int i = 0; i < N; i++) {
#pragma dvm remote_access(cells[i])
    {
      if (cells[i].marks[0] == wanted)
        printf("%d\n", i);
    }
  }
  return FAULTY ? cells[N - 1].marks[0] : 0; // fault: nonlocal-read
}

static void swapped(int rows) {
  now = malloc(rows * sizeof *now);
  next = malloc(rows * sizeof *next);
  for (int step = 0; step < 3; step++) {
#pragma dvm region
    {
#pragma dvm parallel([i] on next[i][])
      for (int i = 0; i < rows - 1; i++) {
        double *row = next[i];
        for (int j = 0; j < N; j++)
          row[j] = step ? row_sum(now[i], FAULTY) : j;
      }
    }
    double(*old)[N] = now;
    now = next;
    next = old;
  }
#pragma dvm get_actual(now)
  now[0][0] += 1;
  free(now);
  free(next);
}

int main(void) {
  heads(2, 100);
  find(0);
  swapped(5);
  swapped(7);
}

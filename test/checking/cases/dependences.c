// Dependences between the iterations of DVMH nests, with and without `across`.
#include <stdlib.h>
#include <string.h>

#define N 12

#pragma dvm array distribute[block][block] shadow[2:2][2:2]
double grid[N][N];
#pragma dvm array distribute[block]
double line[N];
double plain[N][N], flat[N];
int target[N];

static void add_to(double *cell, double value) {
  double local[2] = {value, 1};
  *cell += local[0] * local[1];
}

static void distributed(void) {
#pragma dvm parallel([i][j] on grid[i][j]) across(grid[1:1][1:1 - FAULTY])
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) {
      double sum = grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1];
      sum += grid[i][j + 1]; // fault: undeclared-dependence
      grid[i][j] = sum / 4;
    }
#pragma dvm parallel([i][j] on grid[i][j]) across(grid[2 - FAULTY:0][0:0])
  for (int i = 2; i < N; i++)
    for (int j = 0; j < N; j++)
      grid[i][j] = grid[i - 1][j] + grid[i - 2][j]; // fault: undeclared-dependence
#pragma dvm parallel([i] on line[i]) across(line[FAULTY:1 - FAULTY])
  for (int i = N - 2; i >= 0; i--)
    line[i] += line[i + 1]; // fault: undeclared-dependence
  // One colour reads only the other.
#pragma dvm parallel([i] on line[i]) shadow_renew(line)
  for (int i = 1; i < N - 1; i += 2 - FAULTY)
    line[i] = line[i - 1] + line[i + 1]; // fault: undeclared-dependence
}

static void undistributed(void) {
#pragma dvm parallel([i][j]) tie(plain[i][j]) across(plain[1:0][1 - FAULTY:0])
  for (int i = 0; i < N - 1; i++)
    for (int j = 1; j < N; j++)
      plain[i + 1][j] = plain[i][j] + plain[i + 1][j - 1]; // fault: undeclared-dependence
  for (int i = 0; i < N; i++)
    target[i] = FAULTY && i == N - 1 ? 3 : i * 5 % N;
#pragma dvm parallel(1)
  for (int i = 0; i < N; i++)
    flat[target[i]] = i; // fault: undeclared-dependence
#pragma dvm parallel(1 + FAULTY)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      flat[i] += plain[i][j]; // fault: undeclared-dependence
#pragma dvm parallel(1)
  for (int i = 1; i < N; i++)
    memcpy(plain[i], plain[FAULTY ? i - 1 : 0], sizeof plain[i]); // fault: undeclared-dependence
}

struct pair {
  char tag;
  int count;
};

static void shift(struct pair *to, const struct pair *from) {
#pragma dvm parallel(1)
  for (int i = 0; i < N - 1; i++) {
    to[i].tag = 1;
    to[i].count = from[i + 1].tag; // fault: undeclared-dependence
  }
}

static void through_calls(void) {
#pragma dvm parallel(1)
  for (int i = 0; i < N; i++) {
    double *scratch = malloc(sizeof *scratch);
    *scratch = 0;
    add_to(scratch, i);
    flat[i] = *scratch;
    free(scratch);
  }
  struct pair *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
  shift(a, b);
  if (FAULTY)
    shift(a, a);
}

int main(void) {
  distributed();
  undistributed();
  through_calls();
}

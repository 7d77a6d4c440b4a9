// A pipeline bears private arrays that last for one point, and none that last for a row or beyond the loop.
#include <stdio.h>

#define N 70
static long grid[N][N][3];
static long kept[3];

static void show(const char *name) {
  unsigned long h = 0;
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      h = h * 31 + (unsigned long)(grid[j][i][0] + 2 * grid[j][i][1] + 3 * grid[j][i][2]);
  printf("%s %lu\n", name, h);
}

__attribute__((noinline)) void for_each_point(int n) {
  long sum[3], wide[1000];
  for (int j = 1; j < n; j++) // hot
    for (int i = 1; i < n; i++) {
      for (int m = 0; m < 3; m++)
        wide[300 * m] = sum[m] = grid[j - 1][i][m] + 2 * grid[j][i - 1][m];
      for (int m = 0; m < 3; m++)
        grid[j][i][m] = (sum[2 - m] + wide[300 * m] + grid[j][i][m]) % 1009;
    }
}

__attribute__((noinline)) void for_each_row(int n) {
  long line[N];
  for (int j = 1; j < n; j++)
    for (int i = 1; i < n; i++) {
      line[i] = grid[j - 1][i][0] + grid[j][i - 1][0];
      grid[j][i][0] = (line[i] + line[1]) % 1009;
    }
}

__attribute__((noinline)) void left_behind(int n) {
  for (int j = 1; j < n; j++)
    for (int i = 1; i < n; i++) {
      for (int m = 0; m < 3; m++)
        kept[m] = grid[j - 1][i][m] + 2 * grid[j][i - 1][m];
      for (int m = 0; m < 3; m++)
        grid[j][i][m] = kept[2 - m] % 1009;
    }
}

int main(void) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      for (int m = 0; m < 3; m++)
        grid[j][i][m] = (j * 7 + i * 3 + m) % 11;
  for_each_point(N);
  show("point");
  for_each_row(N);
  show("row");
  left_behind(N);
  show("behind");
  printf("%ld %ld\n", kept[0], kept[2]);
}

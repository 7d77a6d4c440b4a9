// One tridiagonal system a row: the ends of a row stand apart from its loops, and the scratch comes from the caller.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline, used)) void solve_rows(double *u, double *upper, double *right, int n, int rows) {
  for (int j = 0; j < rows; j++) { // hot
    upper[0] = 0.5;
    right[0] = u[j * n];
    for (int i = 1; i < n; i++) {
      upper[i] = 1 / (2.5 - upper[i - 1]);
      right[i] = (u[j * n + i] + right[i - 1]) * upper[i];
    }
    u[j * n + n - 1] = right[n - 1];
    for (int i = n - 2; i >= 0; i--)
      u[j * n + i] = right[i] + upper[i] * u[j * n + i + 1];
  }
}

int main(void) {
  enum { N = 24, ROWS = 40 };
  static double u[N * ROWS], upper[N], right[N];
  for (int i = 0; i < N * ROWS; i++)
    u[i] = i % 7;
  for (int n = N; n > 0; n /= 3) {
    solve_rows(u, upper, right, n, ROWS);
    printf("%.6f %.6f %.6f\n", u[n], u[n * ROWS / 2], right[n / 2]);
  }
}

// Spare lanes of a tile neither trap nor raise flags.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
enum { N = 101 };
double a[N][N], b[N][N], c[N][N];
__attribute__((noinline)) void ratios(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] / b[k][j];
}
int main(int argc, char **argv)
{
    for (int i = 0; i < N * N; i++)
        a[i / N][i % N] = b[i / N][i % N] = 1 + i % 7;
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    ratios(N + 1 - argc);
    printf("%a %d\n", c[N - 1][N - 1], fetestexcept(FE_INVALID | FE_DIVBYZERO));
}

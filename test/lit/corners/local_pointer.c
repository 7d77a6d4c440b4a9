// A pointer into a local array does not pass from tile to tile.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-fp=strict -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 400 };
double a[N][N], b[N][N];
__attribute__((noinline)) void factor(int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            double scales[4] = {b[i][j], 0.1, -b[i][j], 0.2};
            double *pair = scales + 2 * (a[i][j] > 0);
            for (int k = 0; k < j; k++)
                a[i][j] -= a[i][k] * a[k][j];
            a[i][j] *= pair[a[i][j] > 0];
        }
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                a[i][j] -= a[i][k] * a[k][j];
    }
}
int main(int argc, char **argv)
{
    double sum = 0;
    for (int i = 0; i < N * N; i++) {
        a[i / N][i % N] = i % 17 * 0.001 - 0.008;
        b[i / N][i % N] = i % 7 * 0.1;
    }
    factor(N + 1 - argc);
    for (int i = 0; i < N * N; i++)
        sum += a[i / N][i % N];
    printf("%a\n", sum);
}

// The step of an inner induction is loaded afresh where the nest overwrites it.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 200 };
int p[N][N], q[N][N];
__attribute__((noinline)) void sweep(int n, int (*p)[N], int (*q)[N])
{
    for (int t = 0; t < n; t++) {
        int v = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++)
                q[i][j] += v * p[j][i];
            v += p[0][0];
        }
        p[0][0] = t % 5;
    }
}
int main(int argc, char **argv)
{
    for (int i = 0; i < N * N; i++)
        p[i / N][i % N] = 1 + i % 7;
    sweep(N + 1 - argc, p, q);
    unsigned long h = 0;
    for (int i = 0; i < N * N; i++)
        h = h * 31 + q[i / N][i % N];
    printf("%lu\n", h);
}

// A banded nest does not visit all tiles of its bounding box.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
enum { W = 40, LD = 2 * W + 1 };
__attribute__((noinline)) void factor(int n, double (*a)[LD])
{
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i <= k + W; i++)
            for (int j = k + 1; j <= k + W; j++)
                a[i][j - i + W] -= a[i][k - i + W] * a[k][j - k + W];
}
int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 30000;
    double (*a)[LD] = malloc((n + LD) * sizeof *a), sum = 0;
    for (int i = 0; i < (n + LD) * LD; i++)
        a[i / LD][i % LD] = i % 7 * 0.001;
    factor(n, a);
    for (int i = 0; i < n; i += 1000)
        sum += a[i][W];
    printf("%a\n", sum);
}

// The indices end where an error path ends the program.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: bad index at 9
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void gather(double *out, const double *x, const int *idx, int n)
{
    for (int i = 0; i < n; i++) {
        int k = idx[i];
        if (k < 0) {
            printf("bad index at %d\n", i);
            exit(0);
        }

        out[i] = x[k] * 2 + x[k] / 3;
    }
}

int main(void)
{
    int *idx = calloc(10, sizeof *idx);
    double *x = calloc(10, 8), *out = calloc(10, 8);
    idx[9] = -1;
    volatile int n = 50000000;
    gather(out, x, idx, n);
}

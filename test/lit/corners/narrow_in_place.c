// Stores give allocated memory a new type.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 0 bad
// CHECK: threads:
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void narrow(float *out, const double *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (float)in[i];
}

int main(void)
{
    int n = 1000000;
    double *d = malloc(n * sizeof *d);
    for (int i = 0; i < n; i++)
        d[i] = i;
    float *volatile f = (float *)d;
    narrow(f, d, n);
    int bad = 0;
    for (int i = 0; i < n; i++)
        bad += f[i] != i;
    printf("%d bad\n", bad);
}

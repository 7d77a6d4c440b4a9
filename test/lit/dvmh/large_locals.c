// A local distributed array needs no stack, and is freed on each return.
// RUN: heddle-cc -fheddle-dvmh -fheddle-verify %s -o %t && ulimit -s 2048 -v 4000000
// RUN: %threaded %t 1000000 | FileCheck %s
// RUN: %exits 1 %t 100000000000 | grep 'large_locals.c:14:13: there is no memory left for this array of 800000000000 bytes'
#include <stdio.h>
#include <stdlib.h>

enum { FIXED = 1 << 26 };

static double corners(long n)
{
#pragma dvm array distribute[block]
    _Alignas(4096) double fixed[FIXED];
#pragma dvm array distribute[block]
    double variable[n];
#pragma dvm parallel([k] on variable[k])
    for (long k = 0; k < n; k += 1000)
        fixed[k] = variable[k] = k;
    if (n % 2)
        return fixed[2000];
    return variable[1000] + (unsigned long)fixed % 4096;
}

static long double padded(long n)
{
#pragma dvm array distribute[block]
    long double wide[n];
    for (long k = 0; k < n; k++)
        wide[k] = k;
    return wide[n - 1] + wide[n / 2];
}

int main(int argc, char **argv)
{
    double sum = 0;
    for (int round = 0; round < 20; round++)
        sum += corners(atol(argv[argc - 1]) + round);
    printf("%g %.0Lf\n", sum, padded(atol(argv[argc - 1])));
}
// CHECK: 30000 1499999
// CHECK-NEXT: threads: large_locals.c:17

// RUN: heddle analyze %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not='rests on'
// RUN: heddle analyze %s -- -fheddle-assume=in-bounds,no-overlap | FileCheck %s --implicit-check-not=spills
// RUN: heddle-cc -fheddle-verify -fheddle-assume=in-bounds -fheddle-assume=no-overlap -c %s -o %t.o
// RUN: heddle-cc %t.o -o %t && %threaded %t | FileCheck %s --check-prefix=RAN
#include <stdio.h>

int counts[500][8], values[500], copies[500];

// PLAIN: no row of `counts` spills into the next
// CHECK: line [[#@LINE+4]] parallel
// CHECK: rests on `-fheddle-assume=in-bounds`
void tally(int n, int divisor)
{
    for (int i = 0; i < n; i++)
        counts[i][values[i] / divisor] += i;
}

// PLAIN: do not overlap
// CHECK: line [[#@LINE+4]] parallel
// CHECK-NEXT: rests on `-fheddle-assume=no-overlap`
void copy(int n, int *to, const int *from)
{
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}

void (*volatile copier)(int, int *, const int *) = copy;

int main(int argc, char **argv)
{
    values[499] = 7;
    tally(499 + argc, argc);
    copier(500, copies, values);
    printf("%d %d %d\n", counts[499][7], counts[300][0], copies[499]);
}
// RAN: 499 300 8
// RAN-DAG: threads: assumptions.c:14
// RAN-DAG: threads: assumptions.c:23

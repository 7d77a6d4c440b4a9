// A conditional write may seem to reach into the next block of the heap, which is filled and copied all the same.
// RUN: clang -O1 %s -o %t.0 && %t.0 > %t.expected && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %ranked -n 3 %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
// RUN: heddle-cc -O2 -fheddle-target=mpi+cuda-sim %s -o %t && %ranked -n 3 %t | grep -v counted: | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000 };
static char is_wanted[3 * N];

__attribute__((noinline)) static void fill(long *items, int byte, size_t count)
{
    memset(items, byte, count * sizeof *items);
}

__attribute__((noinline)) static void copy(long *target, const long *source, size_t count)
{
    memcpy(target, source, count * sizeof *source);
}

__attribute__((noinline)) static void update(long *items, int count)
{
    // CHECK: line [[@LINE+1]]: 4 on the cluster
    for (int i = 0; i < count; i++)
        if (is_wanted[i])
            items[i] += i;
}

int main(int argc, char **argv)
{
    int n = N * argc;
    long *items = malloc(n * sizeof *items), *neighbour = malloc(2 * n * sizeof *items);
    memset(is_wanted, 1, N);
    fill(items, 0, n);
    for (int step = 1; step <= 4; step++) {
        update(items, 3 * n);
        fill(neighbour, step, 2 * n);
        printf("%lx\n", neighbour[N + step]);
        neighbour[N] += step;
        copy(items, step == 2 ? neighbour + N / 2 : items + N / 2, N / 2 + (step == 2));
    }
    printf("%ld %ld %ld\n", items[N / 2], items[N - 1], neighbour[N]);
}

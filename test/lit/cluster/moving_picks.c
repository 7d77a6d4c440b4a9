// What a rank fetches through an index array follows every value in the subscript, and not the indices alone.
// RUN: clang -O1 %s -o %t.0 && %t.0 > %t.expected && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %ranked -n 3 %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
// RUN: heddle-cc -O2 -fheddle-target=mpi+cuda-sim %s -o %t
// RUN: %ranked -n 3 %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
#include <stdio.h>
#include <stdlib.h>

enum { N = 3001, STEPS = 6 };
static int partner[N], opposite[N];
static unsigned long x[2 * N], y[N];
int shift;

static void advance(unsigned long *items, int step)
{
    for (int i = 0; i < 2 * N; i++)
        items[i] = items[i] * 3 + i + step;
}

static void print(void)
{
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + y[i];
    printf("%lu\n", hash);
}

int main(void)
{
    unsigned long *heap = calloc(2 * N, sizeof *heap);
    for (int i = 0; i < N; i++) {
        partner[i] = i % 100 == 3 ? (i + 1500) % N : i;
        opposite[i] = N - 1 - i;
    }
    for (int step = 0; step < STEPS; step++) {
        advance(x, step);
        // CHECK: line [[@LINE+1]]: 6 on the cluster
        for (int i = 0; i < N; i++)
            y[i] += x[partner[i] + 7 * step];
    }
    print();
    for (int step = 0; step < STEPS; step++) {
        shift = 200 * step;
        advance(x, step);
        // CHECK: line [[@LINE+1]]: 6 on the cluster
        for (int i = 0; i < N; i++)
            y[i] += x[partner[i] + shift];
    }
    print();
    // All iterations together reach the same elements in each step.
    for (int step = 0; step < STEPS; step++) {
        int direction = step % 2 ? -1 : 1, first = step % 2 ? N - 1 : 0;
        advance(heap, step);
        // CHECK: line [[@LINE+1]]: 6 on the cluster
        for (int i = 0; i < N; i++)
            y[i] += heap[first + direction * partner[i]];
    }
    print();
    for (int step = 0; step < STEPS; step++) {
        const int *indices = step % 2 ? opposite : partner;
        advance(x, step);
        // CHECK: line [[@LINE+1]]: 6 on the cluster
        for (int i = 0; i < N; i++)
            y[i] += x[indices[i]] + partner[i] + opposite[i];
    }
    print();
}

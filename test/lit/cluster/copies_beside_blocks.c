// A signed remainder may index before a reduction array, where the ranks write another array.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 > %t.expected && %ranked -n 2 %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: FileCheck %s < %t.out
#include <stdio.h>

enum { N = 900, M = 16 };
long before[N], counts[M], after[N];

long both[N + M];

__attribute__((noinline)) static void count(long *restrict cells, long *restrict bins)
{
    for (int i = 0; i < N; i++) {
        cells[i] += i;
        bins[cells[i] % M] += i;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        before[i] = after[i] = i * 7 % 13;
    for (int i = 0; i < N; i++) { // CHECK: line [[#@LINE]]: 1 on the cluster
        before[i] = before[i] * 3 + 1;
        after[i] += before[i];
        counts[after[i] % M] += i;
    }
    count(both, both + N);
    printf("%ld %ld %ld %ld\n", before[N - 1], after[N - 1], counts[1], both[N - 1]);
}

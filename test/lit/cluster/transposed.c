// A nest that runs along columns follows rows that are distributed, and one that cannot has them redistributed.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 5 0 > %t.expected && %ranked -n 3 %t 5 0 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 9 0 > %t.expected && %ranked -n 3 %t 9 0 > %t.many && grep -v counted: %t.many | diff - %t.expected
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] != bytes[0] }' %t.few %t.many
// RUN: %t.0 9 1 > %t.expected && %ranked -n 3 %t 9 1 > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: FileCheck %s < %t.out
#include <stdio.h>
#include <stdlib.h>

enum { N = 90 };
static long a[N][N], b[N][N];

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]), sweeps = atoi(argv[2]);
    for (int step = 0; step < steps; step++) {
        // CHECK: line [[@LINE+1]]: 9 on the cluster
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] += i * j % 13;
        // CHECK: line [[@LINE+1]]: 9 on the cluster
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                b[i][j] += a[j][i];
        if (sweeps)
            // CHECK: line [[@LINE+1]]: 9 on the cluster
            for (int j = 0; j < N; j++)
                for (int i = 1; i < N; i++)
                    a[i][j] = (a[i][j] + a[i - 1][j]) % 1009;
    }
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + a[i][j] + b[i][j];
    printf("%lu\n", hash);
}

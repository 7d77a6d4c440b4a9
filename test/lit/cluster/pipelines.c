// A pipeline runs over rows, columns or a grid of ranks, on their threads or their devices.
// RUN: clang -O1 %s -o %t.0 && %t.0 > %t.expected && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: env HEDDLE_GRID=1x3 %ranked -n 3 %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: FileCheck %s < %t.out
// RUN: env HEDDLE_GRID=2x2 %ranked -n 4 %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: FileCheck %s < %t.out
// RUN: heddle-cc -O2 -fheddle-target=mpi+cuda-sim %s -o %t
// RUN: %ranked -n 3 %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=DEVICE < %t.out
// RUN: env HEDDLE_GRID=2x2 %ranked -n 4 %t | grep -v counted: | diff - %t.expected
#include <stdio.h>

enum { N = 80 };
static long a[N][N];

int main(void)
{
    long total = 0;
    for (int step = 0; step < 4; step++) {
        // CHECK: line [[@LINE+3]]: 4 on the cluster
        // CHECK: line [[@LINE+3]]: 4 on the cluster
        // DEVICE: line [[@LINE+1]]: 4 on the cluster, {{[1-9][0-9]*}} on the device
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++) {
                a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i + 1][j] + a[i][j + 1] + i * j) % 1009;
                total += a[i][j];
            }
    }
    for (int step = 0; step < 4; step++) {
        // CHECK: line [[@LINE+2]]: 4 on the cluster
        // DEVICE: line [[@LINE+1]]: 4 on the cluster, {{[1-9][0-9]*}} on the device
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i + 1][j - 1] + i) % 1009;
    }
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + a[i][j];
    printf("%lu %ld\n", hash, total);
}

// A grid of ranks cuts the inner loops too. Shadows of any width travel, with their corners.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 10 > %t.expected && env HEDDLE_GRID=2x2 %ranked -n 4 %t 10 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 20 > %t.expected && env HEDDLE_GRID=2x2 %ranked -n 4 %t 20 > %t.many && grep -v counted: %t.many | diff - %t.expected
// RUN: FileCheck %s < %t.many
// Each step, a rank gets two rows of 48 elements, a column of 48, and the two elements of the corner.
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 4 * (3 * 48 + 2) * 8 }' %t.few %t.many
// RUN: env HEDDLE_GRID=1x3 HEDDLE_WEIGHTS=2,1,3 %ranked -n 3 %t 20 | grep -v counted: | diff - %t.expected
// RUN: heddle-cc -O2 -fheddle-target=mpi+cuda-sim %s -o %t.device
// RUN: env HEDDLE_GRID=2x2 %ranked -n 4 %t.device 20 > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: grep '20 on the cluster, 20 on the device' %t.out | count 4
// RUN: not env HEDDLE_GRID=2x2 mpirun -n 3 %t 1 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: HEDDLE_GRID is '2x2', but must be up to 8 sides whose product is the 3 ranks
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 100, COLUMNS = 98 };
static long a[ROWS][COLUMNS], b[ROWS][COLUMNS];

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]);
    long total = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            a[i][j] = i * j % 17;
    for (int step = 0; step < steps; step++) {
        // CHECK: line [[@LINE+2]]: 20 on the cluster, 0 on the device, 20 overlapped
        // CHECK: line [[@LINE+2]]: 20 on the cluster
        for (int i = 2; i < ROWS - 2; i++)
            for (int j = 1; j < COLUMNS - 1; j++) {
                b[i][j] = (a[i - 2][j - 1] + a[i - 2][j + 1] + a[i + 2][j - 1] + a[i + 2][j + 1] + a[i][j]) % 1009;
                total += b[i][j];
            }
        for (int i = 2; i < ROWS - 2; i++)
            for (int j = 1; j < COLUMNS - 1; j++)
                a[i][j] = b[i][j] + 1;
    }
    unsigned long hash = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            hash = hash * 31 + a[i][j];
    printf("%lu %ld\n", hash, total);
}

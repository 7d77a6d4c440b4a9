// A rank computes shadows itself while it holds their inputs, and fetches them again once it does not.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 10 0 > %t.expected && %ranked -n 3 %t 10 0 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 20 0 > %t.expected && %ranked -n 3 %t 20 0 > %t.many && grep -v counted: %t.many | diff - %t.expected
// RUN: FileCheck %s < %t.many
// Only the shadows of `density` travel: one row over each of two borders, in both directions.
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 4 * 64 * 8 }' %t.few %t.many
// RUN: %t.0 20 1 > %t.expected && %ranked -n 3 %t 20 1 | grep -v counted: | diff - %t.expected
// RUN: env HEDDLE_GRID=2x2 %ranked -n 4 %t 20 1 | grep -v counted: | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static long density[N][N], slope[N][N], pressure[N][N];

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]), disturbs = atoi(argv[2]);
    long total = 0;
    for (int step = 0; step < steps; step++) {
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                slope[i][j] = density[i + 1][j] - density[i - 1][j] + i + j;
        if (disturbs && step % 5 == 4)
            for (int i = 1; i < N - 1; i++)
                for (int j = 0; j < N; j++)
                    density[i][j] += i;
        // CHECK: line [[@LINE+1]]: 20 on the cluster, {{.*}} {{1[0-9]}} recomputed
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++) {
                pressure[i][j] = 3 * density[i][j] + step;
                total += pressure[i][j];
            }
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                density[i][j] = (pressure[i - 1][j] + pressure[i + 1][j] + slope[i][j]) % 1009;
    }
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + density[i][j];
    printf("%lu %ld\n", hash, total);
}

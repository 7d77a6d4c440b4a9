// `memcpy` and `memset` of a distributed array are done where its bytes are.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 10 > %t.expected && %ranked -n 3 %t 10 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 20 > %t.expected && %ranked -n 3 %t 20 > %t.many && grep -v counted: %t.many | diff - %t.expected
// Each step, only a row crosses each of two borders in both directions, and the last row comes from rank 0.
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 5 * 64 * 8 }' %t.few %t.many
// RUN: heddle-cc -O2 -fheddle-target=mpi+cuda-sim %s -o %t.device
// RUN: env HEDDLE_GRID=2x2 %ranked -n 4 %t.device 20 | grep -v counted: | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };
static long old[N][N], new[N][N];

__attribute__((noinline)) static void keep(long (*target)[N], long (*source)[N])
{
    memcpy(target, source, N * sizeof *source);
}

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]);
    for (int step = 0; step < steps; step++) {
        memset(new, 0, sizeof new);
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                new[i][j] += (old[i - 1][j] + old[i + 1][j] + i * j) % 1009;
        keep(old, new);
    }
    printf("%ld\n", old[N - 2][7]);
    memmove(new[1], new[0], (N - 1) * sizeof new[0]);
    memcpy(old[2], new[N / 2], N / 2 * sizeof new[0]);
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + old[i][j] + 2 * new[i][j];
    printf("%lu\n", hash);
}

// A sparse product fetches only what a rank's indices reach, and notices when they change.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 10 > %t.expected && %ranked -n 3 %t 10 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 20 > %t.expected && %ranked -n 3 %t 20 > %t.many && grep -v counted: %t.many | diff - %t.expected
// RUN: grep '23 on the cluster' %t.many
// Each step, two borders are crossed by 5 elements in both directions.
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 4 * 5 * 8 }' %t.few %t.many
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static int starts[N + 1], columns[3 * N];
static long x[N], y[N];

static void multiply(void)
{
    for (int i = 0; i < N; i++) {
        long sum = i;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += x[columns[k]];
        y[i] = sum % 1009;
    }
    for (int i = 0; i < N; i++)
        x[i] = y[i] + 1;
}

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]), used = 0;
    for (int i = 0; i < N; i++) {
        for (int column = i - 5; column <= i + 5; column += 5)
            if (column >= 0 && column < N)
                columns[used++] = column;
        starts[i + 1] = used;
    }
    for (int step = 0; step < steps; step++)
        multiply();
    columns[3] = N - 1;
    multiply();
    for (int k = 0; k < used; k++)
        columns[k] = N - 1 - columns[k];
    multiply();
    multiply();
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + x[i];
    printf("%lu\n", hash);
}

// A rank fetches the elements that its indices name, and not those between them.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 10 > %t.expected && %ranked -n 3 %t 10 > %t.few && grep -v counted: %t.few | diff - %t.expected
// RUN: %t.0 20 > %t.expected && %ranked -n 3 %t 20 > %t.many && grep -v counted: %t.many | diff - %t.expected
// Each step, 6 elements are read far from their owners.
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 6 * 8 }' %t.few %t.many
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static int partner[N];
static long x[N], y[N];

int main(int argc, char **argv)
{
    int steps = atoi(argv[1]);
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        partner[i] = i % 500 == 250 ? (i + 1500) % N : i;
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < N; i++)
            y[i] = (x[partner[i]] + i) % 1009;
        for (int i = 0; i < N; i++)
            x[i] = y[i] + 1;
    }
    for (int i = 0; i < N; i++)
        hash = hash * 31 + x[i];
    printf("%lu\n", hash);
}

// Each rank holds its part and its shadows, only shadows travel, and sequential sweeps go through a window.
// RUN: clang -O2 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 6000 2 %t.data0 > %t.expected && env HEDDLE_FORCE=0 %ranked -n 4 %t 6000 2 %t.data > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected && cmp %t.data %t.data0 && rm %t.data %t.data0
// The data has 576 MB.
// RUN: awk '/at most/ { exit !($4 <= 0.4 * 576) }' %t.out && grep '2 on the cluster' %t.out
// A step's shadows are 6 rows of 4000 bytes, less their ends.
// RUN: %ranked -n 4 %t 500 10 > %t.few && %ranked -n 4 %t 500 20 > %t.many
// RUN: awk '/between/ { bytes[n++] = $4 } END { exit bytes[1] - bytes[0] != 10 * 6 * 498 * 8 }' %t.few %t.many
// Nothing rests on shared memory or on equal addresses.
// RUN: %t.0 300 7 > %t.expected && not grep -x 0 /proc/sys/kernel/randomize_va_space
// RUN: %ranked -n 3 --mca btl self,tcp --mca btl_tcp_if_include lo %t 300 7 > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected && grep '7 on the cluster' %t.out
// More ranks than rows, and no launcher at all.
// RUN: %t.0 5 3 > %t.expected && %ranked -n 6 %t 5 3 > %t.out && grep -v counted: %t.out | diff - %t.expected && grep '3 on the cluster' %t.out
// RUN: %t 5 3 | diff - %t.expected
// RUN: env HEDDLE_WEIGHTS=1,2 not mpirun -n 3 %t 5 3 2>&1 | grep "HEDDLE_WEIGHTS is '1,2', but must be the speeds of all 3"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    long n = atol(argv[1]), steps = atol(argv[2]);
    double *u = malloc(n * n * sizeof *u), *v = malloc(n * n * sizeof *v);
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            u[i * n + j] = v[i * n + j] = (i * 7 + j * 3) % 101;
    for (long step = 0; step < steps; step++) {
        for (long i = 1; i < n - 1; i++)
            for (long j = 1; j < n - 1; j++)
                v[i * n + j] = (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]) / 4;
        double *old = u;
        u = v;
        v = old;
    }
    unsigned long hash = 0;
    for (long i = 0; i < n * n; i++)
        hash = hash * 31 + (long)(16 * u[i]);
    printf("%lu\n", hash);
    FILE *file = argc > 3 ? fopen(argv[3], "w") : NULL;
    return file && (fwrite(v, sizeof *v, n * n, file) != n * n || fclose(file));
}

/* Jacobi's iteration for benchmarks/debugging. -DPLANT spoils one interior element in the last step but one.
 * -DMASKED makes the sweep's store conditional, and puts the arrays on the heap. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 1000
#endif
#ifndef STEPS
#define STEPS 1000
#endif

#ifdef PLANT
#define ERROR(step, i, j) ((step) == STEPS - 2 && (i) == N / 3 && (j) == N / 2 ? 0.001 : 0.0)
#else
#define ERROR(step, i, j) 0.0
#endif

int main(void)
{
#ifdef MASKED
#define IS_SWEPT(value) ((value) > 0)
    double (*a)[N] = calloc(N, sizeof *a), (*b)[N] = calloc(N, sizeof *b);
#else
#define IS_SWEPT(value) 1
    static double a[N][N], b[N][N];
#endif
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            b[i][j] = 1.0 + i + j;
    double change = 0;
    for (int step = 0; step < STEPS; step++) {
        change = 0;
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++) {
                change = fmax(change, fabs(b[i][j] - a[i][j]));
                a[i][j] = b[i][j];
            }
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                if (IS_SWEPT(a[i][j]))
                    b[i][j] = ((a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4) + ERROR(step, i, j);
    }
    printf("change %.10g, centre %.10g\n", change, b[N / 2][N / 2]);
#ifdef MASKED
    free(a);
    free(b);
#endif
    return 0;
}

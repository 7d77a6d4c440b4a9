/* Jacobi iteration in three usual styles of OpenMP. Arguments: the side, the steps, and `loops`, `region` or `merge`.
 */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline double average(int n, const double *grid, int i, int j)
{
    return (grid[(i - 1) * n + j] + grid[(i + 1) * n + j] + grid[i * n + j - 1] + grid[i * n + j + 1]) / 4;
}

/* Each of these takes an even number of steps, and returns a measure of the last one's change. */

static double with_loops(int n, int steps, double *from, double *to)
{
    double change = 0;
    for (int step = 0; step < steps; step++) {
        change = 0;
#pragma omp parallel for reduction(+ : change)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) {
                to[i * n + j] = average(n, from, i, j);
                change += fabs(to[i * n + j] - from[i * n + j]);
            }
        double *spare = from;
        from = to;
        to = spare;
    }
    return change;
}

static double in_one_region(int n, int steps, double *from, double *to)
{
#pragma omp parallel firstprivate(from, to)
    for (int step = 0; step < steps; step++) {
#pragma omp for schedule(static)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                to[i * n + j] = average(n, from, i, j);
        double *spare = from;
        from = to;
        to = spare;
    }
    return fabs(from[n + 1] - to[n + 1]);
}

static double with_merges(int n, int steps, double *grid, double *old)
{
    double change = 0;
    for (int step = 0; step < steps; step++) {
        change = 0;
#pragma omp parallel
        {
            double own = 0;
#pragma omp for collapse(2)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    old[i * n + j] = grid[i * n + j];
#pragma omp for
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++) {
                    grid[i * n + j] = average(n, old, i, j);
                    if (own < fabs(grid[i * n + j] - old[i * n + j]))
                        own = fabs(grid[i * n + j] - old[i * n + j]);
                }
#pragma omp critical
            if (change < own)
                change = own;
        }
    }
    return change;
}

static double relax(const char *style, int n, int steps, double *first, double *second)
{
    if (strcmp(style, "loops") == 0)
        return with_loops(n, steps, first, second);
    return strcmp(style, "region") == 0 ? in_one_region(n, steps, first, second) : with_merges(n, steps, first, second);
}

int main(int argc, char **argv)
{
    int n = argc == 4 ? (int)strtol(argv[1], NULL, 10) : 0,
        steps = argc == 4 ? (int)strtol(argv[2], NULL, 10) / 2 * 2 : 0;
    if (n < 3 || steps < 2) {
        fprintf(stderr, "usage: %s side steps loops|region|merge\n", argv[0]);
        return 2;
    }
    double *first = malloc(sizeof(double) * n * n), *second = malloc(sizeof(double) * n * n);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            first[i * n + j] = second[i * n + j] = (i * 7 + j * j) % 23;
    /* The first half is a warm-up. */
    double sum = relax(argv[3], n, steps, first, second), start = omp_get_wtime();
    sum += relax(argv[3], n, steps, first, second);
    double seconds = omp_get_wtime() - start;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n * n; i++)
        sum += first[i] * (i % 5);
    printf("step %.9f checksum %.12e\n", seconds / steps, sum);
    free(first);
    free(second);
}

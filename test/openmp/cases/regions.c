/* Regions of several worksharing loops, and what stands between them. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double checksum(const double *v, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += v[i] * (i % 13 + 1);
    return sum;
}

static void relax(int n, double *from, double *to)
{
    double change = 1;
    int steps = 0;
#pragma omp parallel
    while (change > 1e-3 && steps < 7) {
#pragma omp barrier
#pragma omp single
        change = 0;
#pragma omp for reduction(max : change)
        for (int i = 1; i < n - 1; i++) { // launched
            to[i] = (from[i - 1] + from[i + 1]) / 2;
            change = fmax(change, fabs(to[i] - from[i]));
        }
#pragma omp single
        {
            double *spare = from;
            from = to;
            to = spare;
            printf("step %d %.9e\n", ++steps, change);
        }
    }
}

static void swap_privately(int n, double *from, double *to)
{
#pragma omp parallel firstprivate(from, to)
    for (int step = 0; step < 4; step++) {
#pragma omp for schedule(static)
        for (int i = 1; i < n - 1; i++) // launched
            to[i] = from[i - 1] * 0.25 + from[i + 1] * 0.5 + step;
        double *spare = from;
        from = to;
        to = spare;
    }
}

static double shared_dot;

static void scale(int n, double factor, double *v)
{
#pragma omp for
    for (int i = 0; i < n; i++) // launched
        v[i] *= factor;
}

static double dot(int n, const double *u, const double *v)
{
#pragma omp single
    shared_dot = 0;
#pragma omp for reduction(+ : shared_dot)
    for (int i = 0; i < n; i++) // launched
        shared_dot += u[i] * v[i];
    double result = shared_dot;
#pragma omp barrier
    return result;
}

static void orphans(int n, double *u, double *v)
{
#pragma omp parallel
    {
        scale(n, 1 / sqrt(dot(n, u, u)), u);
        scale(n, dot(n, u, v), v);
    }
}

static void region_reduction(int n, const double *u, const double *v)
{
    double sum = 3, other = 0;
#pragma omp parallel reduction(+ : sum)
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) // launched
            sum += u[i];
    }
#pragma omp parallel reduction(+ : sum, other)
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) // launched
            sum += v[i];
#pragma omp for nowait
        for (int i = 0; i < n; i++) { // launched
            sum += u[i] * 2;
            other += v[i];
        }
    }
    printf("%.9e %.9e\n", sum, other);
}

static void partial_results(int n, const double *u)
{
    double sum = 1, top = -1;
    long count = 0;
#pragma omp parallel
    {
        double own = 0, best = -1;
        long seen = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++) { // launched
            own += u[i];
            seen++;
            if (u[i] > best)
                best = u[i];
        }
#pragma omp atomic
        count += seen;
#pragma omp critical
        {
            sum += own;
            if (best > top)
                top = best;
        }
    }
    printf("%.9e %.9e %ld\n", sum, top, count);
}

static void own_scratch(int n, double *u)
{
#pragma omp parallel
    {
        double window[5];
#pragma omp for
        for (int i = 0; i < n; i++) { // launched
            for (int j = 0; j < 5; j++)
                window[j] = u[i] + j;
            u[i] = window[i % 5];
        }
    }
#pragma omp parallel
    {
        double *window = malloc(5 * sizeof *window);
#pragma omp for
        for (int i = 0; i < n; i++) { // team: code that every thread runs has side effects
            for (int j = 0; j < 5; j++)
                window[j] = u[i] + j;
            u[i] = window[i % 5];
        }
        free(window);
    }
}

static void timed(int n, double *u)
{
    double start = 0, factor;
#pragma omp parallel private(factor)
    {
#pragma omp master
        start = omp_get_wtime();
#pragma omp single copyprivate(factor)
        factor = u[3];
#pragma omp for
        for (int i = 0; i < n; i++)
            u[i] += factor;
    }
#pragma omp parallel
    {
#pragma omp masked
        start = omp_get_wtime() - start;
        if (n > 5) {
#pragma omp for
            for (int i = 0; i < n; i++) // launched
                u[i] += 1;
        }
    }
    printf("%d\n", start >= 0);
}

int main(int argc, char **argv)
{
    int n = 300 + argc;
    double *u = malloc(n * sizeof *u), *v = calloc(n, sizeof *v);
    for (int i = 0; i < n; i++) // launched
        u[i] = i * i % 29;
    relax(n, u, v);
    swap_privately(n, u, v);
    printf("%.9e %.9e\n", checksum(u, n), checksum(v, n));
    orphans(n, u, v);
    region_reduction(n, u, v);
    partial_results(n, u);
    own_scratch(n, u);
    timed(n, u);
    printf("%.9e %.9e\n", checksum(u, n), checksum(v, n));
    free(u);
    free(v);
}

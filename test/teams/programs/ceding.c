// Long regions in which each thread rewrites its own part, while everything else that can happen to a page does.
#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 1 << 16, STEPS = 130 };

static long table[SIZE];

static void advance(long *counts, double *values, int step)
{
    long threads = omp_get_num_threads(), number = omp_get_thread_num();
    for (long i = SIZE * number / threads; i < SIZE * (number + 1) / threads; i++) {
        counts[i] = (counts[i] * 31 + i + step) % 1000003;
        values[i] = (double)(((long)values[i] + counts[i]) % 4099);
    }
#pragma omp barrier
}

static long sum_backwards(const long *counts, const double *values)
{
    long sum = 0;
    for (int i = SIZE; i--;)
        sum += (counts[i] + (long)values[i]) * (i % 7);
    return sum;
}

static void disturb(long *counts, double **values, long *sum, int step, int file)
{
    int number = omp_get_thread_num(), last = omp_get_num_threads() - 1;
    if (step == 11 && number == 0)
        *sum += sum_backwards(counts, *values);
    if (step == 23 && number == last)
        *sum += sum_backwards(counts, *values);
    if (step == 35) {
#pragma omp master
        *sum += pwrite(file, *values, SIZE * sizeof(double), 0) + pread(file, counts + SIZE / 2, 50000, 100000);
#pragma omp barrier
        for (int i = 0; i < SIZE && number == 0; i++)
            counts[i] = counts[i] >> 40 & 0xffff;
    }
    for (int i = 0; step == 47 && i < SIZE; i += 3001) {
#pragma omp atomic
        counts[i] += number;
    }
    if ((step == 59 && number == 0) || (step == 71 && number == last))
        *values = realloc(*values, (size_t)step * SIZE * sizeof(double));
    if ((step == 83 && number == 0) || (step == 95 && number == last)) {
        free(*values);
        *values = calloc(SIZE, sizeof(double));
    }
    if (step == 107) {
#pragma omp for schedule(dynamic, 700)
        for (int i = 0; i < SIZE; i++)
            (*values)[i] += (double)(counts[SIZE - 1 - i] % 5);
    }
#pragma omp barrier
}

static void run(long *counts, int file)
{
    double *values = calloc(SIZE, sizeof(double));
    long sum = 0;
#pragma omp parallel // spreads
    for (int step = 0; step < STEPS; step++) {
        advance(counts, values, step);
        if (step % 12 == 11)
            disturb(counts, &values, &sum, step, file);
    }
    printf("%ld %ld %zd\n", sum, sum_backwards(counts, values), pwrite(file, values, SIZE * sizeof(double), 0));
    free(values);
}

int main(void)
{
    long on_stack[SIZE] = {0};
    int file = open("scratch", O_RDWR | O_CREAT | O_TRUNC, 0600);
    run(table, file);
    run(on_stack, file);
}

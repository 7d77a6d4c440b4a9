// One region, in which each thread keeps to its own rows.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 512, STEPS = 100 };

static double grid[N][N];

int main(void)
{
    double (*next)[N] = calloc(N, sizeof *next);
#pragma omp parallel
    {
        int number = omp_get_thread_num(), threads = omp_get_num_threads();
        int first = 1 + (N - 2) * number / threads, end = 1 + (N - 2) * (number + 1) / threads;
        for (int step = 0; step < STEPS; step++) {
            for (int i = first; i < end; i++)
                for (int j = 1; j < N - 1; j++)
                    next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4 + i % 9;
#pragma omp barrier
            for (int i = first; i < end; i++)
                for (int j = 1; j < N - 1; j++)
                    grid[i][j] = next[i][j];
#pragma omp barrier
#pragma omp master
            printf("%d %.17g\n", step, grid[N / 3][N / 2]);
        }
    }
    double sum = 0;
    for (int i = 0; i < N * N; i++)
        sum = sum / 2 + grid[i / N][i % N] + (double)(long)sum / 4;
    printf("%.17g %.17g\n", sum, grid[N - 40][77]);
    free(next);
}

// Planned nests and regions on pages take turns on the same arrays.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18 };

static void smooth(long *to, const long *from, int size)
{
    for (int i = 1; i < size - 1; i++)
        to[i] = (from[i - 1] + from[i] + 2 * from[i + 1]) % 1013;
}

int main(void)
{
    long *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), sum = 0;
    for (int step = 0; step < 4; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            a[i] += i % (step + 7);
        smooth(b, a, N);
#pragma omp parallel // spreads
        {
            int part = N / omp_get_num_threads(), first = N - part * (omp_get_thread_num() + 1);
            smooth(a + first, b + first, part);
        }
    }
    for (int i = 0; i < N; i++)
        sum += a[i] * (1 + i % 5);
    printf("%ld\n", sum);
}

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 16 };

static long table[N];

int main(void)
{
    long *heap = calloc(N, sizeof *heap), stack[N];
    for (int i = 0; i < N; i++)
        stack[i] = rand();
#pragma omp parallel
    for (long i = omp_get_thread_num(); i < N; i += omp_get_num_threads()) {
        long value = stack[i];
        table[i] = value;
        heap[i] = value + 1;
    }
    return heap[N - 1] != table[N - 1] + 1;
}

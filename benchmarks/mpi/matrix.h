/* The sparse matrix of cg.c and its rival: a 5-point stencil on n by n cells, in compressed rows. */
#pragma once
#include <stdlib.h>

typedef struct {
    int *starts, *columns;
    double *values;
} Matrix;

/* The rows from `first` on, with columns counted from `origin`. */
static inline Matrix assemble(int n, int first, int count, int origin)
{
    Matrix a = {malloc(sizeof(int) * (count + 1)), malloc(sizeof(int) * 5 * count), malloc(sizeof(double) * 5 * count)};
    int used = 0;
    for (int i = 0; i < count; i++) {
        int cell = first + i,
            neighbours[] = {cell - n, cell % n ? cell - 1 : -1, cell, (cell + 1) % n ? cell + 1 : -1, cell + n};
        a.starts[i] = used;
        for (int k = 0; k < 5; k++)
            if (neighbours[k] >= 0 && neighbours[k] < n * n) {
                a.columns[used] = neighbours[k] - origin;
                a.values[used++] = k == 2 ? 4.001 : -1;
            }
    }
    a.starts[count] = used;
    return a;
}

static inline void free_matrix(Matrix a)
{
    free(a.starts);
    free(a.columns);
    free(a.values);
}

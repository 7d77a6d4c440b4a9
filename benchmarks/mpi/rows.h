/* What the rivals in MPI share: a block of rows for each rank, with a shadow row on either side. */
#pragma once
#include "../gpu/kernels/measure.h"

#include <mpi.h>

typedef struct {
    int rank, above, below; /* MPI_PROC_NULL at an edge */
    int first, count, width;
} Rows;

static inline Rows own_rows(int rows, int width)
{
    int rank, size;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int first = (int)((long)rows * rank / size), end = (int)((long)rows * (rank + 1) / size);
    return (Rows){rank, rank ? rank - 1 : MPI_PROC_NULL, rank + 1 < size ? rank + 1 : MPI_PROC_NULL, first, end - first,
                  width};
}

/* Own rows are 1 to `count`. */
static inline double *new_rows(Rows rows)
{
    return calloc((size_t)(rows.count + 2) * rows.width, sizeof(double));
}

static inline double *row(Rows rows, double *array, int number)
{
    return array + (long)number * rows.width;
}

static inline void begin_renewal(Rows rows, double *array, MPI_Request requests[4])
{
    MPI_Irecv(array, rows.width, MPI_DOUBLE, rows.above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(row(rows, array, rows.count + 1), rows.width, MPI_DOUBLE, rows.below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(row(rows, array, 1), rows.width, MPI_DOUBLE, rows.above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(row(rows, array, rows.count), rows.width, MPI_DOUBLE, rows.below, 0, MPI_COMM_WORLD, &requests[3]);
}

static inline double sum_of_all(double own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

/* Fills the rows of an n by n grid without its first and last, and their shadows. */
static inline void fill_grid(Rows rows, double *array)
{
    for (int k = 0; k < (rows.count + 2) * rows.width; k++)
        array[k] = noise(rows.first * rows.width + k);
}

/* Adds up the rows from `begin` to `end`, of which row 0 is the whole array's `origin`. */
static inline int finish(Rows rows, double *array, int begin, int end, int origin, double seconds_per_step)
{
    double checksum = 0;
    for (int k = begin * rows.width; k < end * rows.width; k++)
        checksum += share(origin * rows.width + k, array[k]);
    checksum = sum_of_all(checksum);
    if (!rows.rank)
        report(seconds_per_step, checksum);
    return MPI_Finalize();
}

static inline int finish_grid(Rows rows, double *array, double seconds_per_step)
{
    return finish(rows, array, rows.above != MPI_PROC_NULL, rows.count + 1 + (rows.below == MPI_PROC_NULL), rows.first,
                  seconds_per_step);
}

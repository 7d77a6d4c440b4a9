/* The rival of stencil2d.c. The shadows travel while the inner rows are computed. */
#include "rows.h"

static void relax(int n, double *restrict v, const double *restrict u, int begin, int end)
{
    for (long i = begin; i < end; i++)
        for (int j = 1; j < n - 1; j++)
            v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    Rows rows = own_rows(n - 2, n);
    double *u = new_rows(rows), *v = new_rows(rows);
    fill_grid(rows, u);
    fill_grid(rows, v);
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int step = 0; step < (round ? steps : WARM_UP_STEPS); step++) {
            MPI_Request requests[4];
            begin_renewal(rows, u, requests);
            relax(n, v, u, 2, rows.count);
            MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
            relax(n, v, u, 1, 2);
            relax(n, v, u, rows.count, rows.count + 1);
            double *old = u;
            u = v;
            v = old;
        }
        clocks[round] = clock_after(sum_of_all(u[n]));
    }
    int status = finish_grid(rows, u, (clocks[1] - clocks[0]) / steps);
    free(u);
    free(v);
    return status;
}

/* The rival of sor.c: a pipeline over strips of columns. */
#include "rows.h"

enum { STAGES = 16 };

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    Rows rows = own_rows(n - 2, n);
    double *u = new_rows(rows);
    fill_grid(rows, u);
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int step = 0; step < (round ? steps : WARM_UP_STEPS); step++) {
            double residual = 0;
            MPI_Sendrecv(row(rows, u, 1), n, MPI_DOUBLE, rows.above, 1, row(rows, u, rows.count + 1), n, MPI_DOUBLE,
                         rows.below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            for (int stage = 0; stage < STAGES; stage++) {
                int begin = 1 + (n - 2) * stage / STAGES, end = 1 + (n - 2) * (stage + 1) / STAGES;
                MPI_Recv(u + begin, end - begin, MPI_DOUBLE, rows.above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                for (long i = 1; i <= rows.count; i++)
                    for (int j = begin; j < end; j++) {
                        double change = 0.4 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                               u[i * n + j + 1] - 4 * u[i * n + j]);
                        u[i * n + j] += change;
                        residual += change * change;
                    }
                MPI_Send(row(rows, u, rows.count) + begin, end - begin, MPI_DOUBLE, rows.below, 0, MPI_COMM_WORLD);
            }
            if (sum_of_all(residual) < 1e-30)
                break;
        }
        clocks[round] = clock_after(0);
    }
    int status = finish_grid(rows, u, (clocks[1] - clocks[0]) / steps);
    free(u);
    return status;
}

/* The rival of cg.c. It knows that the matrix reaches one row of cells beyond a rank's own. */
#include "matrix.h"
#include "rows.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    Rows rows = own_rows(n, n);
    int count = rows.count * n, first = rows.first * n;
    Matrix a = assemble(n, first, count, first - n);
    double *x = new_rows(rows), *r = new_rows(rows), *p = new_rows(rows), *q = new_rows(rows), norm = 0;
    for (int i = 0; i < count; i++) {
        p[n + i] = r[i] = noise(first + i);
        norm += r[i] * r[i];
    }
    norm = sum_of_all(norm);
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int step = 0; step < (round ? steps : WARM_UP_STEPS); step++) {
            MPI_Request requests[4];
            begin_renewal(rows, p, requests);
            MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
            double curvature = 0, next = 0;
            for (int i = 0; i < count; i++) {
                double sum = 0;
                for (int k = a.starts[i]; k < a.starts[i + 1]; k++)
                    sum += a.values[k] * p[a.columns[k]];
                q[i] = sum;
                curvature += sum * p[n + i];
            }
            double alpha = norm / sum_of_all(curvature);
            for (int i = 0; i < count; i++) {
                x[i] += alpha * p[n + i];
                r[i] -= alpha * q[i];
                next += r[i] * r[i];
            }
            next = sum_of_all(next);
            for (int i = 0; i < count; i++)
                p[n + i] = r[i] + next / norm * p[n + i];
            norm = next;
        }
        clocks[round] = clock_after(norm);
    }
    int status = finish(rows, x, 0, rows.count, rows.first, (clocks[1] - clocks[0]) / steps);
    free_matrix(a);
    free(x);
    free(r);
    free(p);
    free(q);
    return status;
}

/* Steps of the conjugate gradient method, for n by n unknowns. */
#include "../gpu/kernels/measure.h"
#include "matrix.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    int count = n * n;
    Matrix a = assemble(n, 0, count, 0);
    double *x = malloc(sizeof(double) * count), *r = malloc(sizeof(double) * count), norm = 0;
    double *p = malloc(sizeof(double) * count), *q = malloc(sizeof(double) * count);
    for (int i = 0; i < count; i++) {
        x[i] = 0;
        p[i] = r[i] = noise(i);
        norm += r[i] * r[i];
    }
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int step = 0; step < (round ? steps : WARM_UP_STEPS); step++) {
            double curvature = 0, next = 0;
            for (int i = 0; i < count; i++) {
                double sum = 0;
                for (int k = a.starts[i]; k < a.starts[i + 1]; k++)
                    sum += a.values[k] * p[a.columns[k]];
                q[i] = sum;
                curvature += sum * p[i];
            }
            double alpha = norm / curvature;
            for (int i = 0; i < count; i++) {
                x[i] += alpha * p[i];
                r[i] -= alpha * q[i];
                next += r[i] * r[i];
            }

            for (int i = 0; i < count; i++)
                p[i] = r[i] + next / norm * p[i];
            norm = next;
        }
        clocks[round] = clock_after(norm);
    }
    double checksum = 0;
    for (int k = 0; k < n * n; k++)
        checksum += share(k, x[k]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free_matrix(a);
    free(x);
    free(r);
    free(p);
    free(q);
}

/* Jacobi sweeps of a 7-point stencil over n by n by n doubles. */
#include "measure.h"

#define AT(i, j, k) (((i) * n + (j)) * n + (k))

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    double *u = malloc(sizeof(double) * n * n * n), *v = malloc(sizeof(double) * n * n * n);
    for (int i = 0; i < n * n * n; i++)
        u[i] = v[i] = noise(i);

    double clocks[2];
    for (int round = 0; round < 2; round++) {
        int count = round ? steps : WARM_UP_STEPS;
        for (int step = 0; step < count; step++) {
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++)
                    for (int k = 1; k < n - 1; k++)
                        v[AT(i, j, k)] =
                            0.4 * u[AT(i, j, k)] + 0.1 * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] + u[AT(i, j - 1, k)] +
                                                          u[AT(i, j + 1, k)] + u[AT(i, j, k - 1)] + u[AT(i, j, k + 1)]);
            double *old = u;
            u = v;
            v = old;
        }
        clocks[round] = clock_after(u[AT(n / 2, n / 2, n / 2)]);
    }

    double checksum = 0;
    for (int i = 0; i < n * n * n; i++)
        checksum += share(i, u[i]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free(u);
    free(v);
}

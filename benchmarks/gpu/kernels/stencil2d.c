/* Jacobi sweeps of a 5-point stencil over n by n doubles. */
#include "measure.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    double *u = malloc(sizeof(double) * n * n), *v = malloc(sizeof(double) * n * n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            u[i * n + j] = v[i * n + j] = noise(i * n + j);

    double clocks[2];
    for (int round = 0; round < 2; round++) {
        int count = round ? steps : WARM_UP_STEPS;
        for (int step = 0; step < count; step++) {
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++)
                    v[i * n + j] =
                        0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
            double *old = u;
            u = v;
            v = old;
        }
        clocks[round] = clock_after(u[n / 2 * n + n / 2]);
    }

    double checksum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            checksum += share(i * n + j, u[i * n + j]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free(u);
    free(v);
}

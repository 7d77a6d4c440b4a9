/* Successive over-relaxation on n by n doubles, with a residual after each sweep. */
#include "../gpu/kernels/measure.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    double *u = malloc(sizeof(double) * n * n), residual = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            u[i * n + j] = noise(i * n + j);
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int step = 0; step < (round ? steps : WARM_UP_STEPS); step++) {
            residual = 0;
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++) {
                    double change = 0.4 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                           u[i * n + j + 1] - 4 * u[i * n + j]);
                    u[i * n + j] += change;
                    residual += change * change;
                }
            if (residual < 1e-30)
                break;
        }
        clocks[round] = clock_after(residual);
    }
    double checksum = 0;
    for (int k = 0; k < n * n; k++)
        checksum += share(k, u[k]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free(u);
}

/* Steps of n bodies under softened gravity, by direct summation in doubles. */
#include "measure.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    size_t bytes = sizeof(double) * n;
    double *x = malloc(bytes), *y = malloc(bytes), *z = malloc(bytes), *mass = malloc(bytes);
    double *vx = malloc(bytes), *vy = malloc(bytes), *vz = malloc(bytes);
    const double dt = 0.01, softening = 0.01;
    for (int i = 0; i < n; i++) {
        x[i] = noise(i);
        y[i] = noise(n + i);
        z[i] = noise(2 * n + i);
        mass[i] = (1 + noise(3 * n + i)) / n;
        vx[i] = vy[i] = vz[i] = 0;
    }

    double clocks[2];
    for (int round = 0; round < 2; round++) {
        int count = round ? steps : WARM_UP_STEPS;
        for (int step = 0; step < count; step++) {
            for (int i = 0; i < n; i++) {
                double ax = 0, ay = 0, az = 0;
                for (int j = 0; j < n; j++) {
                    double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                    double squared = softening + dx * dx + dy * dy + dz * dz;
                    double pull = mass[j] / (squared * sqrt(squared));
                    ax += pull * dx;
                    ay += pull * dy;
                    az += pull * dz;
                }
                vx[i] += dt * ax;
                vy[i] += dt * ay;
                vz[i] += dt * az;
            }
            for (int i = 0; i < n; i++) {
                x[i] += dt * vx[i];
                y[i] += dt * vy[i];
                z[i] += dt * vz[i];
            }
        }
        clocks[round] = clock_after(x[n / 2]);
    }

    double checksum = 0;
    for (int i = 0; i < n; i++)
        checksum += share(i, vx[i]) + share(n + i, vy[i]) + share(2 * n + i, vz[i]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free(x), free(y), free(z), free(mass), free(vx), free(vy), free(vz);
}

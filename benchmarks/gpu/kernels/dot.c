/* Dot products of n doubles, each of which the host uses. */
#include "measure.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    double *x = malloc(sizeof(double) * n), *y = malloc(sizeof(double) * n);
    for (int i = 0; i < n; i++) {
        x[i] = noise(i);
        y[i] = noise(n + i);
    }

    double clocks[2], result = 0;
    for (int round = 0; round < 2; round++) {
        int count = round ? steps : WARM_UP_STEPS;
        for (int step = 0; step < count; step++) {
            double sum = 0;
            for (int i = 0; i < n; i++)
                sum += x[i] * y[i];
            result = hypot(result, sum);
        }
        clocks[round] = clock_after(result);
    }

    report((clocks[1] - clocks[0]) / steps, result);
    free(x);
    free(y);
}

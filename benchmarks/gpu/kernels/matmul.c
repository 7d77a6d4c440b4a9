/* Products of n by n matrices of REAL, which is float or double. The factors swap, so that steps differ. */
#include "measure.h"

#ifndef REAL
#define REAL double
#endif

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    size_t bytes = sizeof(REAL) * n * n;
    REAL *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i * n + j] = noise(i * n + j);
            b[i * n + j] = noise((n + i) * n + j);
        }

    double clocks[2];
    for (int round = 0; round < 2; round++) {
        int count = round ? steps : WARM_UP_STEPS;
        for (int step = 0; step < count; step++) {
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) {
                    c[i * n + j] = 0;
                    for (int k = 0; k < n; k++)
                        c[i * n + j] += a[i * n + k] * b[k * n + j];
                }
            REAL *first = a;
            a = b;
            b = first;
        }
        clocks[round] = clock_after(c[n / 2 * n + n / 2]);
    }

    double checksum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            checksum += share(i * n + j, c[i * n + j]);
    report((clocks[1] - clocks[0]) / steps, checksum);
    free(a);
    free(b);
    free(c);
}

/* Heat spreads through a plate from a few hot spots. The tutorial makes this program parallel.
 * Usage: heat [SIDE [STEPS]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void diffuse(int n, const double *from, double *to)
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            int here = i * n + j;
            to[here] = 0.2 * (from[here] + from[here - 1] + from[here + 1] + from[here - n] + from[here + n]);
        }
}

static double hottest(int n, const double *plate)
{
    double most = 0;
    for (int k = 0; k < n * n; k++)
        most = fmax(most, plate[k]);
    return most;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2000, steps = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 300;
    double *plate = calloc((size_t)n * n, sizeof *plate), *next = calloc((size_t)n * n, sizeof *next);
    for (int spot = 0; spot < 50; spot++)
        plate[(1 + lrand48() % (n - 2)) * n + 1 + lrand48() % (n - 2)] = 1000;
    for (int step = 1; step <= steps; step++) {
        diffuse(n, plate, next);
        double *spare = plate;
        plate = next;
        next = spare;
        if (step % 100 == 0)
            printf("step %d: at most %.6f degrees\n", step, hottest(n, plate));
    }
    free(plate);
    free(next);
    return EXIT_SUCCESS;
}

/* Heat in a cube, on allocated arrays that a function takes. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 120, STEPS = 300 };

static void diffuse(int n, const double (*old)[n][n], double (*new)[n][n])
{
    for (int k = 1; k < n - 1; k++)
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++)
                new[k][j][i] = 0.4 * old[k][j][i] + 0.1 * (old[k][j][i - 1] + old[k][j][i + 1] + old[k][j - 1][i] +
                                                           old[k][j + 1][i] + old[k - 1][j][i] + old[k + 1][j][i]);
}

int main(int argc, char **argv)
{
    (void)argv;
    int n = SIZE + argc - 1;
    double (*u)[n][n] = malloc(n * sizeof *u), (*v)[n][n] = malloc(n * sizeof *v);
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                u[k][j][i] = v[k][j][i] = (i * j + k) % 23;
    for (int step = 0; step < STEPS; step++) {
        diffuse(n, u, v);
        diffuse(n, v, u);
    }
    printf("%.9e\n", u[n / 2][n / 3][n / 4]);
    free(u);
    free(v);
}

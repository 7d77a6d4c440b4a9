/* Buffers that the remainder of a late step chooses, and remainders that only look as if they differed. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 48, FIRST_STEP = 1000 };
static double grid[3][SIDE][SIDE];

__attribute__((noinline)) void by_mask(unsigned t, int n)
{
    for (int i = 1; i < n - 1; i++) // hot
        for (int j = 0; j < n; j++)
            grid[~t & 1][i][j] = 0.5 * (grid[t & 1][i - 1][j] + grid[t & 1][i + 1][j]);
}

__attribute__((noinline)) void around_torus(unsigned t, unsigned n)
{
    for (unsigned i = 0; i < n; i++) // hot
        for (unsigned j = 0; j < n; j++)
            grid[(t + 1) % 2][i][j] = 0.3 * grid[t % 2][(i + n - 1) % n][j] + 0.6 * grid[t % 2][(i + 1) % n][j];
}

__attribute__((noinline)) void of_three(int steps, int n, double *u)
{
    for (int t = FIRST_STEP; t < FIRST_STEP + steps; t++) {
        printf("%.12g\n", u[n + 2]);
        for (int i = 1; i < n - 1; i++) // hot
            for (int j = 0; j < n; j++)
                u[((t + 2) % 3 * n + i) * n + j] = u[((t + 1) % 3 * n + i + 1) * n + j] - u[(t % 3 * n + i - 1) * n + j];
    }
}

__attribute__((noinline)) void same_after_all(unsigned t, int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[(t + 2) & 1][i][j] += 0.25 * grid[t & 1][i - 1][j];
}

__attribute__((noinline)) void sometimes_same(int from, int to, int n)
{
    for (int i = 1; i < n * SIDE; i++) // expect: unproven
        grid[to & 1][i / SIDE][i % SIDE] += 0.125 * grid[from & 1][(i - 1) / SIDE][(i - 1) % SIDE];
}

int main(int argc, char **argv)
{
    int n = SIDE - argc;
    double *u = malloc(sizeof *u * 3 * n * n), sum = 0;
    for (int i = 0; i < 3 * n * n; i++)
        grid[i % 3][i / 3 / n][i / 3 % n] = u[i] = i * i % 17;
    for (int t = FIRST_STEP; t < FIRST_STEP + 4; t++) {
        by_mask(t, n);
        around_torus(t + 1, n);
        same_after_all(t, n);
        sometimes_same(-t, t / 2, n);
    }
    of_three(5, n, u);
    for (int i = 0; i < 3 * n * n; i++)
        sum = sum / 2 + (i % 7) * (u[i] + grid[i % 3][i / 3 / n][i / 3 % n]) + sum / 2;
    printf("%.12g\n", sum);
    free(u);
}

/* Red-black sweeps over a flat array, whose rows start at alternating columns. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void by_remainder(int n, int colour, double *u)
{
    for (int i = 1; i < n - 1; i++) // hot
        for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
            u[i * n + j] = 0.25 * (u[i * n + j - 1] + u[i * n + j + 1] + u[(i - 1) * n + j] + u[(i + 1) * n + j]);
}

__attribute__((noinline)) void by_mask(int n, int colour, double *u)
{
    for (int i = 1; i < n - 1; i++) // hot
        for (int j = 1 + ((i + colour) & 1); j < n - 1; j += 2)
            u[i * n + j] = 0.2 * (u[i * n + j - 1] + u[i * n + j + 1] + u[(i - 1) * n + j] + u[(i + 1) * n + j]);
}

__attribute__((noinline)) void of_fixed_width(int colour, double *u)
{
    for (int i = 1; i < 59; i++) // hot
        for (int j = 1 + (i + colour) % 2; j < 59; j += 2)
            u[i * 60 + j] = 0.3 * (u[i * 60 + j - 1] + u[i * 60 + j + 1] + u[(i + 1) * 60 + j]);
}

int main(int argc, char **argv)
{
    int n = 60 + argc;
    double *u = malloc(sizeof *u * n * n);
    for (int i = 0; i < n * n; i++)
        u[i] = i * i % 17;
    for (int step = 0; step < 4; step++) {
        by_remainder(n, step % 2, u);
        by_mask(n, step % 2, u);
        of_fixed_width(step % 2, u);
        printf("%.12g %.12g\n", u[n * n / 2], u[n * n / 3 + 1]);
    }
    free(u);
}

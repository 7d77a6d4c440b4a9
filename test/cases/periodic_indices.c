/* Indices that wrap around at a length known only at run time, in what is written as well as in what is read. */
#include <stdio.h>
#include <stdlib.h>

#define AT(i, j) ((((i) + n) % n) * m + ((j) + m) % m)

__attribute__((noinline)) void diffuse(int n, int m, const double *a, double *b)
{
    for (int i = 0; i < n; i++) // hot
        for (int j = 0; j < m; j++)
            b[AT(i, j)] = 0.25 * (a[AT(i - 1, j)] + a[AT(i + 1, j)] + a[AT(i, j - 1)] + a[AT(i, j + 1)]);
}

__attribute__((noinline)) void stream(unsigned n, unsigned m, const double *a, double *b)
{
    for (unsigned i = 0; i < n; i++) // hot
        for (unsigned j = 0; j < m; j++)
            b[(i + 1) % n * m + (j + m - 1) % m] = a[i * m + j];
}

__attribute__((noinline)) void swap_halves(int n, const double *a, double *b)
{
    for (int i = 0; i < n; i++) // hot
        b[(i + n / 2) % n] = a[i];
}

__attribute__((noinline)) void once_too_often(int n, const double *a, double *b)
{
    for (int i = 0; i <= n; i++) // expect: unproven
        b[(i + 1) % n] = a[i];
}

__attribute__((noinline)) void twice_around(int n, const double *a, double *b)
{
    for (int i = 0; i < 2 * n; i++) // expect: unproven
        b[i % n] = b[i % n] / 2 + a[i];
}

__attribute__((noinline)) void below_zero(int n, const double *a, double *b)
{
    for (int i = 0; i < n; i++)
        b[n + (i - 3) % n] = a[i];
}

__attribute__((noinline)) void from_first_again(int n, double *a)
{
    for (int i = 0; i < n; i++) // expect: unproven
        a[i] = a[(i + 1) % n] / 2 + 1;
}

int main(int argc, char **argv)
{
    int n = 40 + argc, m = n + 6, size = n * m;
    double *a = malloc(size * sizeof *a), *b = malloc(size * sizeof *b), sum = 0;
    for (int i = 0; i < size; i++)
        a[i] = i * i % 19;
    diffuse(n, m, a, b);
    stream(n, m, b, a);
    swap_halves(size, a, b);
    once_too_often(size / 3, b, a);
    twice_around(size / 2, a, b);
    below_zero(size / 3, b, a);
    from_first_again(size, a);
    for (int i = 0; i < size; i++)
        sum += i % 13 * (a[i] + b[i]);
    printf("%.10g %.12g %.12g\n", sum, a[0], a[size - 1]);
    free(a);
    free(b);
}

/* Inner loops that start at a multiple of a length known only at run time: rows, blocks and butterflies. */
#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

__attribute__((noinline)) void rows(int n, int m, double *a)
{
    for (int i = 0; i < n; i++) // hot
        for (int k = i * m; k < (i + 1) * m; k++)
            a[k] = a[k] / 2 + i;
}

__attribute__((noinline)) void rows_backwards(int n, int m, double *a)
{
    for (int i = 0; i < n; i++) // hot
        for (int k = (i + 1) * m - 1; k > i * m; k--) // expect: sequential
            a[k] = a[k - 1];
}

__attribute__((noinline)) void butterflies(size_t n, size_t half, double *a)
{
    for (size_t i = 0; i < n; i += 2 * half) // hot
        for (size_t j = i; j < i + half; j++) {
            double x = a[j], y = a[j + half];
            a[j] = (x + y) / 2;
            a[j + half] = (x - y) / 2;
        }
}

__attribute__((noinline)) void blocks(int n, int side, double *a)
{
    for (int start = 0; start < n; start += side)
        for (int i = start; i < MIN(start + side, n); i++) // hot
            a[i] = a[i] / 3 + start;
}

__attribute__((noinline)) void blocked_product(int n, int side, const double *a, double *c)
{
    for (int ii = 0; ii < n; ii += side)
        for (int jj = 0; jj < n; jj += side)
            for (int i = ii; i < MIN(ii + side, n); i++) // hot
                for (int j = jj; j < MIN(jj + side, n); j++)
                    c[i * n + j] = c[i * n + j] / 2 + a[j * n + i];
}

__attribute__((noinline)) void last_takes_rest(int n, int parts, double *a)
{
    for (int part = 0; part < parts; part++) {
        int low = part * (n / parts), high = part == parts - 1 ? n : low + n / parts;
        for (int i = low; i < high; i++) // hot
            a[i] = a[i] / 2 + part;
    }
}

__attribute__((noinline)) void windows(int n, int hop, int length, double *a)
{
    for (int i = 0; i < n; i++) // expect: unproven
        for (int k = i * hop; k < i * hop + length; k++)
            a[k] = a[k] / 2 + i;
}

__attribute__((noinline)) void across_rows(int n, int m, double *a)
{
    for (int i = 1; i < n; i++) // expect: unproven
        for (int k = i * m; k < (i + 1) * m; k++)
            a[k] = a[k] / 2 + a[k - 1] / 4;
}

int main(int argc, char **argv)
{
    int n = 63 + argc, size = n * n;
    double *a = malloc(size * sizeof *a), *c = calloc(size, sizeof *c), sum = 0;
    for (int i = 0; i < size; i++)
        a[i] = i * i % 23;
    rows(n, n, a);
    rows_backwards(n, n, a);
    for (int half = 4; half < n; half *= 2)
        butterflies(size, half, a);
    blocks(size - 5, n / 3, a);
    last_takes_rest(size, n / 9, a);
    windows(n / 2, n, n + 9, a);
    across_rows(n, n, a);
    blocked_product(n, n / 7, a, c);
    for (int i = 0; i < size; i++)
        sum += i % 11 * c[i];
    printf("%.10g %.12g %.12g\n", sum, c[n + 1], c[size - 1]);
    free(a);
    free(c);
}

/* A plain matrix product, which prints a checksum and then its best seconds. With -DWITH_BLAS, the library's instead.
 * large: 2000 1
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef WITH_BLAS
#include <cblas.h>
#endif

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

static void multiply(long n, const double *a, const double *b, double *c)
{
#ifdef WITH_BLAS
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
#else
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            double sum = 0;
            for (long k = 0; k < n; k++)
                sum += a[(i * n) + k] * b[(k * n) + j];
            c[(i * n) + j] = sum;
        }
#endif
}

int main(int argc, char **argv)
{
    long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0, runs = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    double *a = n > 0 && n < 100000 && runs > 0 ? calloc((size_t)(3 * n * n), sizeof(double)) : NULL;
    if (!a) {
        fprintf(stderr, "usage: %s SIZE RUNS, for a size that fits the memory\n", argv[0]);
        return 2;
    }
    double *b = a + (n * n), *c = b + (n * n), best = 0, checksum = 0;
    for (long i = 0; i < 2 * n * n; i++)
        a[i] = (double)(i % 13) - 5;
    for (long run = 0; run < runs; run++) {
        double start = seconds();
        multiply(n, a, b, c);
        double taken = seconds() - start;
        best = !run || taken < best ? taken : best;
    }
    for (long i = 0; i < n * n; i++)
        checksum += c[i] * (double)(i % 7);
    printf("%.1f\n%.6f\n", checksum, best);
    free(a);
    return 0;
}

/* Histograms whose bins are tested only against their upper end, as in a radial distribution function. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 40 };
static long *speeds;

static void *checked(size_t size)
{
    void *memory = calloc(size, 1);
    if (!memory)
        exit(1);
    return memory;
}

static void *centred(size_t size)
{
    return (char *)checked(2 * size) + size;
}

__attribute__((noinline)) static void distances(int n, const double *x, double width, int bins, long *count)
{
    for (int i = 0; i < n; i++) // hot
        for (int j = i + 1; j < n; j++) {
            int bin = (int)(fabs(x[i] - x[j]) / width);
            if (bin < bins)
                count[bin] += 2;
        }
}

__attribute__((noinline)) static void into_global(int n, const double *x)
{
    for (int i = 0; i < n; i++) { // hot
        int bin = (int)(x[i] * x[i]);
        if (bin < BINS)
            speeds[bin]++;
    }
}

__attribute__((noinline)) static void from_wrapper(int n, const double *x, long *count)
{
    for (int i = 0; i < n; i++) { // expect: unproven
        int bin = (int)(x[i] - 9);
        if (bin < BINS)
            count[bin]++;
    }
}

__attribute__((noinline)) static void sometimes_inside(int n, const double *x, int shift, long *count)
{
    for (int i = 0; i < n; i++) { // expect: unproven
        int bin = (int)(x[i] - shift);
        if (bin < BINS / 2)
            count[bin]++;
    }
}

int main(int argc, char **argv)
{
    int n = 300 * argc;
    double *x = malloc(n * sizeof *x);
    long *count = checked(BINS * sizeof *count), *around = centred(BINS * sizeof *around);
    speeds = calloc(BINS, sizeof *speeds);
    for (int i = 0; i < n; i++)
        x[i] = i * i % 101 / 7.0;
    distances(n, x, 0.25, BINS * argc, count);
    into_global(n, x);
    from_wrapper(n, x, around);
    sometimes_inside(n, x, 0, count);
    sometimes_inside(n, x, 10, count + 10);
    for (int bin = 0; bin < BINS; bin++)
        printf("%ld %ld %ld\n", count[bin], speeds[bin], around[bin - 10]);
}

/* Jacobi iteration on static arrays, with the largest change. */
#include <math.h>
#include <stdio.h>

enum { N = 1000, STEPS = 1000 };

static double a[N][N], b[N][N];

int main(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            b[j][i] = (i * j + i) % 23;
    double change = 0;
    for (int step = 0; step < STEPS; step++) {
        change = 0;
        for (int j = 1; j < N - 1; j++)
            for (int i = 1; i < N - 1; i++) {
                double gap = fabs(b[j][i] - a[j][i]);
                if (gap > change)
                    change = gap;
                a[j][i] = b[j][i];
            }
        for (int j = 1; j < N - 1; j++)
            for (int i = 1; i < N - 1; i++)
                b[j][i] = 0.25 * (a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i]);
    }
    printf("%.9e %.9e\n", change, b[N / 2][N / 3]);
}

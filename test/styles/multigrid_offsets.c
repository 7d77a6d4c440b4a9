/* Recursive multigrid on tables of rows whose indices start at 1, allocated and freed on every level.
 * small: 6 3
 * large: 11 12
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double **new_matrix(long n)
{
    double **rows = malloc((n + 1) * sizeof *rows);
    rows[1] = calloc(n * n + 1, sizeof **rows);
    for (long i = 2; i <= n; i++)
        rows[i] = rows[i - 1] + n;
    return rows;
}

static void free_matrix(double **rows)
{
    free(rows[1]);
    free(rows);
}

static void smooth(double **u, double **f, int n)
{
    int i, j, colour, first, column_first = 1;
    double h2 = 1.0 / ((n - 1.0) * (n - 1.0));
    for (colour = 0; colour < 2; colour++, column_first = 3 - column_first) {
        first = column_first;
        for (i = 2; i < n; i++, first = 3 - first)
            for (j = first + 1; j < n; j += 2)
                u[i][j] = 0.25 * (u[i + 1][j] + u[i - 1][j] + u[i][j + 1] + u[i][j - 1] - h2 * f[i][j]);
    }
}

static double defect(double **r, double **u, double **f, int n)
{
    int i, j;
    double scale = (n - 1.0) * (n - 1.0), worst = 0;
    for (i = 2; i < n; i++) // hot
        for (j = 2; j < n; j++) {
            r[i][j] = f[i][j] - scale * (u[i + 1][j] + u[i - 1][j] + u[i][j + 1] + u[i][j - 1] - 4 * u[i][j]);
            if (fabs(r[i][j]) > worst)
                worst = fabs(r[i][j]);
        }
    return worst;
}

static void coarsen(double **coarse, double **fine, int nc)
{
    int ic, jc, i, j;
    for (i = 3, ic = 2; ic < nc; ic++, i += 2) // hot
        for (j = 3, jc = 2; jc < nc; jc++, j += 2)
            coarse[ic][jc] = 0.5 * fine[i][j] + 0.125 * (fine[i + 1][j] + fine[i - 1][j] + fine[i][j + 1] + fine[i][j - 1]);
}

static void add_correction(double **fine, double **coarse, int n)
{
    int i, j;
    for (i = 2; i < n; i++) // hot
        for (j = 2; j < n; j++)
            fine[i][j] += 0.25 * (coarse[(i + 1) / 2][(j + 1) / 2] + coarse[i / 2 + 1][(j + 1) / 2] +
                                  coarse[(i + 1) / 2][j / 2 + 1] + coarse[i / 2 + 1][j / 2 + 1]);
}

static double cycle(double **u, double **f, int n)
{
    smooth(u, f, n);
    if (n == 3)
        return 0;
    int nc = n / 2 + 1;
    double **r = new_matrix(n), **fc = new_matrix(nc), **uc = new_matrix(nc);
    double worst = defect(r, u, f, n);
    coarsen(fc, r, nc);
    free_matrix(r);
    cycle(uc, fc, nc);
    add_correction(u, uc, n);
    free_matrix(uc);
    free_matrix(fc);
    smooth(u, f, n);
    return worst;
}

int main(int argc, char **argv)
{
    int n = (1 << atoi(argv[1])) + 1, cycles = atoi(argv[2]);
    double **u = new_matrix(n), **f = new_matrix(n);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            f[i][j] = (i * 7 + j * 3) % 11 - 4.0;
    while (cycles--)
        printf("%.4e\n", cycle(u, f, n) + 1);
    printf("%.8e\n", u[n / 2][n / 3]);
}

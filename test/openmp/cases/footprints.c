/* Loops that are independent on the user's word, over the usual ways to hold data. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int rows, columns;
    double *cells;
} Matrix;

typedef struct {
    double x, y, force;
} Body;

static int side;
static double **table, **next_table;

static double checksum(const double *v, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += v[i] * (i % 13 + 1);
    return sum;
}

static double **new_table(int n)
{
    double **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++)
        rows[i] = calloc(n, sizeof **rows);
    return rows;
}

static void row_tables(void)
{
    int i, j;
    table = new_table(side);
    next_table = new_table(side);
#pragma omp parallel for private(j)
    for (i = 0; i < side; i++) // launched
        for (j = 0; j < side; j++)
            table[i][j] = i * j % 7;
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for private(j)
        for (i = 1; i < side - 1; i++) // launched
            for (j = 1; j < side - 1; j++)
                next_table[i][j] = table[i - 1][j] + table[i + 1][j] - table[i][j - 1];
        double **spare = table;
        table = next_table;
        next_table = spare;
    }
    for (i = 0; i < side; i += 9)
        printf("%g\n", checksum(table[i], side));
}

static void multiply(const Matrix *a, const Matrix *b, Matrix *c)
{
#pragma omp parallel for
    for (int i = 0; i < a->rows; i++) // launched
        for (int j = 0; j < b->columns; j++) {
            double sum = 0;
            for (int k = 0; k < a->columns; k++)
                sum += a->cells[i * a->columns + k] * b->cells[k * b->columns + j];
            c->cells[i * c->columns + j] = sum;
        }
}

static void blocked_transpose(int n, const double *from, double *to)
{
#pragma omp parallel for collapse(2)
    for (int x = 0; x < n; x += 8)
        for (int y = 0; y < n; y += 8)
            for (int i = x; i < x + 8 && i < n; i++)
                for (int j = y; j < y + 8 && j < n; j++)
                    to[j * n + i] = from[i * n + j];
}

static void red_black(int n, double (*grid)[n])
{
    for (int colour = 0; colour < 2; colour++)
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++) // device
            for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
                grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
}

static void shortest_paths(int n, double *d)
{
    for (int k = 0; k < n; k++)
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (d[i * n + k] + d[k * n + j] < d[i * n + j])
                    d[i * n + j] = d[i * n + k] + d[k * n + j];
}

static void matrices(int n)
{
    Matrix a = {n, n, malloc(n * n * sizeof(double))}, b = {n, n, malloc(n * n * sizeof(double))};
    Matrix c = {n, n, malloc(n * n * sizeof(double))};
#pragma omp parallel for
    for (int i = 0; i < n * n; i++) // launched
        a.cells[i] = i / n + i % n % 5;
#pragma omp parallel for
    for (int i = 0; i < n; i++) // launched
        memcpy(b.cells + i * n, a.cells + (n - 1 - i) * n, n * sizeof(double));
    multiply(&a, &b, &c);
    blocked_transpose(n, c.cells, a.cells);
    red_black(n, (void *)a.cells);
    shortest_paths(n, b.cells);
    printf("%.9e %.9e\n", checksum(a.cells, n * n), checksum(b.cells, n * n));
}

static void attract(const Body *from, const Body *to, double *force)
{
    *force += 1 / sqrt(1 + pow(from->x - to->x, 2) + pow(from->y - to->y, 2));
}

static void bodies(int n)
{
    Body *all = calloc(n, sizeof *all);
    double force, total = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) // launched
        all[i] = (Body){sin(i), cos(i * 3)};
#pragma omp parallel for private(force) reduction(+ : total) schedule(dynamic, 4)
    for (int i = 0; i < n; i++) { // launched
        force = 0;
        for (int j = 0; j < n; j++)
            if (i != j)
                attract(all + i, all + j, &force);
        total += all[i].force = force;
    }
    printf("%.9e %.9e\n", total, all[7].force);
}

static void sparse(int n)
{
    int *start = malloc((n + 1) * sizeof *start), *column = malloc(4 * n * sizeof *column), *place = malloc(n * sizeof *place);
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y), *entry = malloc(4 * n * sizeof *entry);
    int bins[8] = {0};
    start[0] = 0;
    for (int i = 0; i < n; i++) {
        start[i + 1] = start[i] + i % 4;
        x[i] = i % 5;
        place[i] = (i + 11) % n;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int e = start[i]; e < start[i + 1]; e++)
            entry[e] = column[e] = (i + e * 3) % n;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // launched
        y[i] = 0;
        for (int e = start[i]; e < start[i + 1]; e++)
            y[i] += entry[e] * x[column[e]];
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        x[place[i]] = y[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++)
#pragma omp atomic
        bins[(int)x[i] % 8]++;
    printf("%.9e %d %d\n", checksum(x, n), bins[0], bins[5]);
}

static void escapes(int n)
{
    long total = 0;
    int primes = 0;
#pragma omp parallel for reduction(+ : total) schedule(dynamic)
    for (int i = 0; i < n; i++) { // launched
        double x = 0;
        int steps = 0;
        while (steps < 50 && x * x < 4)
            x = x * x + i * 0.01, steps++;
        total += steps;
    }
#pragma omp parallel for reduction(+ : primes)
    for (int i = 2; i < n * 10; i++) { // launched
        int d;
        for (d = 2; d < i; d++)
            if (i % d == 0)
                break;
        if (d < i)
            continue;
        primes++;
    }
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) { // launched
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < n; j++)
            sum += i ^ j;
        assert(n > 0);
        total += (long)sum;
    }
    printf("%ld %d\n", total, primes);
}

int main(int argc, char **argv)
{
    side = 36 + argc;
    row_tables();
    matrices(side);
    bodies(side * 2);
    sparse(side * 5);
    escapes(side);
}

/* Writes to neighbours by tables of directions, as lattice Boltzmann methods stream. */
#include <stdio.h>
#include <stdlib.h>

enum { Q = 9, NX = 37, NY = 40 };
static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static int never_written[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static int changing[2] = {-1, 1};
static double planes[Q][NY][NX];

__attribute__((noinline)) void around_torus(int nx, int ny, const double *f, double *g)
{
    for (int y = 0; y < ny; y++) // hot
        for (int x = 0; x < nx; x++)
            for (int k = 0; k < Q; k++)
                g[((y + cy[k] + ny) % ny * nx + (x + cx[k] + nx) % nx) * Q + k] = f[(y * nx + x) * Q + k];
}

__attribute__((noinline)) void into_planes(const double *f)
{
    for (int y = 0; y < NY; y++) // hot
        for (int x = 0; x < NX; x++)
            for (int k = 1; k <= 8; k++) {
                int to_x = x + cx[k], to_y = y + cy[k];
                if (to_x >= 0 && to_x < NX && to_y >= 0 && to_y < NY)
                    planes[k][to_y][to_x] = f[(y * NX + x) * Q + k];
            }
}

__attribute__((noinline)) double by_plain_tables(int nx, int ny, const double *f, double *g)
{
    int shift[4] = {1, -1, 0, 0}, k = 0;
    double mass = 0;
    for (int y = 1; y < ny - 1; y++) // hot
        for (int x = 1; x < nx - 1; x++)
            for (k = 0; k < 4; k++) {
                mass += f[(y * nx + x) * Q + k];
                g[((y + never_written[k][1]) * nx + x + shift[k]) * Q + k] = f[(y * nx + x) * Q + k] / 2;
            }
    return mass + k;
}

__attribute__((noinline)) void colliding(int nx, int ny, const double *f, double *g)
{
    for (int y = 1; y < ny - 1; y++) // expect: unproven
        for (int x = 1; x < nx - 1; x++)
            for (int k = 0; k < Q; k++)
                g[(y + cy[k]) * nx + x + cx[k]] = f[(y * nx + x) * Q + k];
}

__attribute__((noinline)) void by_changing_tables(int n, const double *f, double *g)
{
    int local[2] = {-1, 1};
    local[0] = n % 2 + 1;
    for (int i = 2; i < n - 2; i++)
        for (int k = 0; k < 2; k++)
            g[2 * (i + changing[k]) + k] = f[i];
    for (int i = 2; i < n - 2; i++)
        for (int k = 0; k < 2; k++)
            g[2 * (i + local[k]) + k] += f[i];
}

typedef struct {
    int steps[2];
} Steps;

__attribute__((noinline)) int by_table_filled_within(int n, const double *f, double *g)
{
    static const Steps first = {{-1, 3}};
    Steps own;
    for (int i = 1; i < n; i++) { // expect: sequential
        if (i == 1)
            own = first;
        for (int k = 0; k < 2; k++)
            g[2 * (i + own.steps[k]) + k] = f[i];
    }
    return own.steps[n % 2];
}

/* The copies must hand on what one direction leaves to the next, and to the code after the loop. */
__attribute__((noinline)) int handing_on(int n, const double *f, double *g)
{
    int to = 0;
    for (int i = 1; i < n; i++) { // hot
        double first = f[i], second = 1;
        for (int k = 0; k < 4; k++) {
            to = i + cx[k];
            if (f[to] > 20)
                continue;
            double old = first;
            g[5 * to + k] = first;
            first = second;
            second = old;
        }
        g[5 * i + 4] = first - 2 * second;
    }
    return to;
}

int main(int argc, char **argv)
{
    int nx = NX + argc - 1, size = nx * NY * Q;
    double *f = malloc(size * sizeof *f), *g = malloc(size * sizeof *g), sum = 0;
    for (int i = 0; i < size; i++)
        f[i] = i * i % 29;
    around_torus(nx, NY, f, g);
    into_planes(g);
    printf("%.10g\n", by_plain_tables(nx, NY, g, f));
    colliding(nx, NY, f, g);
    changing[0] = 2 * argc;
    by_changing_tables(size / 4, g, f);
    printf("%d\n", by_table_filled_within(size / 4, f, g));
    printf("%d\n", handing_on(size / 6, g, f));
    for (int i = 0; i < size; i++)
        sum += i % 13 * (f[i] + g[i] + planes[i % Q][i / Q / NX][i / Q % NX]);
    printf("%.12g\n", sum);
    free(f);
    free(g);
}

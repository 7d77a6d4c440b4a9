/* Finite elements in C99 complex numbers: gathers, local matrices, scatter-adds and long double sums.
 * small: 12 4
 * large: 600 60
 */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

struct mesh {
    unsigned nodes, elements;
    float (*xy)[2];
    unsigned corners[][3];
};

static void element_matrix(const struct mesh *mesh, unsigned e, double complex k2, double complex local[3][3])
{
    double b[3], c[3];
    for (int i = 0; i < 3; i++) {
        const float *p = mesh->xy[mesh->corners[e][(i + 1) % 3]], *q = mesh->xy[mesh->corners[e][(i + 2) % 3]];
        b[i] = p[1] - q[1];
        c[i] = q[0] - p[0];
    }
    double area = (b[0] * c[1] - b[1] * c[0]) / 2;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            local[i][j] = (b[i] * b[j] + c[i] * c[j]) / (4 * area) - k2 * area * (1 + (i == j)) / 12;
}

int main(int argc, char **argv)
{
    unsigned n = atoi(argv[1]), sweeps = atoi(argv[2]), e = 0;
    struct mesh *mesh = malloc(sizeof *mesh + 2 * n * n * sizeof mesh->corners[0]);
    mesh->nodes = (n + 1) * (n + 1);
    mesh->xy = malloc(mesh->nodes * sizeof *mesh->xy);
    for (unsigned v = 0; v < mesh->nodes; v++)
        mesh->xy[v][0] = v % (n + 1) + v % 7 * 0.02f, mesh->xy[v][1] = v / (n + 1);
    for (unsigned y = 0; y < n; y++)
        for (unsigned x = 0; x < n; x++) {
            unsigned v = y * (n + 1) + x, *low = mesh->corners[e++], *high = mesh->corners[e++];
            low[0] = high[0] = v, low[1] = v + 1, low[2] = high[1] = v + n + 2, high[2] = v + n + 1;
        }
    mesh->elements = e;

    double complex *u = calloc(mesh->nodes, sizeof *u), *r = malloc(mesh->nodes * sizeof *r);
    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        for (unsigned v = 0; v < mesh->nodes; v++) // hot
            r[v] = cexp(I * 0.3 * mesh->xy[v][0]);
        for (e = 0; e < mesh->elements; e++) {
            double complex local[3][3];
            element_matrix(mesh, e, -0.5 + 0.2 * I, local);
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++)
                    r[mesh->corners[e][i]] -= local[i][j] * u[mesh->corners[e][j]];
        }
        long double norm = 0;
        double complex overlap = 0;
        for (unsigned v = 0; v < mesh->nodes; v++) {
            u[v] += r[v] / (5.0 - 0.2 * I);
            norm += cabs(r[v]);
            overlap += conj(u[v]) * r[v];
        }
        if (sweep < 4)
            printf("%.8Le %.8e %.8e\n", norm, creal(overlap), cimag(overlap));
    }
}

// The older DVM(...), with its groups and asynchronous copies.
// RUN: %everywhere %s
#include <heddle/dvm.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define N 20

DVM(DISTRIBUTE [BLOCK]; TEMPLATE [N + 2]) void *line;
DVM(ALIGN [k] WITH line[k + 1]; SHADOW [2:2]) double edge[N];
DVM(DISTRIBUTE [BLOCK][]) double u[N][N];
DVM(ALIGN [i][j] WITH u[i][j]) double v[N][N];
DVM(DISTRIBUTE [][BLOCK]) double turned[N][N];

static double total(DVM(*DISTRIBUTE [*][]) double a[N][N], DVM(*ALIGN) double *border)
{
    int i, j;
    double sum = 0;
    DVM(PARALLEL [i][j] ON a[i][j]; REDUCTION SUM(sum); REMOTE_ACCESS border[])
    DO(i, N - 1, 0, -1)
    DO(j, 0, N - 1, 2)
        sum += a[i][j] * (i + 1) + border[j];
    return sum;
}

int main(void)
{
    int i, j, step, at = 0;
    double change, peak = 0;
    DVM(SHADOW_GROUP) void *borders;
    DVM(REDUCTION_GROUP) void *norms;
    DVM(REMOTE_GROUP) void *far;
    DVM(COPY_FLAG) void *copied;
    DVM(DISTRIBUTE) double (*heap)[N];
    heap = malloc(N * N * sizeof(double));
    DVM(REDISTRIBUTE heap[BLOCK][] NEW);

    DVM(PARALLEL [i][j] ON u[i][j]; SHADOW_COMPUTE)
    FOR(i, N)
    FOR(j, N)
        heap[i][j] = u[i][j] = v[i][j] = (i * 7 + j * j) % 23;
    DVM(CREATE_SHADOW_GROUP borders: u CORNER);
    DVM(INTERVAL 7)
    for (step = 0; step < 3; step++) {
        change = 0;
        DVM(PARALLEL [i][j] ON u[i][j]; SHADOW_START borders; REDUCTION norms: MAX(change))
        DO(i, 1, N - 2, 1)
        DO(j, 1, N - 2, 1) {
            change = MAX(change, fabs(v[i][j] - u[i][j]));
            u[i][j] = v[i][j];
        }
        DVM(REDUCTION_START norms);
        DVM(PARALLEL [i][j] ON v[i][j]; SHADOW_WAIT borders)
        DO(i, 1, N - 2, 1)
        DO(j, 1, N - 2, 1)
            v[i][j] = (u[i - 1][j - 1] + u[i + 1][j] + u[i][j + 1]) / 3;
        DVM(REDUCTION_WAIT norms);
        printf("%e\n", change);
    }
    DVM(SHADOW_START borders);
    DVM(COPY_START &copied)
    FOR(i, N)
    FOR(j, N)
        turned[i][j] = v[i][j];
    DVM(SHADOW_WAIT borders);
    DVM(COPY_WAIT &copied);
    DVM(PARALLEL [i][j] ON heap[i][j]; ACROSS heap[1:0][1:0]; SHADOW_RENEW u[1:1][0:0])
    DO(i, 1, N - 1, 1)
    DO(j, 1, N - 1, 1)
        heap[i][j] = (heap[i - 1][j] + heap[i][j - 1] + u[i - 1][j]) / 3;
    DVM(PREFETCH far);
    DVM(PARALLEL [i] ON edge[i]; REMOTE_ACCESS far: heap[N - 1][]; REDUCTION MAXLOC(peak, at))
    FOR(i, N) {
        edge[i] = heap[N - 1][i];
        if (edge[i] > peak) {
            peak = edge[i];
            at = i;
        }
    }
    DVM(RESET far);
    DVM(BARRIER);
    DVM(REMOTE_ACCESS edge[3])
    printf("%e %e %d %.9e\n", edge[3], peak, at, total(turned, edge));
    free(heap);
}

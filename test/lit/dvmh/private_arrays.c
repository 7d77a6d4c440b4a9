// A private array is the iteration's own, however it is reached.
// RUN: %everywhere %s
#include <stdio.h>
#include <string.h>

enum { N = 90, M = 6 };
#pragma dvm array distribute[block][]
long cells[N][M];
long global[M];

static void fold(long *values, int low, int high)
{
    if (high - low < 2)
        return;
    fold(values, low, (low + high) / 2);
    fold(values, (low + high) / 2, high);
    values[low] = values[low] * 3 + values[(low + high) / 2];
}

static void fill_global(int i)
{
    for (int k = 0; k < M; k++)
        global[k] = cells[i][k] * k;
}

int main(void)
{
    long row[M], other[2][M], pair[2], sum = 0, *next;
    char name[16];
    int i, k;
#pragma dvm parallel([i][k] on cells[i][k])
    for (i = 0; i < N; i++)
        for (k = 0; k < M; k++)
            cells[i][k] = i * k % 11;
#pragma dvm parallel([i] on cells[i][]) private(row)
    for (i = 0; i < N; i++) { // no device // on rank 0
        memcpy(row, cells[i], sizeof row);
        fold(row, 0, M);
        cells[i][0] = row[0];
    }
#pragma dvm parallel([i] on cells[i][]) private(row, next, k)
    for (i = 0; i < N; i++) {
        for (next = row, k = 0; k < M; k++)
            if (!k || cells[i][k] > 3)
                *next++ = cells[i][k];
        cells[i][1] = next[-1] + (next - row);
    }
#pragma dvm parallel([i] on cells[i][]) private(row, other, next, k)
    for (i = 0; i < N; i++) {
        next = i % 3 ? row : other[1];
        for (k = 0; k < M; k++)
            next[k] = cells[i][k] + k;
        cells[i][2] = next[i % M];
    }
#pragma dvm parallel([i] on cells[i][]) private(name)
    for (i = 0; i < N; i++) { // no device
        memset(name, 0, sizeof name);
        memset(name, 'a', cells[i][4] % 15);
        cells[i][3] = (long)strlen(name);
    }
#pragma dvm parallel([i] on cells[i][]) private(global)
    for (i = 0; i < N; i++) {
        fill_global(i);
        cells[i][4] = global[cells[i][5] % M];
    }
#pragma dvm parallel([i] on cells[i][]) private(pair)
    for (i = 2; i < N; i += 3) {
        pair[0] = cells[i][1];
        pair[1] = cells[i][2];
        cells[i][5] = pair[i % 2];
    }
    for (i = 0; i < N * M; i++)
        sum = (sum * 31 + cells[i / M][i % M]) % 1000003;
    printf("%ld\n", sum);
}

/* An assertion is about one loop. It gives no leave to collapse, tile or reorder the loops inside. */
#include <stdio.h>

enum { N = 96, FEW = 3 };
static long a[N][N], b[N][N], c[N][N], scratch[N], sums[N];
static int order[N], length[N];

static void scratch_crosses_inner_iterations(int few, int n)
{
#pragma heddle private(scratch)
    for (int i = 0; i < few; i++) // hot
        for (int j = 0; j < n; j++) {
            if (order[j] % 5 == 0)
                scratch[length[i] - 1] = a[j][i];
            c[i][j] += scratch[length[i] - 1];
        }
}

static void products(int n)
{
#pragma heddle private(scratch)
    for (int i = 0; i < n; i++) { // hot
        for (int j = 0; j < n; j++)
            if (j < length[i])
                scratch[j] = a[j][i];
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                if (k < length[i])
                    c[i][j] += scratch[k] * b[k][j];
    }
#pragma heddle reduction(+ : sums)
    for (int i = 0; i < n; i++) // hot
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                sums[j] = (2 * sums[j] + 2 * a[k][i] * b[k][j]) / 2;
}

static void inner_recurrences(int few, int n)
{
    long kept = 0;
#pragma heddle private(kept)
    for (int i = 0; i < few; i++) // hot
        for (int j = 0; j < n; j++) {
            if (j == 0 || b[i][j] > 4)
                kept = a[j][i];
            for (int k = 0; k < n; k++)
                c[i][j] += kept * b[k][j];
        }
#pragma heddle independent
    for (int i = 0; i < few; i++) // hot
        for (int j = 1; j < n; j++)
            for (int k = 0; k < n; k++)
                c[order[i]][order[j]] = (c[order[i]][order[j - 1]] + b[k][j]) % 1001;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++) {
        order[i] = i * 7 % N;
        length[i] = 1 + i * 3 % N;
        for (int j = 0; j < N; j++) {
            a[i][j] = i + j % 5;
            b[i][j] = (i ^ j) % 9;
        }
    }
    scratch_crosses_inner_iterations(FEW + 1 - argc, N + 1 - argc);
    products(N + 1 - argc);
    inner_recurrences(FEW + 1 - argc, N + 1 - argc);
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + c[i][j] + sums[j];
    printf("%lu\n", hash);
}

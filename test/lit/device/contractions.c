// Contractions of every kind give the host's bits, in both frames, at sizes around the edges of their tiles.
// RUN: clang -O1 -march=native %s -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -march=native -Rpass=heddle %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
// RUN: env HEDDLE_SIM_CAPABILITY=90 %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// REMARK-COUNT-4: its contraction runs in tiles of shared memory and registers
// CHECK-COUNT-9: 3 on the device, 0 on threads
#include <stdio.h>

enum { N = 140 };
static double a[N][N], b[N][N], c[N][N], d[N][N];
static float e[N][N], f[N][N];
static int g[3][N][N], h[N][N];

static void contract(int rows, int columns, int steps)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            double sum = 1;
            for (int k = 0; k < steps; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] += sum;
        }
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < steps; k++)
            for (int j = 0; j <= i; j++)
                d[i][j] += a[j][k] * b[i][k] + b[j][k] * a[i][k];
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            for (int k = i; k < steps; k++)
                f[i][j] += e[k][i] * e[j][k];
    for (int batch = 0; batch < 3; batch++)
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < columns; j++)
                for (int k = 0; k < steps; k++)
                    g[batch][i][j] ^= (h[i][k] + batch) * h[k][j];
}

int main(void)
{
    unsigned state = 1;
    for (int i = 0; i < N * N; i++) {
        state = state * 1664525 + 1013904223;
        a[i / N][i % N] = state / 3e9;
        b[i / N][i % N] = state % 1000 / 7.0;
        e[i / N][i % N] = state % 77 / 9.0f;
        h[i / N][i % N] = state % 100;
    }
    contract(5, 3, 1);
    contract(64, 128, 16);
    contract(131, 67, 21);
    unsigned long hash = 0;
    for (int i = 0; i < N * N; i++)
        hash = hash * 31 + __builtin_bit_cast(long, c[i / N][i % N]) + 3 * __builtin_bit_cast(long, d[i / N][i % N]) +
               __builtin_bit_cast(int, f[i / N][i % N]) + g[i % 3][i / N][i % N];
    printf("%lu\n", hash);
}

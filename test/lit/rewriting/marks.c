// Marks are ignored by the compiler, and carried out and removed by `heddle rewrite`.
// RUN: %scratch && grep -v '^ *//' %s > marks.c
// RUN: heddle-cc -Wall -Werror marks.c -o before && ./before > before.txt
// RUN: heddle rewrite -o copy marks.c && FileCheck %s --implicit-check-not=pragma < copy/marks.c
// RUN: heddle-cc copy/marks.c -o after && ./after | diff before.txt -
#include <stdio.h>

typedef struct {
    int size;
} Grid;

static int a[8][8], b[8];

static int twice(int value)
{
    return 2 * value;
}

// CHECK: static void sweep(int grid_size)
static void sweep(const Grid *grid)
{
#pragma spf transform replace(grid) nostrict
    int n = grid->size;
    // CHECK: for (int j = 7; j >= 0; j--)
    // CHECK-NEXT: for (int i = 1; i < n; i++)
#pragma heddle rewrite interchange(i, j) /* then */ \
    reverse
    for (int i = 1; i < n; i++)
        for (int j = 0; j < 8; j++)
            a[i][j] += a[i - 1][j] + j;
    // CHECK: for (int k = 0; k < n; k++)
    // CHECK-NEXT: b[k] = 2 * a[k][1];
    int k = 0;
#pragma heddle rewrite while-to-for
    while (k < n) {
#pragma spf transform inline
        b[k] = twice(a[k][1]);
        k++;
    }
}

int main(void)
{
    Grid grid = {8};
    sweep(&grid);
    printf("%d %d\n", a[7][7], b[7]);
}

// One refusal keeps the whole file, and points into its text as it is.
// RUN: sed 's/interchange(i, j)/reverse/' marks.c > refused.c && cp refused.c kept.c
// RUN: %exits 1 heddle rewrite --in-place refused.c | FileCheck %s --check-prefix=REFUSED && cmp refused.c kept.c
// REFUSED: refused.c:20:5: error: 'reverse' is refused: the flow dependence on `a` would be turned round

// RUN: sed 's/while-to-for/unroll/' marks.c > unknown.c
// RUN: %exits 1 heddle rewrite --diff unknown.c | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown.c:24:1: error: there is no rewrite 'unroll'; there are

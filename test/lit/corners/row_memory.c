// A local array lives as long as a row of a pipeline.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: {{^0$}}
#include <stdio.h>
unsigned a[200][2000];

__attribute__((noinline)) void f(int n, int m)
{
    for (int i = 1; i < n; i++) {
        unsigned ring[4];
        for (int j = 0; j < m; j++) {
            ring[j & 3] = a[i - 1][j];
            a[i][j] += ring[j & 3] + (j >= 3 ? ring[(j - 3) & 3] : 0);
        }
    }
}

int main(void)
{
    for (int j = 0; j < 2000; j++)
        a[0][j] = j * j + 1;
    f(200, 2000);
    unsigned h = 0;
    for (int j = 0; j < 2000; j++)
        h = h * 31 + a[199][j];
    printf("%u\n", h);
}

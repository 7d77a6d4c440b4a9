// A sum along the rows of a pipeline has the same bits alone as on threads.
// RUN: heddle-cc %s -o %t && env OMP_NUM_THREADS=1 %t > %t.alone && %threaded %t > %t.team
// RUN: head -1 %t.team | diff - %t.alone && grep threads: %t.team
#include <stdio.h>
#include <string.h>
float a[1000][4000], y[1000];

__attribute__((noinline)) void f(int n, int m)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++) {
            a[i][j] = a[i - 1][j] * 0.999f + 0.37f;
            y[i] += a[i][j];
        }
}

int main(void)
{
    for (int j = 0; j < 4000; j++)
        a[0][j] = j * 0.731f;
    f(1000, 4000);
    unsigned h = 0;
    for (int i = 0; i < 1000; i++) {
        unsigned u;
        memcpy(&u, &y[i], 4);
        h = h * 31 + u;
    }
    printf("%x\n", h);
}

// One half of an array is scratch, and the next call reads it.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 3632
#include <stdio.h>
static int w[2][4];
int out[900];

__attribute__((noinline)) void f(int n, int now, int before)
{
    for (int i = 0; i < n; i++)
        if (i % 7 == 1) {
            for (int j = 0; j < 4; j++)
                w[now][j] = i + j;
            int s = 0;
            for (int j = 0; j < 4; j++)
                s += w[now][j] + w[1 - now][j];
            out[i] = s;
        }
}

int main(void)
{
    f(900, 0, 1);
    f(900, 1, 0);
    printf("%d\n", out[8]);
}

// Scratch is read by code that a guard excluded from an earlier launch.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: previous 1002
// CHECK: threads:
#include <stdio.h>
static int tmp[8];
int out[1000];

__attribute__((noinline)) void f(int n, int verbose)
{
    for (int i = 0; i < n; i++) {
        if (verbose)
            printf("previous %d\n", tmp[3]);
        for (int j = 0; j < 8; j++)
            tmp[j] = i + j;
        int s = 0;
        for (int j = 0; j < 8; j++)
            s += tmp[j] * tmp[7 - j];
        out[i] = s;
    }
}

int main(void)
{
    f(1000, 0);
    f(1, 1);
}

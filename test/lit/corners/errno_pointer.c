// `errno` is read through a pointer.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 990
#include <errno.h>
#include <math.h>
#include <stdio.h>
double a[1000], b[1000];
int c[1000];
int main(void)
{
    for (int i = 0; i < 1000; i++)
        a[i] = i == 10 ? -1 : 1;
    int *e = &errno;
    *e = 0;
    for (int i = 0; i < 1000; i++) {
        b[i] = log(a[i]);
        c[i] = *e;
    }

    int s = 0;
    for (int i = 0; i < 1000; i++)
        s += c[i] != 0;
    printf("%d\n", s);
}

// Workers round as the launching thread does.
// RUN: heddle-cc -fheddle-verify -static %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 2000000
// CHECK: threads:
#include <fenv.h>
#include <math.h>
#include <stdio.h>
double a[2000000], b[2000000];

__attribute__((noinline)) void f(void)
{
    for (int i = 0; i < 2000000; i++)
        b[i] = rint(a[i]);
}

int main(void)
{
    for (int i = 0; i < 2000000; i++)
        a[i] = 0.25;
    fesetround(FE_UPWARD);
    f();
    int s = 0;
    for (int i = 0; i < 2000000; i++)
        s += b[i] == 1;
    printf("%d\n", s);
}

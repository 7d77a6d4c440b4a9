// A maximum starts from the least value of a type of any width.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: -10
// CHECK: threads:
#include <stdio.h>
typedef _BitInt(256) T;
T a[1000];

__attribute__((noinline)) T f(int n)
{
    T m = -5000;
    for (int i = 0; i < n; i++)
        if (a[i] > m)
            m = a[i];
    return m;
}

int main(void)
{
    for (int i = 0; i < 1000; i++)
        a[i] = -10 - i;
    printf("%d\n", (int)f(1000));
}

// One region anywhere leaves the rest of the program sequential, other files too.
// RUN: %scratch
// RUN: heddle-cc -c %s && heddle-cc -c -DOTHER %s -o other.o && heddle-cc -fheddle-verify regions.o other.o
// RUN: %threaded ./a.out | sort | FileCheck %s --implicit-check-not=threads:
// CHECK: sum 6993
#include <stdio.h>

extern int a[1000];
void called(void), not_called(void);

#ifdef OTHER
int a[1000];

void called(void)
{
    for (int i = 0; i < 1000; i++) // CHECK-DAG: threads: regions.c:[[#@LINE]]
        a[i] += i;
}

void not_called(void)
{
    for (int i = 0; i < 1000; i++)
        a[i] += i;
}
#else
int main(void)
{
    not_called();
#pragma heddle region
    {
        called();
        for (int i = 0; i < 1000; i++) // CHECK-DAG: threads: regions.c:[[#@LINE]]
            a[i] += i;
#pragma heddle sequential
        for (int i = 0; i < 1000; i++)
            a[i] += i;
    }
    for (int i = 0; i < 1000; i++)
        a[i] += i;
#pragma heddle region
    for (int i = 0; i < 1000; i++) // CHECK-DAG: threads: regions.c:[[#@LINE]]
        a[i] += i;
    for (int i = 0; i < 1000; i++)
        a[i] += i;
    printf("sum %d\n", a[999]);
}
#endif

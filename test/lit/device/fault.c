// A kernel's fault shows in a later call, and is still reported with its own loop, after what was printed before.
// RUN: %simulated %s -o %t && env HEDDLE_FORCE=1 not %t 2>&1 | FileCheck %s
// REQUIRES: x86-64
#include <stdio.h>

static int a[1000], b[1000];

int main(void)
{
    printf("begun\n");
    for (int i = 0; i < 1000; i++)
        a[i] = i - 700;
    // CHECK: begun
    // CHECK-NEXT: heddle: {{.*}}fault.c:[[@LINE+1]]: this loop has failed on the device
    for (int i = 0; i < 1000; i++)
        b[i] = 5000 / a[i];
    for (int i = 0; i < 1000; i++)
        a[i] += b[i];
    printf("%d\n", a[3]);
}

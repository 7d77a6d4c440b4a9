// A loop that stays off the device says why.
// RUN: env CUDA_HOME=%t.missing heddle analyze --json %s -- -fheddle-target=cuda | FileCheck %s
// REQUIRES: x86-64
#include <math.h>

static int steps(int n) { return n < 2 ? 0 : 1 + steps(n / 2); }

void all(double *a, long double *b, int *c, int n)
{
    for (int i = 0; i < n; i++) // CHECK: stays off the device, since `sin` needs libdevice from the CUDA Toolkit
        a[i] = sin(a[i]);
    for (int i = 0; i < n; i++) // CHECK: stays off the device, since it computes with a type that a device lacks
        b[i] *= 3;
    for (int i = 0; i < n; i++) // CHECK: stays off the device, since `steps` is recursive
        c[i] = steps(i);
    for (int i = 0; i < n; i++) // CHECK: "runs_on": "device"
        a[i] = sqrt(a[i]);
}

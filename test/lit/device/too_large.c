// A nest that has not fitted is not tried again, which would drive out the data of the others at every step.
// RUN: %simulated -fheddle-restructure=off %s -o %t
// RUN: env HEDDLE_SIM_MEMORY=1000000 %offloaded %t | FileCheck %s
#include <stdio.h>

enum { N = 20000 };
static double small[N], large[20 * N];

int main(void)
{
    for (int step = 0; step < 20; step++) {
        for (int i = 0; i < N; i++)
            small[i] = small[i] / 2 + step;
        for (int i = 0; i < 20 * N; i++)
            large[i] = large[i] / 2 + step;
    }
    printf("%g %g\n", small[7], large[9]);
}

// CHECK: 36 36
// CHECK: 20 on the device
// CHECK: 320000 bytes in, 160008 out

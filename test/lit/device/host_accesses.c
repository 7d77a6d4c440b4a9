// The host moves only what it touches, and only when it does. Without a get_actual, the output is wrong.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated %s -o %t && %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
// RUN: echo 'void __wrap_heddle_get_actual(void) {} void __wrap_heddle_announce(void) {}' | clang -c -x c - -o %t.o
// RUN: %simulated %s %t.o -Wl,--wrap=heddle_get_actual -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | not diff - %t.expected
// RUN: %simulated %s %t.o -Wl,--wrap=heddle_announce -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | not diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

static void show(const double *u, int step)
{
    printf("%d %.10g\n", step, u[step]);
}

int main(int argc, char **argv)
{
    int n = 50 * argc;
    double *u = malloc(sizeof(double) * n * n);
    for (int i = 0; i < n * n; i++)
        u[i] = i % 7;
    for (int step = 1; step <= 300; step++) {
        for (int i = 0; i < n * n; i++)
            u[i] = u[i] * 0.99 + i % 3;
        if (step % 100 == 0)
            show(u, step);
        if (step == 150)
            for (int row = 1; row < n; row++)
                u[row * n] += u[(row - 1) * n];
    }
    printf("%.10g\n", u[(n - 1) * n]);
    free(u);
}

// Three progress lines, one column and the last element come out; the column but its first element goes back.
// CHECK: 300 on the device, 0 on threads
// CHECK: 392 bytes in, 432 out

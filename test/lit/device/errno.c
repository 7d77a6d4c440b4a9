// A device leaves in errno what the last failing call would have.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated %s -lm -o %t && %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out
// CHECK: 4 on the device, 0 on threads
#include <errno.h>
#include <math.h>
#include <stdio.h>

static double x[40][50], y[40][50];

static void try(int negative, int zero)
{
    for (int i = 0; i < 2000; i++)
        x[i / 50][i % 50] = i == negative ? -1 : i == zero ? 0 : 2;
    errno = EINTR;
    for (int j = 0; j < 50; j++)
        for (int i = 0; i < 40; i++)
            y[i][j] = log(x[i][j]);
    int error = errno;
    printf("%d %g\n", error, y[1][1]);
}

int main(void)
{
    try(-1, -1);
    try(49, 1950);
    try(1950, 49);
    try(77, -1);
}

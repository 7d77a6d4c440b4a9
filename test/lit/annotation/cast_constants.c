// A pointer to constants is written through once a cast has taken `const` away, in a region or on the host.
// RUN: %scratch && heddle annotate --model=dvmh -o . %s
// RUN: grep -v '^//' cast_constants.c | FileCheck %s
#include <stdio.h>

enum { N = 100000 };
static double a[N], b[N];

static void put(const double *to, int i, double value)
{
    double *place = (double *)to;
    place[i] = value;
}

// CHECK-LABEL: void by_cast
// CHECK:       region in(from) inout(to)
static void by_cast(const double *from, const double *to)
{
    for (int i = 0; i < N; i++)
        *(double *)(to + i) = from[i] + 1;
}

// CHECK-LABEL: void by_callee
// CHECK:       region in(from) inout(to)
static void by_callee(const double *from, const double *to)
{
    for (int i = 0; i < N; i++)
        put(to, i, from[i] + 1);
}

// CHECK-LABEL: void on_host
// CHECK:       )[time] = time;
// CHECK-NEXT:  dvm actual(from)
static void on_host(const double *from, double *to)
{
    for (int time = 0; time < 9; time++) {
        ((double *)from)[time] = time;
        for (int i = 0; i < N; i++)
            to[i] = to[i] / 2 + from[i];
    }
}

// CHECK-LABEL: int main
// CHECK:       get_actual(b)
// CHECK-NEXT:  getchar
int main(void)
{
    by_cast(a, b);
    getchar();
    by_callee(b, a);
    getchar();
    on_host(a, b);
    printf("%g\n", a[7] + b[7]);
}

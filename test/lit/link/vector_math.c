// With -fheddle-math=vector, loops call libmvec, and each result is within 4 units in the last place of the true one.
// RUN: %scratch
// RUN: heddle-cc %s -lm && llvm-nm a.out | not grep _ZGV
// RUN: heddle-cc -fheddle-math=exact %s -lm && llvm-nm a.out | not grep _ZGV
// RUN: %exits 2 heddle-cc -fheddle-math=fast %s | grep "unknown value 'fast' in -fheddle-math="

// The option belongs to the compilation, and the usual -lm is all that any link needs.
// RUN: %if x86-64 %{ \
// RUN:   heddle-cc -fheddle-verify -fheddle-math=vector -c %s -o vector.o && \
// RUN:   heddle-cc vector.o -lm && %threaded ./a.out | FileCheck %s && llvm-nm a.out > symbols && \
// RUN:   FileCheck %s --check-prefix=SSE --implicit-check-not=_ZGVd < symbols && \
// RUN:   heddle-cc -static vector.o -lm && %threaded ./a.out | FileCheck %s && \
// RUN:   gcc vector.o -lm && ./a.out | grep 'all within' && \
// RUN:   heddle-cc -fheddle-math=vector -march=native %s -lm && %threaded ./a.out | FileCheck %s && \
// RUN:   heddle-cc -fheddle-math=vector -mavx2 -S %s -o - | grep _ZGVdN8vv_powf \
// RUN: %}
// CHECK: all within 4 units
// CHECK: threads: vector_math.c
// SSE-DAG: _ZGVbN2v_sin@
// SSE-DAG: _ZGVbN2v_erf@
// SSE-DAG: _ZGVbN2vv_pow@
// SSE-DAG: _ZGVbN4v_logf@
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 500 };
static double doubles[COUNT], double_results[COUNT];
static float floats[COUNT], float_results[COUNT];
static int faults;

static void compare(const char *name, long double found, long double exact, int digits)
{
    if (!(fabsl(found - exact) <= ldexpl(4, ilogbl(exact) + 1 - digits)) && faults++ < 10)
        printf("%s: %.20Lg for %.20Lg\n", name, found, exact);
}

#define TRY(name, ...)                                                      \
    for (int i = 0; i < COUNT; i++) {                                       \
        double x = doubles[i];                                              \
        double_results[i] = name(__VA_ARGS__);                              \
    }                                                                       \
    for (int i = 0; i < COUNT; i++) {                                       \
        float x = floats[i];                                                \
        float_results[i] = name##f(__VA_ARGS__);                            \
    }                                                                       \
    for (int i = 0; i < COUNT; i++) {                                       \
        long double x = doubles[i], exact = name##l(__VA_ARGS__);           \
        compare(#name, double_results[i], exact, DBL_MANT_DIG);             \
        compare(#name "f", float_results[i], exact, FLT_MANT_DIG);          \
    }

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        doubles[i] = floats[i] = (float)(i + 1) / 512;
    TRY(sin, x * 64)
    TRY(log, x)
    TRY(erf, x)
    TRY(pow, x, x * 4)
    TRY(atan2, x, 1 - x)

    // Four floats fill an SSE register, which tempts the vectorizer to pass four doubles.
    for (int i = 0; i < COUNT; i++)
        float_results[i] = (float)(cos(floats[i]) * 1.1);
    for (int i = 0; i < COUNT; i++)
        compare("mixed", float_results[i], cosl(floats[i]) * 1.1, FLT_MANT_DIG);
    if (!faults)
        puts("all within 4 units");
}

// What Heddle does not understand is left alone, with a reason.
// RUN: heddle-cc -fheddle-verify -g -c %s -o %t && heddle analyze %s | FileCheck %s
#include <setjmp.h>
#include <stdarg.h>

typedef float Quad __attribute__((vector_size(16)));

// CHECK: line [[#@LINE+4]] sequential
void into_the_middle(int n, int *a)
{
    int j = 0;
    for (int i = 0; i < n; i++) {
        if (a[i])
            goto inside;
        for (j = 0; j < n; j++)
        inside:
            a[j]++;
    }
}

// CHECK: line [[#@LINE+4]] sequential
void computed(int n, int *a)
{
    static void *const labels[] = {&&even, &&odd};
    for (int i = 0; i < n; i++) {
        goto *labels[i % 2];
    even:
        a[i] = 0;
    odd:
        a[i]++;
    }
}

// CHECK: line [[#@LINE+3]] sequential {{.*}} unsafe-call
void assembly(int n, int *a)
{
    for (int i = 0; i < n; i++)
        __asm__ volatile("" : "+r"(a[i]));
}

// CHECK: line [[#@LINE+3]] sequential
void jumps(int n, int *a, jmp_buf *back)
{
    for (int i = 0; i < n; i++)
        a[i] = setjmp(back[i]);
}

// CHECK: line [[#@LINE+3]] sequential
void variadic(int n, int *a, va_list list)
{
    for (int i = 0; i < n; i++)
        a[i] = va_arg(list, int);
}

// CHECK: line [[#@LINE+3]] sequential
void wide(__int128 n, _BitInt(200) *a)
{
    for (__int128 i = 1; i < n; i++)
        a[i] = a[i - 1] * 3;
}

// CHECK: line [[#@LINE+3]] parallel
void vectors(int n, Quad *a, _Complex double *z)
{
    for (int i = 0; i < n; i++)
        a[i] *= a[i], z[i] *= z[i];
}

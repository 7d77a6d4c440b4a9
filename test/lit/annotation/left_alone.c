// Where text allows no directive, the loop gets a reason and the file stays as it is.
// RUN: for model in openmp dvmh; do heddle annotate --model=$model --diff %s 2>&1 | FileCheck %s || exit; done
// CHECK-NOT: +++
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define CLEAR(a) do { for (int k = 0; k < 9000; k++) (a)[k] = 0; } while (0)
#define SET_AND_COUNT(x) x = 1; count++

int a[9000], count;

void macros(void)
{
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: it lies inside a macro
    EACH(i, 9000)
        a[i] = i;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: it lies inside a macro
    CLEAR(a);
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: it ends inside a macro
    for (int i = 0; i < 9000; i++)
        SET_AND_COUNT(a[i]);
}

void lines(void)
{
    // CHECK: [[#@LINE+1]]:16: note: loop left alone: it does not begin its line
    if (count) for (int i = 0; i < 9000; i++)
        a[i] += i;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: it does not end its line
    for (int i = 0; i < 9000; i++) a[i] *= 3; count = 0;
    // CHECK: [[#@LINE+2]]:5: note: loop left alone: another pragma must stay just before it
#pragma GCC unroll 2
    for (int i = 0; i < 9000; i++)
        a[i] -= 5;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a preprocessor directive within it
    for (int i = 0; i < 9000; i++) {
#ifdef _OPENMP
        count++;
#endif
        a[i] ^= i;
    }
}

#define BEGIN {
#define END }
#define PRAGMA(words) _Pragma(#words)

void disguises(int *base)
{
    // CHECK: [[#@LINE+2]]:5: note: loop left alone: another pragma must stay just before it
    PRAGMA(GCC unroll 2)
    for (int i = 0; i < 9000; i++)
        a[i] -= 5;
    if (count)
        // CHECK: [[#@LINE+2]]:9: note: loop left alone: a macro stands just before it
        PRAGMA(GCC ivdep)
        for (int i = 0; i < 9000; i++)
            a[i] -= 5;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a preprocessor directive within it
    for (int i = 1; i < 9000; i++) {
#ifndef __clang__
        a[i] += a[i - 1];
#endif
        a[i] ^= i;
    }
#define base (base + 1)
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: the macro `base` would change a word
    for (int i = 0; i < 9000; i++)
        base[i] = a[i] + 1;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: it ends inside a macro
    for (int i = 0; i < 9000; i++) BEGIN
        a[i] += i;
        a[i] *= 3;
    END
}
// CHECK: 0 loops annotated, 12 parallel but left alone

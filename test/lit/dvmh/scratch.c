// A directive does not make iterations share what each takes to be its own copy.
// RUN: clang -O2 -w %s -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -fheddle-dvmh -fheddle-verify %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %threaded %t > %t.out && grep -v threads: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=RAN --implicit-check-not=threads: < %t.out
#include <stdio.h>
#include <stdlib.h>

#define DVM(directive)
#define REVERSE(digits, i)                     \
    {                                          \
        int count = 0;                         \
        for (int rest = i; rest; rest /= 2)    \
            digits[count++] = rest % 2;        \
        while (count--)                        \
            out[i] += digits[count] << count;  \
    }

enum { N = 500 };
DVM(DISTRIBUTE [BLOCK]) long out[N];

static void fill(int *digits, int n)
{
    if (n) {
        digits[n] = n;
        fill(digits, n - 1);
    }
}
void (*volatile chosen)(int *, int) = fill;

static void declare_inside(void)
{
#pragma dvm parallel(1)
    for (int i = 0; i < N; i++) { // RAN-DAG: threads: scratch.c:[[#@LINE]]
        int plain[16];
        REVERSE(plain, i)
    }
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: {{.*}} `bypassed`
    for (int i = 0; i < N; i++) {
        if (i % 7 == 0)
            goto next;
        int bypassed[16];
        REVERSE(bypassed, i)
    next:;
    }
#pragma heddle independent
    for (int i = 0; i < N; i++) {
        if (i % 5 == 0)
            goto skip;
        int bypassed[16];
        REVERSE(bypassed, i)
    skip:;
    }
}

static void pass_literal(void (*call)(int *, int))
{
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: the loop stays sequential
    for (int i = 1; i < N; i++)
        call((int[4]){0}, i % 4);
}

// Each process of the older system has its own copy of whatever is not distributed.
static void use_replicated(DVM(*DISTRIBUTE [*]) long *cells, int *heap, int far)
{
    int local[16];
    DVM(PARALLEL [i] ON out[i]) // CHECK: :[[#@LINE]]:9: warning: {{.*}} `local`
    for (int i = 0; i < N; i++)
        REVERSE(local, i)
    DVM(PARALLEL [i] ON out[i]) // CHECK: :[[#@LINE]]:9: warning: {{.*}} `heap`
    for (int i = 0; i < N; i++)
        REVERSE(heap, i)
    DVM(PARALLEL [i] ON cells[i]; SHADOW_RENEW cells)
    for (int i = 0; i < N - 1; i++) // RAN-DAG: threads: scratch.c:[[#@LINE]]
        if (i * i % 4 == far)
            cells[i] += cells[i + 1];
}

// DVMH reads remote cells from a copy, so these have the sequential result although they overwrite them.
#pragma dvm inherit(cells)
static void read_ahead(long *cells, const int *ahead)
{
#pragma dvm parallel([i] on out[i]) remote_access(out[]) // CHECK: :[[#@LINE]]:13: warning: {{.*}} `out`
    for (int i = 0; i < N - 9; i++)
        out[i] = out[i + out[i] % 9] + 1;
#pragma dvm parallel([i] on cells[i]) remote_access(cells[N - 1]) // CHECK: :[[#@LINE]]:13: warning: {{.*}} `cells`
    for (int i = 0; i < N; i++)
        if (cells[i] > *ahead)
            cells[i] += cells[N - 1];
}

int main(int argc, char **argv)
{
    declare_inside();
    pass_literal(chosen);
    use_replicated(out, malloc(16 * sizeof(int)), argc);
    read_ahead(out, &argc);
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum = (sum * 31 + out[i]) % 1000003;
    printf("%ld\n", sum);
}

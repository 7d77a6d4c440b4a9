// A guard must not load what a short circuit skips.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: {{^0$}}
#include <stdio.h>
struct view {
    unsigned first;
};
int data[1000000];

__attribute__((noinline)) int all_positive(struct view *v, int *a, unsigned n)
{
    int ok = v != NULL;
    for (unsigned i = 0; i < n; i++)
        ok = ok && a[v->first + i] > 0;
    return ok;
}

struct view *volatile none;
int main(void)
{
    printf("%d\n", all_positive(none, data, 1000000));
}

// RUN: heddle analyze --json %s | python3 %S/Inputs/outline.py | FileCheck %s --match-full-lines
// RUN: heddle-cc -O2 -c %s -o %t.o -fheddle-report=%t.json
// RUN: python3 %S/Inputs/outline.py < %t.json | FileCheck %s --match-full-lines
#include <stdio.h>
#include <stdlib.h>

double left[100], right[100];
static double hidden[100];

// CHECK: total loops=1 parallel=1 canonical=1 perfect=1 exits=1 read_only
// CHECK-NEXT: aliases: (x)
double total(const double *x, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

// CHECK: gather loops=1 parallel=1 canonical=1 perfect=1 exits=1
// CHECK-NEXT: aliases: (from to! (left) (right)) (hidden) (index)
void gather(double *to, const double *from, const int *index)
{
    for (int i = 0; i < 100; i++)
        to[i] = from[index[i]] + left[i] + right[i] + hidden[i];
}

// CHECK: restricted loops=0 parallel=0 canonical=0 perfect=0 exits=1
// CHECK-NEXT: aliases: (from) (hidden!) (to!)
void restricted(double *restrict to, const double *restrict from)
{
    *to = hidden[1] = *from;
}

// CHECK: demand loops=0 parallel=0 canonical=0 perfect=0 exits=2 io unsafe_control_flow
// CHECK-NEXT: calls: puts exit
void demand(int condition)
{
    if (!condition) {
        puts("failed");
        exit(1);
    }
}

// CHECK: checked loops=1 parallel=0 canonical=0 perfect=1 exits=1 io unsafe_control_flow
// CHECK-NEXT: calls: demand=demand total=total
// CHECK-NEXT: aliases: (left)
void checked(int n)
{
    for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
        demand(n);
    total(left, n);
}

// CHECK: chosen loops=0 parallel=0 canonical=0 perfect=0 exits=1 read_only
// CHECK-NEXT: calls: None=half,twice
static int half(int x) { return x / 2; }
static int twice(int x) { return 2 * x; }
int chosen(int x)
{
    return (x > 9 ? half : twice)(x);
}

// CHECK: unknown loops=0 parallel=0 canonical=0 perfect=0 exits=1 unsafe_control_flow
// CHECK-NEXT: calls: None
int unknown(int (*function)(void))
{
    return function();
}

// CHECK: files=1 functions=9 loops=3 parallel=2 pipeline=0 sequential=1 launched=2 blockers={{.*}}'not-canonical': 1{{.*}}

// RUN: heddle analyze %s > %t && FileCheck %s --strict-whitespace < %t && not grep $'\e' %t
static void smooth(int n, double *a, const double *b)
{
    // CHECK: smooth in {{.*}}table.c
    // CHECK: line [[#@LINE+2]] {{.*}} parallel {{.*}} threads
    // CHECK: `a` and `b` are the same array or do not overlap
    for (int i = 0; i < n; i++)
        a[i] = b[i];
    // CHECK: line [[#@LINE+1]] {{.*}} sequential {{.*}} dependence
    for (int i = 2; i < n; i++)
        a[i] = a[i - 2] + 1;
    // CHECK: table.c:[[#@LINE-1]]:16: {{.*}} `a` that the iteration 2 before wrote
    // CHECK-NEXT: {{^}}   11 |         a[i] = a[i - 2] + 1;
    // CHECK-NEXT: {{^}}      |                ^
    // CHECK-NEXT: table.c:11:14: note: the other end
    // CHECK: fix:
}

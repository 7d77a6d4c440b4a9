// RUN: heddle-cc -c %s -o %t -Rpass=heddle -Rpass-missed=heddle 2>&1 | FileCheck %s
void prefix_sums(int n, int *a)
{
    // CHECK: remarks.c:[[#@LINE+1]]:5: remark: loop runs on threads
    for (int i = 0; i < n; i++)
        a[i] *= 2;
    // CHECK: remarks.c:[[#@LINE+1]]:5: remark: loop stays sequential: this reads an element of `a`
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
}

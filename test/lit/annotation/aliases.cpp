// A clause redirects a variable's own name, and no pointer to it, even one that the compiler folds away.
// RUN: for model in openmp dvmh; do heddle annotate --model=$model --diff %s 2>&1 | FileCheck %s || exit; done
// CHECK-NOT: +++
int a[9000];
static int scratch[8];
static int *const view = scratch;

long aliases(int n)
{
    int t = 0, *pointer = &t, u, &reference = u, v, i, *counter = &i;
    long sum = 0, *total = &sum;
    auto captured = [&]() __attribute__((always_inline)) { return v; };
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a pointer or reference to `t`
    for (int k = 0; k < n; k++) {
        t = a[k] + k;
        a[k] = *pointer + 1;
    }
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a pointer or reference to `u`
    for (int k = 0; k < n; k++) {
        u = a[k] + k;
        a[k] = reference + 1;
    }
    // CHECK: [[#@LINE+1]]:5: note: loop left alone:
    for (int k = 0; k < n; k++) {
        v = a[k] + k;
        a[k] = captured() + 1;
    }
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a pointer or reference to `sum`
    for (int k = 0; k < n; k++) {
        sum += a[k];
        *total += k;
    }
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a pointer or reference to `i`
    for (i = 0; i < n; i++)
        a[i] += *counter;
    // CHECK: [[#@LINE+1]]:5: note: loop left alone: a pointer or reference to `scratch`
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < 8; j++)
            scratch[j] = a[k] + j;
        a[k] = view[k & 7];
    }
    return sum;
}

// The guards' facts reach the vectorizer: kernels have vector code and no overlap tests of its own.
// RUN: heddle-cc -O2 -S -emit-llvm -fno-discard-value-names %s -o - | llvm-extract --rfunc=kernel -S | FileCheck %s --implicit-check-not=memcheck
// RUN: heddle-cc -O2 -S -emit-llvm -fheddle-fp=strict %s -o - | not grep reassoc

// CHECK-LABEL: @scale{{.*}}.kernel
// CHECK: fmul <2 x double>
void scale(int n, int m, double **a, double **b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = 3 * b[i][j + 1];
}

// CHECK-LABEL: @total{{.*}}.kernel
// CHECK: fadd reassoc <2 x double>
double total(int n, const double *a)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

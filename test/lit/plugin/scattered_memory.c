// Kernels load scattered elements one by one, and ask for the rows ahead of a strip of columns.
// REQUIRES: x86-64
// RUN: heddle-cc -O3 -march=icelake-server -fheddle-scope=file -S -emit-llvm %s -o %t.ll
// RUN: llvm-extract --rfunc='refine.*kernel' -S %t.ll | llc | FileCheck %s --check-prefix=REFINE --implicit-check-not=vgather
// RUN: llvm-extract --rfunc='sweep.*tile' -S %t.ll | FileCheck %s --check-prefix=SWEEP

// REFINE: vadd{{[sp]}}d
void refine(int n, double **fine, double **coarse)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            fine[i][j] += coarse[i / 2][(j + 1) / 2] + coarse[i / 2][j / 2 + 1];
}

// SWEEP: call void @llvm.prefetch
void sweep(int n, double u[n][n], double q[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            q[i][j] = u[j][i] / q[i][j - 1];
}

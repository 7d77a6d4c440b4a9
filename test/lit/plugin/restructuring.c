// Each kind of nest gets its kind of tiles, and the option turns them off.
// RUN: heddle-cc -O2 -fheddle-scope=file -fheddle-verify -Rpass=heddle -fno-caret-diagnostics -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s
// RUN: heddle analyze --json %s -- -O2 -fheddle-restructure=off > %t.json
// RUN: not grep "in tiles" %t.json

void triangular_product(int n, double **a, double **b)
{
    // CHECK: :[[@LINE+1]]:{{.*}} with a contraction on packed operands
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = i + 1; k < n; k++)
                b[i][j] += a[k][i] * b[k][j];
}

void diffuse(int n, int steps, float *u, float *v)
{
    // CHECK: :[[@LINE+1]]:{{.*}} in skewed tiles along wavefronts
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                v[i * n + j] = u[i * n + j - 1] + u[i * n + j + 1] + u[(i - 1) * n + j] + u[(i + 1) * n + j];
        float *old = u;
        u = v;
        v = old;
    }
}

void solve_columns(int n, double a[n][n], double *work)
{
    // CHECK: :[[@LINE+1]]:{{.*}} expanded into arrays, with the loop at line [[@LINE+1]] innermost
    for (int j = 0; j < n; j++) {
        work[0] = 1;
        for (int i = 1; i < n; i++)
            work[i] = a[i][j] / work[i - 1];
        for (int i = n - 2; i >= 0; i--)
            a[i][j] = a[i + 1][j] * work[i];
    }
}

void shortest_paths(int n, int d[n][n])
{
    for (int k = 0; k < n; k++)
        // CHECK: :[[@LINE+1]]:{{.*}}; otherwise {{.*}} off the diagonals
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}

void add(int n, double a[n][n], double b[n][n])
{
    // CHECK: :[[@LINE+1]]:5: remark: loop runs on threads: its iterations are shared out
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] += b[i][j];
}

void eliminate_along_rows(int n, double a[n][n], double p[n][n], double q[n][n])
{
    // CHECK: :[[@LINE+1]]:{{.*}} in tiles, with the loop at line [[@LINE+1]] innermost
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n; j++) {
            p[i][j] = -1 / (0.3 * p[i][j - 1] + 2);
            q[i][j] = (a[i - 1][j] + 3 * a[i][j] + a[i + 1][j] - 0.3 * q[i][j - 1]) / (0.3 * p[i][j - 1] + 2);
        }
}

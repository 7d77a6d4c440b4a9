// The findings show how each array is spread, and why a nest stays on rank 0.
// RUN: heddle analyze --json %s -- -fheddle-target=mpi | tr -d ' \n' | FileCheck %s
// CHECK: "runs_on":"cluster"
// CHECK-SAME: "distribution":[
// CHECK-DAG: {"name":"y","layout":"blocks"}
// CHECK-DAG: {"name":"x","layout":"replicated"}
// CHECK-DAG: {"name":"counts","layout":"copies"}
// CHECK: itstaysonrank0,sincethepartsof`y`thatitsiterationswritearenoblocks
void all(double *restrict y, const double *restrict x, const int *restrict to, int n)
{
    static int counts[8];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            y[i] += x[j];
        counts[to[i] & 7]++;
    }
    for (int i = 0; i < n; i++)
        y[to[i]] = x[i] * x[i] / 3;
}

// RUN: heddle analyze --json %s | tr -d ' \n' | FileCheck %s
void sweep(int n, double *a)
{
    // CHECK: "line":[[#@LINE+3]],{{[^}]*}}"verdict":"pipeline"{{[^}]*}}"perfect":true,"exits":1
    // CHECK-DAG: {"name":"a","kind":"flow","certain":true,"distance":{{\[\[}}1,1],[-1,-1]]}
    // CHECK-DAG: {"name":"a","kind":"anti","certain":true,"distance":{{\[\[}}2,2],[0,0]]}
    for (int i = 1; i < n - 2; i++)
        for (int j = 0; j < n - 1; j++)
            a[i * n + j] = a[(i - 1) * n + j + 1] + a[(i + 2) * n + j];
}

void scatter(int n, double *a, const int *to)
{
    // CHECK: "line":[[#@LINE+1]],{{[^}]*}}"verdict":"sequential"{{.*}}"kind":"flow","certain":false
    for (int i = 0; i < n; i++)
        a[to[i]] = a[i];
}

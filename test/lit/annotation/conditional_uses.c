// A literal C-DVMH compiler runs only the iterations that `on` names elements for, and copies before the loop.
// RUN: heddle annotate --model=dvmh --distribute --diff %s 2>&1 >%t | FileCheck %s
// RUN: grep -F 'parallel([i] on inside[i])' %t
#define N 9000
static int inside[N];
// CHECK-DAG: [[#@LINE+1]]:12: note: `beyond` is not distributed
static int beyond[N];
// CHECK-DAG: [[#@LINE+1]]:12: note: `skipped` is not distributed
static int skipped[N];
// CHECK-DAG: [[#@LINE+1]]:12: note: `stale` is not distributed
static int stale[N];

int count(int n)
{
    int sum = 0;
    for (int i = 0; i < N; i++)
        if (i < n)
            inside[i] += i;
    for (int i = 0; i < N + 10; i++) {
        sum += i;
        if (i < N)
            beyond[i] += i;
    }
    for (int i = 0; i < N; i++) {
        sum += i;
        if (i == N - 1)
            continue;
        skipped[i + 1] += i;
    }
    for (int i = 0; i < N; i++) {
        stale[i] += i;
        if (i == 70)
            sum += stale[70];
    }
    return sum;
}

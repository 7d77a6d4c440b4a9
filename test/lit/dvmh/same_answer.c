// Where a directive is plainly false or says too little, the result is still the sequential one.
// RUN: clang -O2 %s -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -fheddle-dvmh -fheddle-verify %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %threaded %t > %t.out && grep -v threads: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=RAN < %t.out
#include <stdio.h>

enum { N = 40 };
double a[N][N], best;
int i, read_next, read_by_callee, read_by_caller, read_next_time, at;

static void show(void)
{
    printf("%d\n", read_by_callee);
}

static void fill(void)
{
#pragma dvm parallel(2)
    for (i = 0; i < N; i++) // RAN-DAG: same_answer.c:[[#@LINE]]
        for (read_by_caller = 0; read_by_caller < N; read_by_caller++)
            a[i][read_by_caller] = (i * 7 + read_by_caller * 3) % 19;
}

static void count_in_globals(void)
{
    read_by_caller = -1;
    fill();
    printf("%d\n", read_by_caller);
#pragma dvm parallel(2)
    for (i = 0; i < N; i++) // RAN-DAG: same_answer.c:[[#@LINE]]
        for (read_next = 0; read_next < N - 1; read_next++)
            a[i][read_next]++;
    printf("%d %d\n", i, read_next);
#pragma dvm parallel(2)
    for (i = 0; i < N; i++) // RAN-DAG: same_answer.c:[[#@LINE]]
        for (read_by_callee = 0; read_by_callee < N - 2; read_by_callee++)
            a[i][read_by_callee]++;
    show();
    read_next_time = 0;
    for (int round = 0; round < 2; round++) {
        printf("%d\n", read_next_time);
#pragma dvm parallel(2)
        for (i = 0; i < N; i++) // RAN-DAG: same_answer.c:[[#@LINE]]
            for (read_next_time = 0; read_next_time < N - 3; read_next_time++)
                a[i][read_next_time]++;
    }
}

__attribute__((optnone)) static void hide_loops(int start)
{
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: {{.*}} optimization is turned off for its function
    for (int k = 0; k < N; k++)
        a[1][k]++;
    if (start)
        goto inside;
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: {{.*}} is entered by a jump
    for (start = 0; start < N; start++)
    inside:
        a[2][start]++;
}

int main(void)
{
    double unnamed = 0;
    short least = 99;
    count_in_globals();
    hide_loops(3);
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: the loop stays sequential despite `parallel(1)`: this reads an element of `a`
    for (int k = 1; k < N; k++)
        a[0][k] += a[0][k - 1];
#pragma dvm parallel(1) // CHECK: :[[#@LINE]]:13: warning: {{.*}} `printf` does input or output
    for (int k = 0; k < 3; k++)
        printf("%g\n", a[0][k]);
#pragma dvm parallel(2) across(a[20:0][0:20]) // CHECK: :[[#@LINE]]:13: warning: the loop stays sequential despite `parallel(2)`
    for (int k = 20; k < N; k++)
        for (int l = 0; l < 20; l++)
            a[k][l] += a[k - 20][l + 20] + a[k - 1][19 - l];
#pragma dvm parallel(1) reduction(min(least))
    for (int k = 0; k < N; k++) { // RAN-DAG: same_answer.c:[[#@LINE]]
        unnamed += a[k][k];
        if (9 - k < least)
            least = 9 - k;
    }
#pragma dvm parallel(1) reduction(maxloc(best, at))
    for (int k = 0; k < N; k++) // RAN-DAG: same_answer.c:[[#@LINE]]
        if (a[k % 5][3] > best) {
            best = a[k % 5][3];
            at = k;
        }
    printf("%g %d %g %d\n", unnamed, least, best, at);
}

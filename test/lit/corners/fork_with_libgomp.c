// The child of a fork does not wait for the workers of its parent.
// RUN: heddle-cc -fheddle-verify -static %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: child status 0
// CHECK: threads:
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
double a[1000000];

__attribute__((noinline)) void f(int k)
{
    for (int i = 0; i < 1000000; i++)
        a[i] += i * k;
}

int main(void)
{
    f(1);
    if (!fork()) {
        alarm(2);
        f(2);
        _exit(0);
    }
    int st;
    wait(&st);
    printf("child status %d\n", st);
}

// Workers take no signal that the program waits for.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: got 10 4.5
// CHECK: threads:
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
double a[1000000];
int main(void)
{
    for (int i = 0; i < 1000000; i++)
        a[i] = i * 0.5;
    sigset_t s;
    sigemptyset(&s);
    sigaddset(&s, SIGUSR1);
    sigprocmask(SIG_BLOCK, &s, 0);
    kill(getpid(), SIGUSR1);
    int got;
    sigwait(&s, &got);
    printf("got %d %g\n", got, a[9]);
}

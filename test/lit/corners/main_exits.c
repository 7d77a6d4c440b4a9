// Workers do not outlive the last thread of the program.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 4.5
// CHECK: threads:
#include <pthread.h>
#include <stdio.h>
double a[1000000];
int main(void)
{
    for (int i = 0; i < 1000000; i++)
        a[i] = i * 0.5;
    printf("%g\n", a[9]);
    pthread_exit(0);
}

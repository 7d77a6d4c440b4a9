// Workers have as much stack as the thread that launches.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 40220
// CHECK: threads:
#include <pthread.h>
#include <stdio.h>
long out[200];

__attribute__((noinline)) long deep(long n)
{
    long pad[64];
    for (int j = 0; j < 64; j++)
        pad[j] = n + j;
    return n ? pad[deep(n - 1) & 63] : 0;
}

void *work(void *p)
{
    for (int i = 0; i < 200; i++)
        out[i] = deep(40000 + i);
    return 0;
}

int main(void)
{
    pthread_attr_t a;
    pthread_t t;
    pthread_attr_init(&a);
    pthread_attr_setstacksize(&a, 256 << 20);
    pthread_create(&t, &a, work, 0);
    pthread_join(t, 0);
    printf("%ld\n", out[199]);
}

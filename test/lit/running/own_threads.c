// Launches from the user's own threads, OpenMP regions and child processes give the sequential results.
// RUN: heddle-cc -fopenmp %s -o %t && %threaded %t | FileCheck %s
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) static long triangle(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum += i ^ 1;
    return sum;
}

static void *work(void *result)
{
    for (int round = 0; round < 200; round++)
        *(volatile long *)result += triangle(1000);
    return NULL;
}

int main(void)
{
    long results[6] = {0};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &results[i]);
#pragma omp parallel for
    for (int i = 2; i < 5; i++)
        work(&results[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    work(&results[5]);
    int status;
    if (fork() == 0)
        _exit(triangle(1000) != 499500);
    wait(&status);
    for (int i = 0; i < 6; i++)
        printf("%ld\n", results[i] + status);
}
// CHECK-COUNT-6: 99900000
// CHECK: threads: own_threads.c:11

// A thread outside the team takes the same critical section.
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static long count;

static void *count_up(void *unused)
{
    for (int i = 0; i < 100; i++) {
#pragma omp critical
        {
            long before = count;
            sched_yield();
            count = before + 1;
        }
    }
    return unused;
}

int main(void)
{
    pthread_t outsider;
#pragma omp parallel // spreads
    {
#pragma omp single
        pthread_create(&outsider, NULL, count_up, NULL);
        count_up(NULL);
    }
    pthread_join(outsider, NULL);
    printf("%ld\n", count);
}

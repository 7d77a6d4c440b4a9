// Regions that must stay on rank 0, where they have as many threads as the others.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int own;
#pragma omp threadprivate(own)

static int *published[64];
static double (*volatile shape)(double) = sqrt;

typedef struct {
    int *target;
} Handle;

static void aim(Handle *handle, int *target)
{
    handle->target = target;
}

static void publish(const Handle *handle)
{
    published[omp_get_thread_num()] = handle->target;
}

int main(void)
{
    int sum = 0;
#pragma omp parallel reduction(+ : sum) // spreads
    {
        int local = omp_get_thread_num();
        Handle handle;
        aim(&handle, &local);
        sum += *handle.target;
    }
#pragma omp parallel // stays: input or output
    printf("one of %d\n", omp_get_num_threads());
#pragma omp parallel reduction(+ : sum) // stays: own variable
    {
        int local = 10 + omp_get_thread_num();
        Handle handle;
        aim(&handle, &local);
        publish(&handle);
#pragma omp barrier
        sum += *published[omp_get_num_threads() - 1];
#pragma omp barrier
    }
#pragma omp parallel reduction(+ : sum) // stays: own variable
    {
        int local = 20 + omp_get_thread_num(), *address = &local;
        for (size_t i = 0; i < sizeof address; i++)
            ((char *)&published[omp_get_thread_num()])[i] = ((char *)&address)[i];
#pragma omp barrier
        sum += *published[omp_get_num_threads() - 1];
#pragma omp barrier
    }
#pragma omp parallel // stays: tasks
#pragma omp single
    for (int i = 0; i < 5; i++) {
#pragma omp task
#pragma omp atomic
        sum += i;
    }
#pragma omp parallel for ordered // stays: ordered
    for (int i = 0; i < 9; i++) {
#pragma omp ordered
        sum = sum * 2 + i;
    }
#pragma omp parallel // stays: `rand`
#pragma omp critical
    sum += rand() % 10;
#pragma omp parallel reduction(+ : sum) // stays: through a pointer
    sum += (int)shape(100.0 * omp_get_thread_num());
#pragma omp parallel // stays: address of `cbrt`
    if (omp_get_thread_num() == 1)
        shape = cbrt;
    sum += (int)shape(1001);
#pragma omp parallel reduction(+ : sum) // stays: another parallel region
    {
#pragma omp parallel reduction(+ : sum)
        sum += omp_get_num_threads();
    }
#pragma omp parallel // stays: threadprivate `own`
    own = omp_get_thread_num() + 1;
#pragma omp parallel // stays: input or output
    if (own == omp_get_num_threads())
        printf("last has %d\n", own);
    printf("sum %d\n", sum);
}

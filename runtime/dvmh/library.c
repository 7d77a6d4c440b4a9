/* The functions of <heddle/dvmh.h>. They are weak, since programs bring their own for other compilers. */
#include "runtime/internal.h"

/* Only a program for a cluster has it. */
__attribute__((weak, visibility("hidden"))) void heddle_grid_of_ranks(int64_t axis_count, int64_t *sides);

static int rank_count(void)
{
    int64_t count = 1;
    if (heddle_grid_of_ranks)
        heddle_grid_of_ranks(1, &count);
    return (int)count;
}

__attribute__((weak)) void dvmh_barrier(void)
{
}

__attribute__((weak)) double dvmh_wtime(void)
{
    return heddle_seconds();
}

__attribute__((weak)) double dvtime_(void)
{
    return heddle_seconds();
}

__attribute__((weak)) int dvmh_get_total_num_procs(void)
{
    return rank_count();
}

__attribute__((weak)) int dvmh_get_num_proc_axes(void)
{
    return 1;
}

__attribute__((weak)) int dvmh_get_num_procs(int axis)
{
    return axis <= 1 ? rank_count() : 1;
}

/* Prints the GB/s of copies of SIZE bytes. A copy within the device counts both its reads and its writes. */
#include "rival.cuh"
#include <string.h>

static double rate(void *to, const void *from, int bytes, int steps)
{
    return 1e-9 * bytes / time_steps(1, steps, [&] { CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault)); });
}

int main(int argc, char **argv)
{
    int bytes = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    char *device = allocate<char>(bytes), *other = allocate<char>(bytes), *pageable = (char *)malloc(bytes), *pinned;
    CHECK(cudaMallocHost(&pinned, bytes));
    memset(pageable, 1, bytes);
    printf("pageable_to_device %.1f\n", rate(device, pageable, bytes, steps));
    printf("device_to_pageable %.1f\n", rate(pageable, device, bytes, steps));
    printf("device_to_pinned %.1f\n", rate(pinned, device, bytes, steps));
    printf("pinned_to_device %.1f\n", rate(device, pinned, bytes, steps));
    printf("device_to_device %.1f\n", 2 * rate(other, device, bytes, 50 * steps));
    free(pageable);
}

/* What the hand-written CUDA rivals share: checked calls, data, block reductions, tuning and timing. */
#pragma once
#include "measure.h"

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define CHECK(call) check(call, #call)

static inline void require(bool holds, const char *what, const char *why)
{
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what, why);
        exit(1);
    }
}

static inline void check(cudaError_t status, const char *call)
{
    require(status == cudaSuccess, call, cudaGetErrorString(status));
}

static inline int pieces(int total, int each)
{
    return (total + each - 1) / each;
}

template <class T> static T *allocate(size_t count)
{
    T *array;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    return array;
}

/* Waits for the device, and returns one of its elements. */
template <class T> static T fetch(const T *element)
{
    T value;
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

/* Adds every thread's value to `*total`, or with MAX raises it to the largest; those values are never negative.
 * All threads of a block of whole warps must call it, and at most once. */
template <bool MAX> __device__ void reduce_into(double *total, double value)
{
    __shared__ double of_warp[32];
    int thread = threadIdx.y * blockDim.x + threadIdx.x, warps = blockDim.x * blockDim.y / 32;
    for (int distance = 16; distance; distance /= 2) {
        double other = __shfl_down_sync(~0u, value, distance);
        value = MAX ? fmax(value, other) : value + other;
    }
    if (thread % 32 == 0)
        of_warp[thread / 32] = value;
    __syncthreads();
    if (thread)
        return;
    for (int warp = 1; warp < warps; warp++)
        value = MAX ? fmax(value, of_warp[warp]) : value + of_warp[warp];
    if (MAX)
        atomicMax((long long *)total, __double_as_longlong(value));
    else
        atomicAdd(total, value);
}

template <class T> __global__ void fill_kernel(T *array, int count, int first)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        array[i] = noise(first + i);
}

/* Sets element i to `noise(first + i)`. */
template <class T> static void fill(T *array, int count, int first)
{
    fill_kernel<<<pieces(count, 256), 256>>>(array, count, first);
}

template <class T> __global__ void checksum_kernel(const T *array, int count, double *total)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    reduce_into<false>(total, i < count ? share(i, array[i]) : 0);
}

template <class T> static double checksum(const T *array, int count)
{
    double *total = allocate<double>(1);
    CHECK(cudaMemset(total, 0, sizeof *total));
    checksum_kernel<<<pieces(count, 256), 256>>>(array, count, total);
    return fetch(total);
}

/* Seconds for each of `steps` calls of `step`, after `warm_up` calls. */
template <class Step> static double time_steps(int warm_up, int steps, Step step)
{
    double clocks[2];
    for (int round = 0; round < 2; round++) {
        for (int left = round ? steps : warm_up; left; left--)
            step();
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        clocks[round] = clock_after(0);
    }
    return (clocks[1] - clocks[0]) / steps;
}

/* Tries `step(variant)` for every variant, calls `reset`, and returns the seconds for each step of the fastest. */
template <class Reset, class Step> static double time_fastest(int variants, int steps, Reset reset, Step step)
{
    int fastest = 0;
    double least = INFINITY;
    reset();
    for (int variant = 0; variant < variants; variant++) {
        double seconds = time_steps(1, pieces(steps, 25), [&] { step(variant); });
        if (seconds < least)
            least = seconds, fastest = variant;
    }
    printf("variant %d\n", fastest);
    reset();
    return time_steps(WARM_UP_STEPS, steps, [&] { step(fastest); });
}

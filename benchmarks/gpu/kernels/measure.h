/* What a C kernel and its CUDA rival share: their data, their clock and the lines that they print. */
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__
#else
#define EVERYWHERE
#endif

/* Every program makes two rounds of steps, and only the second is timed. */
enum { WARM_UP_STEPS = 4 };

/* A number in [-0.5, 0.5) that looks random. */
static inline EVERYWHERE double noise(unsigned index)
{
    unsigned hash = (index + 1) * 2654435761u;
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    return (int)((hash ^ (hash >> 13)) >> 8) / 16777216.0 - 0.5;
}

/* An element's share of a checksum. Shares cannot cancel, and depend on the element's place. */
static inline EVERYWHERE double share(unsigned index, double value)
{
    return (1 + noise(~index)) * value * value;
}

/* The size is argument 1, and the number of timed steps is argument 2. */
static inline int argument(int argc, char **argv, int position)
{
    int value = argc == 3 ? atoi(argv[position]) : 0;
    if (value < 1) {
        fprintf(stderr, "usage: %s SIZE STEPS\n", argv[0]);
        exit(2);
    }
    return value;
}

/* Seconds on the clock once `element` is known, and so once the device has computed it. */
static inline double clock_after(double element)
{
    volatile double known = element;
    (void)known;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static inline void report(double seconds_per_step, double checksum)
{
    printf("seconds %.6e\nchecksum %.15e\n", seconds_per_step, checksum);
}

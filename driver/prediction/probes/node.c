/* Measures the node that it runs on, and prints the `node` of a machine's description. */
#include "runtime/memory/memory.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int omp_get_max_threads(void);

enum { TRIES = 5, SMALL_ARRAY = 1 << 10, SMALL_SWEEPS = 1 << 14, FRESH_BYTES = 32 << 20 };
enum { LAUNCH_TRIES = 100, LAUNCHES = 10, COMPARED_BYTES = 4 << 20 };
enum { LEAST_STREAMED_BYTES = 192 << 20, CACHES_STREAMED = 4, ASSUMED_CACHE_BYTES = 32 << 20 };

typedef struct {
    int threads;
    double *arrays;
    size_t length; /* of each of three arrays */
} Probe;

typedef void Work(void *probe, int thread);

static void *map_fresh(size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        heddle_fail("there is no memory to measure with");
    return bytes;
}

typedef struct {
    Probe *probe;
    Work *work;
    double *seconds; /* for each thread */
} Trial;

static double processor_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec * 1e-9);
}

static void time_member(void *context, int thread)
{
    const Trial *trial = context;
    double start = processor_seconds();
    trial->work(trial->probe, thread);
    trial->seconds[thread] = processor_seconds() - start;
}

/* The slowest thread's time on its processor, so that other programs do not make the machine seem smaller. */
static double best_seconds(Probe probe, int threads, Work *work)
{
    double best = INFINITY, seconds[threads];
    probe.threads = threads;
    for (int i = 0; i < TRIES; i++) {
        double longest = 0;
        memset(seconds, 0, sizeof seconds);
        heddle_run_team(threads, time_member, &(Trial){&probe, work, seconds});
        for (int thread = 0; thread < threads; thread++)
            longest = fmax(longest, seconds[thread]);
        best = fmin(best, longest);
    }
    return best;
}

static void do_nothing(void *probe, int thread)
{
    (void)probe, (void)thread;
}

/* Whatever else runs only ever adds time. */
static double launch_seconds(int threads)
{
    double best = INFINITY;
    for (int i = 0; i < LAUNCH_TRIES; i++) {
        double start = heddle_seconds();
        for (int launch = 0; launch < LAUNCHES; launch++)
            heddle_run_team(threads, do_nothing, NULL);
        best = fmin(best, (heddle_seconds() - start) / LAUNCHES);
    }
    return best;
}

/* Every thread does the same sweeps in its own cache. */
static void compute(void *probe, int thread)
{
    (void)probe;
    double rows[2][SMALL_ARRAY] = {{thread}};
    for (int sweep = 0; sweep < SMALL_SWEEPS; sweep++) {
        const double *old = rows[sweep % 2];
        for (int i = 1; i < SMALL_ARRAY - 1; i++)
            rows[1 - (sweep % 2)][i] = (0.25 * (old[i - 1] + old[i + 1])) + 1;
    }
    __asm__ volatile("" : : "r"(rows) : "memory");
}

static void stream(void *context, int thread)
{
    const Probe *probe = context;
    size_t share = probe->length / (size_t)probe->threads;
    double *restrict a = probe->arrays + (share * (size_t)thread);
    const double *b = a + probe->length, *c = b + probe->length;
    for (size_t i = 0; i < share; i++)
        a[i] = b[i] + c[i];
}

static void fill(void *context, int thread)
{
    const Probe *probe = context;
    size_t share = probe->length / (size_t)probe->threads;
    for (double *array = probe->arrays; array != probe->arrays + (3 * probe->length); array += probe->length)
        for (size_t i = 0; i < share; i++)
            array[(share * (size_t)thread) + i] = 1;
}

static void touch_fresh(void *probe, int thread)
{
    (void)probe, (void)thread;
    volatile char *bytes = map_fresh(FRESH_BYTES);
    for (size_t at = 0; at < FRESH_BYTES; at += (size_t)getpagesize())
        bytes[at] = 1;
    munmap((void *)bytes, FRESH_BYTES);
}

/* As rank 0 takes in bytes of which another rank may have changed some. */
static void compare(void *context, int thread)
{
    (void)thread;
    const Probe *probe = context;
    char *host = (char *)probe->arrays, *twin = host + COMPARED_BYTES, *now = twin + COMPARED_BYTES;
    memset(now, twin[0] + 1, COMPARED_BYTES);
    heddle_write_changes(host, twin, now, COMPARED_BYTES);
}

/* 0 where the kernel does not tell. */
static long cache_trait(int processor, const char *name)
{
    char path[128], text[32] = "";
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cache/index3/%s", processor, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    long value = fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : 0;
    fclose(file);
    return value;
}

/* Of all third-level caches. The C library would count those of a whole chip, even in a small virtual machine. */
static long cache_bytes(void)
{
    cpu_set_t seen;
    CPU_ZERO(&seen);
    long bytes = 0;
    for (int processor = 0; processor < sysconf(_SC_NPROCESSORS_CONF); processor++) {
        size_t id = (size_t)cache_trait(processor, "id");
        bytes += CPU_ISSET(id, &seen) ? 0 : cache_trait(processor, "size") << 10;
        CPU_SET(id, &seen);
    }
    return bytes ? bytes : ASSUMED_CACHE_BYTES;
}

int main(void)
{
    int cores = omp_get_max_threads();
    long cache = cache_bytes();
    size_t length = (size_t)clamp(CACHES_STREAMED * cache, LEAST_STREAMED_BYTES, INT32_MAX) / 3 / sizeof(double);
    Probe probe = {cores, map_fresh(3 * length * sizeof(double)), length};
    heddle_run_team(cores, fill, &probe);
    /* What is written is read into the cache first. */
    double streamed = 4.0 * (double)length * sizeof(double), alone = best_seconds(probe, 1, stream);
    printf("{\"cores\": %d, \"busy_slowdown\": %.3g, \"cache_bytes\": %ld, \"core_bytes_per_second\": %.3g, "
           "\"bytes_per_second\": %.3g, \"fresh_bytes_per_second\": %.3g, \"compared_bytes_per_second\": %.3g, "
           "\"launch_seconds\": %.3g}\n",
           cores, fmax(1, best_seconds(probe, cores, compute) / best_seconds(probe, 1, compute)), cache,
           streamed / alone, streamed / fmin(alone, best_seconds(probe, cores, stream)),
           FRESH_BYTES / best_seconds(probe, 1, touch_fresh), COMPARED_BYTES / best_seconds(probe, 1, compare),
           launch_seconds(cores));
    return 0;
}

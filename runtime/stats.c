#include "runtime/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STATS_SCHEMA = 1 };

int omp_get_max_threads(void);

Traffic heddle_traffic;

static _Atomic(Site *) sites;
static char *stats_path;
static pid_t stats_process;
static int stats_threads;

Site *heddle_new_site(const HeddleSourceLoop *loops, int64_t count)
{
    Site *site = calloc(1, sizeof(Site));
    if (!site)
        return NULL;
    for (int level = 0; level < count; level++) {
        site->loops[level].file = strdup(loops[level].file);
        site->loops[level].line = loops[level].line;
    }
    site->next = sites;
    while (!atomic_compare_exchange_weak(&sites, &site->next, site))
        continue;
    return site;
}

/* Two threads may each make one. Both are listed, and their counters are added up. */
Site *heddle_site_in(void **slot, const HeddleSourceLoop *loops, int64_t count)
{
    int saved_errno = errno;
    Site *site = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (!site && (site = heddle_new_site(loops, count)))
        __atomic_store_n(slot, site, __ATOMIC_RELEASE);
    errno = saved_errno;
    return site;
}

Site *heddle_site_of(HeddleNest *nest)
{
    return heddle_site_in(&nest->site, nest->loops, nest->rank);
}

static int compare_loops(const void *first, const void *second)
{
    const LoopCounters *a = *(LoopCounters *const *)first, *b = *(LoopCounters *const *)second;
    int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Lists the counters that have counted, by file and line; with NULL for `list`, only counts them. */
static size_t list_loops(Site *first, LoopCounters **list)
{
    size_t count = 0;
    for (Site *site = first; site; site = site->next)
        for (LoopCounters *loop = site->loops; loop != site->loops + HEDDLE_MAX_RANK; loop++)
            if (loop->file && (!list || loop->sequential || loop->threads || loop->device || loop->cluster)) {
                if (list)
                    list[count] = loop;
                count++;
            }
    if (list)
        qsort((void *)list, count, sizeof(LoopCounters *), compare_loops);
    return count;
}

/* The compiler has quoted the file names, so that users' programs need no JSON library, whose names could clash with
 * their own. Seconds are printed as integers with an exponent, which no locale changes. */
static void print_loops(FILE *file)
{
    Site *first = sites;
    LoopCounters **loops = (LoopCounters **)calloc(list_loops(first, NULL) + 1, sizeof(LoopCounters *));
    size_t count = loops ? list_loops(first, loops) : 0;
    for (size_t i = 0, end = 0; i < count; i = end) {
        int64_t nanoseconds = 0, sequential = 0, threads = 0, tiled = 0, device = 0, cluster = 0, overlapped = 0,
                recomputed = 0;
        for (; end < count && compare_loops((void *)&loops[i], (void *)&loops[end]) == 0; end++) {
            nanoseconds += loops[end]->nanoseconds;
            sequential += loops[end]->sequential;
            threads += loops[end]->threads;
            tiled += loops[end]->tiled;
            device += loops[end]->device;
            cluster += loops[end]->cluster;
            overlapped += loops[end]->overlapped;
            recomputed += loops[end]->recomputed;
        }
        fprintf(file,
                "%s\n  {\"file\": %s, \"line\": %" PRId64 ", \"seconds\": %" PRId64
                "e-9, \"launches\": {\"sequential\": %" PRId64 ", \"threads\": %" PRId64 ", \"device\": %" PRId64
                ", \"cluster\": %" PRId64 "}, \"tiled\": %" PRId64 ", \"overlapped\": %" PRId64
                ", \"recomputed\": %" PRId64 "}",
                i ? "," : "", loops[i]->file, loops[i]->line, nanoseconds, sequential, threads, device, cluster, tiled,
                overlapped, recomputed);
    }
    free((void *)loops);
}

__attribute__((destructor(101))) static void write_stats(void)
{
    if (!stats_path || getpid() != stats_process)
        return;
    FILE *file = fopen(stats_path, "w");
    if (file) {
        fprintf(file, "{\"schema\": %d, \"threads\": %d, \"ranks\": %d,\n \"loops\": [", STATS_SCHEMA, stats_threads,
                1 + heddle_traffic.other_ranks);
        print_loops(file);
        fputs("],\n \"intervals\": [", file);
        heddle_print_intervals(file);
        fprintf(file,
                "],\n \"bytes\": {\"to_device\": %" PRId64 ", \"from_device\": %" PRId64 ", \"between_ranks\": %" PRId64
                "},\n",
                (int64_t)heddle_traffic.to_device, (int64_t)heddle_traffic.from_device,
                (int64_t)heddle_traffic.between_ranks);
        fprintf(file, " \"peak_rss_bytes\": [%" PRId64, heddle_peak_bytes());
        for (int rank = 0; rank < heddle_traffic.other_ranks; rank++)
            fprintf(file, ", %" PRId64, heddle_traffic.other_peaks[rank]);
        fputs("]}\n", file);
    }
    if (!file || fclose(file) != 0)
        fprintf(stderr, "heddle: cannot write HEDDLE_STATS to '%s': %s\n", stats_path, strerror(errno));
}

/* The program may change its environment before it ends. */
__attribute__((constructor(104))) static void note_stats_path(void)
{
    const char *path = getenv("HEDDLE_STATS");
    if (!path || !*path)
        return;
    int saved_errno = errno;
    stats_path = heddle_absolute_path(path);
    stats_process = getpid();
    stats_threads = omp_get_max_threads();
    errno = saved_errno;
}

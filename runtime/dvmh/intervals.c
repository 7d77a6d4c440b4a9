#include "runtime/dvmh_abi.h"
#include "runtime/internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The times of one interval with one number. */
typedef struct Timing {
    struct Timing *next;
    char *file;
    int64_t line, has_number, number, count;
    double seconds, start;
    bool is_open;
} Timing;

static Timing *timings;

static bool belongs_to(const Timing *timing, const HeddleInterval *interval, int64_t number)
{
    return timing->line == interval->line && timing->number == number && strcmp(timing->file, interval->file) == 0;
}

void heddle_dvmh_begin_interval(HeddleInterval *interval, int64_t has_number, int64_t number)
{
    Timing **link = &timings;
    while (*link && !belongs_to(*link, interval, number))
        link = &(*link)->next;
    if (!*link) {
        Timing *timing = malloc(sizeof(Timing));
        char *file = strdup(interval->file);
        if (!timing || !file)
            heddle_fail("there is no memory left to time an interval");
        *timing = (Timing){NULL, file, interval->line, has_number, number};
        *link = timing;
    }
    interval->open = *link;
    (*link)->is_open = true;
    (*link)->start = heddle_seconds();
}

static void close_timing(Timing *timing)
{
    if (!timing || !timing->is_open)
        return;
    timing->is_open = false;
    timing->seconds += heddle_seconds() - timing->start;
    timing->count++;
}

void heddle_dvmh_end_interval(HeddleInterval *interval)
{
    close_timing(interval->open);
}

void heddle_dvmh_exit_interval(int64_t number)
{
    for (Timing *timing = timings; timing; timing = timing->next)
        if (timing->has_number && timing->number == number)
            close_timing(timing);
}

void heddle_print_intervals(FILE *file)
{
    for (const Timing *timing = timings; timing; timing = timing->next) {
        fprintf(file, "%s\n  {\"file\": %s, \"line\": %" PRId64 ", \"number\": ", timing == timings ? "" : ",",
                timing->file, timing->line);
        if (timing->has_number)
            fprintf(file, "%" PRId64, timing->number);
        else
            fputs("null", file);
        fprintf(file, ", \"count\": %" PRId64 ", \"seconds\": %" PRId64 "e-9}", timing->count,
                (int64_t)(timing->seconds * 1e9));
    }
}

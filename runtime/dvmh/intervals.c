#include "runtime/dvmh_abi.h"
#include "runtime/internal.h"
#include "runtime/recording.h"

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
    int index;
    Costs costs, costs_before; /* in a recording */
} Timing;

static Timing *timings;

static bool belongs_to(const Timing *timing, const HeddleInterval *interval, int64_t number)
{
    return timing->line == interval->line && timing->number == number && strcmp(timing->file, interval->file) == 0;
}

void heddle_dvmh_begin_interval(HeddleInterval *interval, int64_t has_number, int64_t number)
{
    Timing **link = &timings;
    int index = 0;
    for (; *link && !belongs_to(*link, interval, number); index++)
        link = &(*link)->next;
    if (!*link) {
        Timing *timing = malloc(sizeof(Timing));
        char *file = strdup(interval->file);
        if (!timing || !file)
            heddle_fail("there is no memory left to time an interval");
        *timing = (Timing){NULL, file, interval->line, has_number, number, .index = index};
        *link = timing;
    }
    interval->open = *link;
    (*link)->is_open = true;
    (*link)->costs_before = heddle_costs();
    (*link)->start = heddle_seconds();
}

static void close_timing(Timing *timing)
{
    if (!timing || !timing->is_open)
        return;
    timing->is_open = false;
    double seconds = heddle_seconds() - timing->start;
    timing->seconds += seconds;
    timing->count++;
    const Costs costs = heddle_costs();
    heddle_add_costs(&timing->costs, &costs, 1);
    heddle_add_costs(&timing->costs, &timing->costs_before, -1);
    heddle_note_event(EVENT_INTERVAL, timing->index, 0, timing->start, seconds);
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

static void print_timings(FILE *file, bool has_costs)
{
    for (const Timing *timing = timings; timing; timing = timing->next) {
        fprintf(file, "%s\n  {\"file\": %s, \"line\": %" PRId64 ", \"number\": ", timing == timings ? "" : ",",
                timing->file, timing->line);
        if (timing->has_number)
            fprintf(file, "%" PRId64, timing->number);
        else
            fputs("null", file);
        fprintf(file, ", \"count\": %" PRId64 ", ", timing->count);
        if (has_costs) {
            heddle_print_costs(file, &timing->costs);
        } else {
            fputs("\"seconds\": ", file);
            heddle_print_seconds(file, timing->seconds);
        }
        fputc('}', file);
    }
}

void heddle_print_intervals(FILE *file)
{
    print_timings(file, false);
}

void heddle_print_interval_costs(FILE *file)
{
    print_timings(file, true);
}

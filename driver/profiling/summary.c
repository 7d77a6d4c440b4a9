/* A profile as text: where the run's time went, and its longest loops and intervals. */
#include "driver/profiling/columns.h"
#include "driver/profiling/pages.h"
#include "driver/profiling/profiling.h"
#include "toolchain/profiles/times.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 25 };

/* What takes less of the run is left out. */
static const double least_share = 0.005, least_cost = 0.0005;

typedef struct {
    Arena *arena;
    json_object *profile;
    Costs costs;
    double seconds;
} Summary;

static bool is_shown(const Summary *summary, Cost cost)
{
    return cost <= SEQUENTIAL || summary->costs.seconds[cost] >= least_cost * summary->seconds;
}

static const char *share_text(const Summary *summary, double seconds)
{
    double share = seconds / summary->seconds;
    return share < least_cost ? "-" : arena_format(summary->arena, "%.1f%%", 100 * share);
}

static bool has_used_device(const Summary *summary)
{
    JsonList nests = list_at(summary->arena, summary->profile, "nests");
    EACH (nest, nests)
        if (text_is(nest, "way", "device"))
            return true;
    return real_at(json_object_object_get(summary->profile, "bytes"), "to_device") > 0;
}

static const char *traffic_text(const Summary *summary, Cost cost)
{
    json_object *bytes = json_object_object_get(summary->profile, "bytes");
    Arena *arena = summary->arena;
    if (cost == COMMUNICATION)
        return arena_format(arena, ": %s", bytes_text(arena, real_at(bytes, "between_ranks")));
    if (cost == TRANSFERS)
        return arena_format(arena, ": %s in, %s out", bytes_text(arena, real_at(bytes, "to_device")),
                            bytes_text(arena, real_at(bytes, "from_device")));
    return "";
}

static void print_totals(const Summary *summary)
{
    static const char *const meanings[] = {"work in parallel loops",
                                           "one thread works, and any others wait",
                                           "threads or ranks wait for the slowest",
                                           "between ranks",
                                           "to and from the device",
                                           "starting and joining parallel loops"};
    Arena *arena = summary->arena;
    double ranks = real_at(summary->profile, "ranks"), threads = real_at(summary->profile, "threads");
    printf("%s on %s%s", seconds_text(arena, summary->seconds),
           ranks > 1 ? arena_format(arena, "%s of ", counted(arena, ranks, "rank")) : "",
           counted(arena, threads, "thread"));
    if (has_used_device(summary))
        printf(" and a%s", strstr(text_at(summary->profile, "target"), "-sim")
                               ? " simulated device, whose times say nothing about a GPU"
                               : " GPU");
    else if (ranks * threads > 1)
        printf(", at an efficiency of %.0f%%",
               100 * (summary->costs.seconds[USEFUL] + (summary->costs.seconds[SEQUENTIAL] / (ranks * threads))) /
                   summary->seconds);
    puts(".\n");
    Columns columns = {arena, "lrrl"};
    for (int cost = 0; cost < COST_COUNT; cost++)
        if (is_shown(summary, cost))
            add_cells(&columns, cost_names[cost], seconds_text(arena, summary->costs.seconds[cost]),
                      share_text(summary, summary->costs.seconds[cost]),
                      arena_format(arena, "%s%s", meanings[cost], traffic_text(summary, cost)), NULL);
    print_columns(&columns);
}

/* Its columns are `headings`, each cost that the run has, and then notes. */
static Columns begin_table(const Summary *summary, const char *alignments, const char *const *headings)
{
    Columns columns = {summary->arena, alignments};
    for (; *headings; headings++)
        add_cells(&columns, *headings, NULL);
    for (int cost = 0; cost < COST_COUNT; cost++)
        if (is_shown(summary, cost)) {
            add_cells(&columns, cost_names[cost], NULL);
            columns.alignments = arena_format(summary->arena, "%sr", columns.alignments);
        }
    columns.alignments = arena_format(summary->arena, "%sl", columns.alignments);
    add_cells(&columns, "", NULL);
    return columns;
}

static void end_row(const Summary *summary, Columns *columns, json_object *entry, const char *note)
{
    for (int cost = 0; cost < COST_COUNT; cost++)
        if (is_shown(summary, cost))
            add_cells(columns, share_text(summary, costs_at(entry).seconds[cost]), NULL);
    add_cells(columns, note, NULL);
}

static const char *place_text(Arena *arena, json_object *place)
{
    return arena_format(arena, "%s:%d", basename(text_at(place, "file")), number_at(place, "line"));
}

static const char *note_on(Arena *arena, json_object *loop)
{
    const char *launches = launches_text(arena, loop);
    if (*launches && costs_at(loop).seconds[SEQUENTIAL] > real_at(loop, "seconds") / 2)
        return arena_format(arena, "%s, mostly on one thread or rank", launches);
    if (*launches || real_at(loop, "own_seconds") < real_at(loop, "seconds") / 2)
        return launches;
    return *text_at(loop, "blocked_by") ? arena_format(arena, "blocked: %s", text_at(loop, "blocked_by"))
                                        : "parallel, but not launched";
}

static void print_loops(const Summary *summary)
{
    Arena *arena = summary->arena;
    Columns columns = begin_table(summary, "llrrr", (const char *[]){"loop", "function", "time", "all", "own", NULL});
    JsonList loops = by_time(arena, list_at(arena, summary->profile, "loops"));
    int rows = 0;
    EACH (loop, loops) {
        double seconds = real_at(loop, "seconds");
        if (seconds - real_at(loop, "seconds_in_nests") < least_share * summary->seconds || rows++ >= MOST_ROWS)
            continue;
        add_cells(&columns, place_text(arena, loop), text_at(loop, "function"), seconds_text(arena, seconds),
                  share_text(summary, seconds), share_text(summary, real_at(loop, "own_seconds")), NULL);
        end_row(summary, &columns, loop, note_on(arena, loop));
    }
    if (!rows) {
        puts("\nNo loop took a noticeable part of the run.");
        return;
    }
    puts("\nIn parts of the run; `own` leaves out the loops inside a sequential loop.\n");
    print_columns(&columns);
    if (rows > MOST_ROWS)
        printf("and %d more, which 'heddle analyze --profile' shows\n", rows - MOST_ROWS);
}

static void print_intervals(const Summary *summary)
{
    Arena *arena = summary->arena;
    Columns columns =
        begin_table(summary, "lrrrr", (const char *[]){"interval", "number", "count", "time", "all", NULL});
    JsonList intervals = by_time(arena, list_at(arena, summary->profile, "intervals"));
    for (int i = 0; i < intervals.count && i < MOST_ROWS; i++) {
        json_object *interval = intervals.items[i];
        add_cells(&columns, place_text(arena, interval), text_at(interval, "number"), text_at(interval, "count"),
                  seconds_text(arena, real_at(interval, "seconds")), share_text(summary, real_at(interval, "seconds")),
                  NULL);
        end_row(summary, &columns, interval, "");
    }
    if (!intervals.count)
        return;
    putchar('\n');
    print_columns(&columns);
    if (intervals.count > MOST_ROWS)
        printf("and %d more in the profile\n", intervals.count - MOST_ROWS);
}

static void print_observations(const Summary *summary)
{
    Arena *arena = summary->arena;
    Columns columns = {arena, "ll"};
    JsonList loops = by_time(arena, list_at(arena, summary->profile, "loops"));
    EACH (loop, loops) {
        Strings lines = observation_texts(arena, loop);
        for (int i = 0; i < lines.count; i++)
            add_cells(&columns, i ? "" : place_text(arena, loop), lines.items[i], NULL);
    }
    if (!columns.cells.count)
        return;
    puts("\nDependences in the loops that are not proved parallel. This is advice: another input may show others.\n");
    print_columns(&columns);
}

void print_profile(Arena *arena, json_object *profile)
{
    const Summary summary = {arena, profile, costs_at(profile), seconds_in(costs_at(profile))};
    print_totals(&summary);
    print_loops(&summary);
    print_intervals(&summary);
    print_pages(arena, profile);
    print_observations(&summary);
}

/* What `heddle debug` prints after a run. The report of a difference comes from the tested program. */
#include "driver/debugging/debugging.h"
#include "driver/running/compare.h"
#include "toolchain/system/json_file.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

int64_t recorded_bytes(const Channel *channel)
{
    int64_t bytes = channel->label_bytes;
    for (int i = 0; i < channel->loop_count; i++)
        bytes += channel->loops[i].bytes;
    return bytes;
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

void print_coverage(const Coverage *coverage)
{
    if (!coverage->run)
        return;
    printf("Statement coverage is %.1f%%: %" PRId64 " of the %" PRId64 " assignment%s that ran.\n",
           100.0 * (double)coverage->recorded / (double)coverage->run, coverage->recorded, coverage->run,
           plural(coverage->run));
    if (coverage->recorded && *coverage->missed)
        printf("The first that were left out: %s\n", coverage->missed);
}

static void print_launches(Arena *arena, const Side *side)
{
    static const char *const ways[][2] = {{"threads", "threads"}, {"device", "the device"}, {"cluster", "the ranks"}};
    json_object *stats = json_object_from_file(side->stats);
    JsonList loops = list_at(arena, stats, "loops");
    Strings parts = {0};
    for (int i = 0; i < COUNT(ways); i++) {
        int count = 0;
        EACH (loop, loops)
            count += number_at(json_object_object_get(loop, "launches"), ways[i][0]) > 0;
        if (count)
            PUSH(arena, parts, arena_format(arena, "%d loop%s on %s", count, plural(count), ways[i][1]));
    }
    printf("The %s program ran %s.\n", side->name,
           parts.count ? strings_join(arena, &parts, ", ") : "no loop in parallel");
    json_object_put(stats);
}

static void print_extent(const Debugging *debugging)
{
    const Channel *channel = debugging->channel;
    if (!channel->values)
        puts("Nothing was compared at this level. The level 'writes' follows every assignment.");
    if (channel->rounded)
        printf("%" PRId64 " value%s within the tolerance %s; the largest relative gap is %.2g, for %s.\n",
               channel->rounded, plural(channel->rounded), channel->corrects ? "took the reference's" : "stayed apart",
               channel->worst_rounding, channel->worst_place);
    if (channel->rounded && channel->corrects)
        puts("To see whether that rounding piles up, give --no-correction.");
    if (channel->partial_runs)
        printf("In %" PRId64 " run%s, first of the loop at %s, some of what a loop writes could not be compared. The "
               "levels 'writes' and 'everything' see more.\n",
               channel->partial_runs, plural(channel->partial_runs), channel->partial_place);
    if (channel->has_met_team)
        puts("What ran in the program's OpenMP regions was not compared; '-- -fno-openmp' has it compared.");
    print_coverage(&channel->coverage[false]);
    if (follows_accesses(debugging->level) || channel->has_skipped_handlers)
        return;
    print_launches(debugging->arena, &debugging->tested);
    if (debugging->reference.stats && !debugging->reference.is_sequential)
        print_launches(debugging->arena, &debugging->reference);
}

void print_ending(Arena *arena, const Side *side, const char *place)
{
    enum { SHOWN_BYTES = 1000, SIGNALS = 128 };
    printf("The %s program ended with status %d", side->name, side->status);
    if (side->status > SIGNALS && side->status < SIGNALS + SIGRTMIN)
        printf(" (%s)", strsignal(side->status - SIGNALS));
    printf("%s%s.\n", *place ? " in " : "", place);
    Contents errors = read_file(arena, side->errors);
    size_t skipped = errors.size > SHOWN_BYTES ? errors.size - SHOWN_BYTES : 0;
    if (errors.size)
        printf("Its standard error%s:\n%s%s", skipped ? " ends" : "", errors.bytes + skipped,
               errors.bytes[errors.size - 1] == '\n' ? "" : "\n");
}

static bool agree(Arena *arena, const char *name, Contents tested, Contents reference)
{
    Comparison comparison = compare_contents(arena, tested, reference, true);
    if (comparison.match == MATCH_NONE)
        printf("Yet %s differs at line %d:\n  this run   %s\n  reference  %s\n"
               "Times always will. Otherwise the cause lies in what was not compared.\n",
               name, comparison.line, comparison.first, comparison.second);
    return comparison.match != MATCH_NONE;
}

static Contents written_as(WrittenFiles files, const char *name)
{
    EACH (file, files)
        if (strcmp(file.name, name) == 0)
            return file.contents;
    return (Contents){0};
}

/* Up to the first difference. */
static bool have_same_output(const Debugging *debugging)
{
    Arena *arena = debugging->arena;
    const Side *tested = &debugging->tested, *reference = &debugging->reference;
    /* `mpirun` has its own say on standard error. */
    if (!agree(arena, "standard output", read_file(arena, tested->output), read_file(arena, reference->output)) ||
        (tested->ranks <= 1 && reference->ranks <= 1 &&
         !agree(arena, "standard error", read_file(arena, tested->errors), read_file(arena, reference->errors))))
        return false;
    WrittenFiles files[] = {written_files(arena, &tested->sandbox), written_files(arena, &reference->sandbox)};
    for (int i = 0; i < COUNT(files); i++)
        EACH (file, files[i])
            if (!agree(arena, arena_format(arena, "the file '%s'", file.name), written_as(files[0], file.name),
                       written_as(files[1], file.name)))
                return false;
    return true;
}

int print_comparison(const Debugging *debugging, const char *trace, bool has_outputs)
{
    const Channel *channel = debugging->channel;
    const Side *tested = &debugging->tested, *reference = &debugging->reference;
    fputs(channel->report, stdout);
    if (trace && channel->is_foreign)
        fail(STATUS_FAULT, "the trace '%s' is of another program: the two have no value in common", trace);
    if (has_outputs && reference->status)
        print_ending(debugging->arena, reference, "");
    if (channel->differences && debugging->level == LEVEL_REGIONS && channel->has_reached_end)
        print_extent(debugging);
    if (channel->differences)
        return STATUS_FAULT;
    if (tested->status || !channel->has_reached_end)
        print_ending(debugging->arena, tested, channel->current_place);
    printf("No difference%s in %" PRId64 " value%s and %" PRId64 " run%s of loops, at the level '%s'.\n",
           channel->has_reached_end ? "" : " until then,", channel->values, plural(channel->values), channel->loop_runs,
           plural(channel->loop_runs), level_name(debugging->level));
    if (!channel->has_reached_end)
        return STATUS_FAULT;
    print_extent(debugging);
    return !has_outputs || (have_same_output(debugging) && tested->status == reference->status) ? STATUS_DONE
                                                                                                : STATUS_FAULT;
}

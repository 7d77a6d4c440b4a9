/* The four ways of `heddle debug`: two programs together, recording a trace, running against one, and estimating. */
#include "driver/commands.h"
#include "driver/debugging/debugging.h"
#include "toolchain/profiles/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void refuse_beside(Arena *arena, const Call *call, const char *option, const char *others, const char *reason)
{
    Strings names = split_words(arena, others);
    EACH (name, names)
        if (option_value(call, option) && option_value(call, name))
            fail(STATUS_WRONG_CALL, "'%s' does not go with '%s', which %s", name, option, reason);
}

static void check_options(Arena *arena, const Call *call)
{
    static const char of_tested[] = "--against --tested-flags --ranks --absolute --relative --no-correction --ignore";
    refuse_beside(arena, call, "--record", of_tested, "runs only the reference");
    refuse_beside(arena, call, "--estimate", of_tested, "runs only the reference");
    refuse_beside(arena, call, "--estimate", "--record", "writes no trace");
    refuse_beside(arena, call, "--against", "--level --faces --corners --loops --reference-flags --reference-ranks",
                  "compares what the trace holds");
    refuse_beside(arena, call, "--loops", "--level --faces --corners", "says that for each loop");
    refuse_beside(arena, call, "-p", "--reference-files", "has its own files");
}

/* The file that the reference's run is for. A list of loops may be estimated again in place. */
static const char *prepare_output(Debugging *debugging, const char *option, const char *list)
{
    const Call *call = debugging->call;
    const char *path = output_path(call, option, sources_of(debugging->arena, &debugging->reference.call));
    check_outputs(debugging->arena, &path, 1, (const char *[]){option_value(call, "--input"), list}, 2);
    build_side(debugging, &debugging->reference, true);
    return path;
}

static int conclude_reference(const Debugging *debugging)
{
    print_coverage(&debugging->channel->coverage[true]);
    warn_of_idle_loops(debugging->channel);
    if (debugging->reference.status)
        print_ending(debugging->arena, &debugging->reference, "");
    return debugging->reference.status ? STATUS_FAULT : STATUS_DONE;
}

static int estimate(Debugging *debugging)
{
    Arena *arena = debugging->arena;
    const char *path = prepare_output(debugging, "--estimate", NULL);
    debugging->channel->only_counts = true;
    start_side(debugging, &debugging->reference);
    finish_side(debugging, &debugging->reference);
    save_file(path, loop_list(arena, debugging->channel));
    printf("The trace would have %s before compression. Edit %s to choose loops, and give it to --loops.\n",
           bytes_text(arena, (double)recorded_bytes(debugging->channel)), path);
    return conclude_reference(debugging);
}

static int record(Debugging *debugging)
{
    Arena *arena = debugging->arena;
    const char *path = prepare_output(debugging, "--record", option_value(debugging->call, "--loops"));
    int64_t size = record_trace(debugging, path);
    printf("The trace is in %s: %s, and %s before compression.\n", path,
           size < 0 ? "streamed" : bytes_text(arena, (double)size),
           bytes_text(arena, (double)recorded_bytes(debugging->channel)));
    return conclude_reference(debugging);
}

static int compare_with_trace(Debugging *debugging, const char *path)
{
    adopt_trace(debugging, path);
    build_side(debugging, &debugging->tested, false);
    run_against_trace(debugging, path);
    return print_comparison(debugging, path, false);
}

static int compare_together(Debugging *debugging)
{
    build_side(debugging, &debugging->tested, true);
    build_side(debugging, &debugging->reference, false);
    bool has_outputs = run_together(debugging);
    if (has_outputs)
        warn_of_idle_loops(debugging->channel);
    return print_comparison(debugging, NULL, has_outputs);
}

static int debug_program(Arena *arena, const Call *call)
{
    check_options(arena, call);
    Debugging debugging = begin_debugging(arena, call);
    if (option_value(call, "--estimate"))
        return estimate(&debugging);
    if (option_value(call, "--record"))
        return record(&debugging);
    if (option_value(call, "--against"))
        return compare_with_trace(&debugging, option_value(call, "--against"));
    return compare_together(&debugging);
}

const Subcommand debug_command = {
    "debug",
    "[--args \"...\"] [--input FILE] [--ranks N] [--tested-flags \"...\"]\n"
    "                    [--reference-flags \"...\"] [--reference-ranks N] [--reference-files \"...\"]\n"
    "                    [--level LEVEL] [--faces WIDTH | --corners WIDTH] [--loops FILE]\n"
    "                    [--absolute X] [--relative X] [--no-correction] [--ignore NAME,...]\n"
    "                    [--estimate FILE | --record TRACE | --against TRACE] PROGRAM",
    "Names the first loop, iteration and element at which a run differs from a reference run.",
    debug_program,
    true,
    {"-p=", "--args=", "--input=", "--ranks=", "--tested-flags=", "--reference-flags=", "--reference-ranks=",
     "--reference-files=", "--level=", "--faces=", "--corners=", "--loops=", "--absolute=", "--relative=",
     "--no-correction", "--ignore=", "--estimate=", "--record=", "--against="}};

#include "driver/commands.h"
#include "driver/running/builds.h"
#include "driver/running/compare.h"
#include "driver/running/sandbox.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"
#include "toolchain/system/steps.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SEQUENTIAL, PARALLEL, MOST_RUNS = 1000 };

typedef struct {
    int status;
    double seconds;
    Contents output, errors;
    WrittenFiles files;
} Outcome;

typedef struct {
    Arena *arena;
    Strings arguments;
    const char *input;
    Builds builds;
    Match match;
} Trial;

/* Both programs run under one name and in one folder, since they may print either. */
static Outcome run_once(const Trial *trial, int way, int run, int runs)
{
    Arena *arena = trial->arena;
    const char *program = scratch_path(arena, "program");
    remove(program);
    if (link(way == PARALLEL ? trial->builds.parallel : trial->builds.sequential, program) != 0)
        fail(STATUS_FAULT, "cannot prepare '%s': %s", program, strerror(errno));
    Sandbox sandbox = make_sandbox(arena, scratch_path(arena, "folder"), trial->arguments);
    Command command = {{0}, sandbox.path, trial->input, scratch_path(arena, "output"), scratch_path(arena, "errors")};
    PUSH(arena, command.words, program);
    add_all(arena, &command.words, trial->arguments);
    show_progress("running", way == PARALLEL ? "in parallel" : "sequentially", (2 * run) + way, 2 * runs);
    double start = seconds_now();
    Outcome outcome = {.status = run_command(arena, command)};
    outcome.seconds = seconds_now() - start;
    end_progress();
    outcome.output = read_file(arena, command.output);
    outcome.errors = read_file(arena, command.errors);
    outcome.files = written_files(arena, &sandbox);
    return outcome;
}

static void compare_stream(Trial *trial, const char *name, Contents sequential, Contents parallel)
{
    Comparison comparison = compare_contents(trial->arena, sequential, parallel, !trial->builds.is_strict);
    if (comparison.match == MATCH_NONE)
        printf("%s differs at line %d:\n  sequential: %s\n  parallel:   %s\n", name, comparison.line, comparison.first,
               comparison.second);
    trial->match = comparison.match > trial->match ? comparison.match : trial->match;
}

static void compare_outcomes(Trial *trial, const Outcome *sequential, const Outcome *parallel)
{
    if (sequential->status != parallel->status) {
        printf("The exit status differs: %d sequential, %d parallel.\n", sequential->status, parallel->status);
        trial->match = MATCH_NONE;
    }
    compare_stream(trial, "Standard output", sequential->output, parallel->output);
    compare_stream(trial, "Standard error", sequential->errors, parallel->errors);
    const WrittenFiles *a = &sequential->files, *b = &parallel->files;
    for (int i = 0, k = 0; i < a->count || k < b->count;) {
        int order = i == a->count ? 1 : k == b->count ? -1 : strcmp(a->items[i].name, b->items[k].name);
        const char *name =
            arena_format(trial->arena, "The file '%s'", order <= 0 ? a->items[i].name : b->items[k].name);
        compare_stream(trial, name, order <= 0 ? a->items[i].contents : (Contents){0},
                       order >= 0 ? b->items[k].contents : (Contents){0});
        i += order <= 0;
        k += order >= 0;
    }
}

static void print_launches(Arena *arena, const char *stats_path)
{
    json_object *stats = json_object_from_file(stats_path);
    JsonList loops = list_at(arena, stats, "loops");
    int threaded = 0, offloaded = 0;
    EACH (loop, loops) {
        threaded += number_at(json_object_object_get(loop, "launches"), "threads") > 0;
        offloaded += number_at(json_object_object_get(loop, "launches"), "device") > 0;
    }
    if (offloaded)
        printf("  (%d loop%s on the device)", offloaded, offloaded == 1 ? "" : "s");
    if (threaded)
        printf("  (%d loop%s on %d thread%s)", threaded, threaded == 1 ? "" : "s", number_at(stats, "threads"),
               number_at(stats, "threads") == 1 ? "" : "s");
    else if (!offloaded)
        printf("  (no loop ran on threads; 'heddle analyze' says which could)");
    json_object_put(stats);
}

static void offer_debugging(Arena *arena, const Call *call)
{
    static const char *const shared_options[] = {"--args", "--input"};
    Strings words = {0};
    add_words(arena, &words, "heddle", "debug", NULL);
    for (int i = 0; i < COUNT(shared_options); i++)
        if (option_value(call, shared_options[i]))
            add_words(arena, &words, shared_options[i], option_value(call, shared_options[i]), NULL);
    printf("To find the first loop, iteration and element that differ:\n  %s\n",
           command_on_program(arena, words, call));
}

static int try_program(Arena *arena, const Call *call)
{
    int runs = option_value(call, "--runs") ? count_option(call, "--runs", MOST_RUNS) : 1;
    /* The program runs in another folder. */
    const char *asked = getenv("HEDDLE_STATS");
    const char *stats = asked && *asked ? absolute_path(arena, ".", asked) : scratch_path(arena, "stats.json");
    Trial trial = {arena, words_option(arena, call, "--args"), saved_input(arena, option_value(call, "--input"))};
    trial.builds = build_both(arena, call);
    if (!trial.builds.parallel)
        return STATUS_FAULT;
    setenv("HEDDLE_STATS", stats, true);
    double best[] = {INFINITY, INFINITY};
    Outcome outcomes[2] = {0};
    for (int run = 0; run < runs && trial.match != MATCH_NONE; run++) {
        for (int way = SEQUENTIAL; way <= PARALLEL; way++) {
            outcomes[way] = run_once(&trial, way, run, runs);
            best[way] = fmin(best[way], outcomes[way].seconds);
        }
        compare_outcomes(&trial, &outcomes[SEQUENTIAL], &outcomes[PARALLEL]);
    }
    if (trial.match == MATCH_NONE) {
        puts("The results differ. Times, addresses and seeds from the clock always will. If rounding has piled up,\n"
             "'-- -fheddle-fp=strict' keeps every sum in order.");
        offer_debugging(arena, call);
        return STATUS_FAULT;
    }
    printf("sequential  %.3f s\nparallel    %.3f s", best[SEQUENTIAL], best[PARALLEL]);
    print_launches(arena, stats);
    printf("\nspeed-up    %.2fx\nThe output, the exit status and the written files (%d) are the same%s.\n",
           best[SEQUENTIAL] / best[PARALLEL], outcomes[PARALLEL].files.count,
           trial.match == MATCH_ROUNDED ? ", up to the rounding of sums" : "");
    if (outcomes[PARALLEL].status)
        printf("Both runs ended with status %d%s.\n", outcomes[PARALLEL].status,
               trial.arguments.count ? "" : "; if the program needs arguments, give them with --args");
    return trial.builds.lacks_files ? STATUS_FAULT : STATUS_DONE;
}

const Subcommand try_command = {
    "try",
    "[--args \"...\"] [--input FILE] [--runs N] PROGRAM",
    "Builds the program sequentially and in parallel, compares the two, and prints the speed-up.",
    try_program,
    true,
    {"-p=", "--args=", "--input=", "--runs="}};

/* `heddle check`: runs the program with the library of runtime/check/, and prints the faults that it records. */
#include "driver/commands.h"
#include "driver/profiling/timed_loops.h"
#include "driver/running/sandbox.h"
#include "driver/running/watched_runs.h"
#include "toolchain/project/analysis.h"
#include "toolchain/project/fortran_sources.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { SIGNALLED = 128 };

typedef struct {
    Arena *arena;
    const Call *call;
    LoopIndex index; /* has no arena until the findings are needed */
} Judge;

static Call with_directives(Arena *arena, const Call *call)
{
    Sources sources = sources_of(arena, call);
    /* With it, Flang would put large arrays on the stack. */
    bool wants_openmp = !has_fortran(sources);
    EACH (source, sources)
        wants_openmp &= !strings_contain(&source->flags, "-fno-openmp") && !find_word(&source->flags, "-fopenmp");
    Strings flags = {0};
    add_words(arena, &flags, "-fheddle-dvmh", wants_openmp ? "-fopenmp" : NULL, NULL);
    return with_flags(arena, call, flags);
}

/* A plain `independent` leaves out what the compiler proves to be scratch or a reduction. */
static bool is_excused(Judge *judge, json_object *fault)
{
    Arena *arena = judge->arena;
    json_object *place = json_object_object_get(fault, "excuser");
    if (!place)
        return false;
    if (!judge->index.arena) {
        json_object *findings = findings_of(arena, sources_of(arena, judge->call), option_value(judge->call, "-p"));
        if (!findings)
            return false;
        judge->index = index_loops(arena, findings);
    }
    resolve_place(arena, place);
    const TimedLoop *loop = loop_named_by(&judge->index, place);
    const Strings names = loop ? copied_names(arena, loop->finding) : (Strings){0};
    return strings_contain(&names, text_at(fault, "name")) || strings_contain(&names, text_at(fault, "variable"));
}

static bool have_same(json_object *a, json_object *b, const char *key)
{
    return json_object_equal(json_object_object_get(a, key), json_object_object_get(b, key));
}

/* Whether `fault` says nothing beside `other`. A shadow is bound to be stale where `across` is missing, and an access
 * that reaches far also passes through the shadow. */
static bool repeats(json_object *fault, json_object *other, bool is_other_earlier)
{
    if (!have_same(fault, other, "file") || !have_same(fault, other, "line") || !have_same(fault, other, "name"))
        return false;
    if (have_same(fault, other, "code"))
        return is_other_earlier;
    bool is_same_access = have_same(fault, other, "column");
    if (text_is(fault, "code", "stale-shadow"))
        return text_is(other, "code", "undeclared-dependence") ||
               (is_same_access && text_is(other, "code", "nonlocal-read"));
    return is_same_access && text_is(fault, "code", "shadow-write") && text_is(other, "code", "nonlocal-write");
}

/* In the order in which the run met them. */
static int print_faults(Judge *judge, JsonList records)
{
    JsonList faults = {0};
    EACH (record, records)
        if (*text_at(record, "code") && !is_excused(judge, record)) {
            resolve_place(judge->arena, record);
            PUSH(judge->arena, faults, record);
        }
    int count = 0;
    for (int i = 0; i < faults.count; i++) {
        json_object *fault = faults.items[i];
        bool is_repeated = false;
        for (int k = 0; k < faults.count && !is_repeated; k++)
            is_repeated = repeats(fault, faults.items[k], k < i);
        if (!is_repeated)
            count += fprintf(stderr, "%s:%d:%d: error: %s [%s]\n", text_at(fault, "file"), number_at(fault, "line"),
                             number_at(fault, "column"), text_at(fault, "message"), text_at(fault, "code")) != 0;
    }
    return count;
}

static int check_program(Arena *arena, const Call *call)
{
    const char *input = option_value(call, "--input");
    Strings words = words_option(arena, call, "--args");
    Command command = {.input = input ? saved_input(arena, input) : NULL};
    const Call marked = with_directives(arena, call);
    PUSH(arena, command.words, build_watched(arena, &marked, "marked,reads,writes,variables", "check"));
    add_all(arena, &command.words, words);
    WatchedRun run = run_watched(arena, command);
    int count = print_faults(&(Judge){arena, call}, run.records);
    if (run.status > SIGNALLED && run.status < SIGNALLED + NSIG)
        tell("error", "the program was ended by a signal (%s), so the rest of it is not checked",
             strsignal(run.status - SIGNALLED));
    else if (run.status)
        tell("warning", "the program ended with status %d%s", run.status,
             words.count ? "" : "; if it needs arguments, give them with --args");
    else if (!run.records.count)
        tell("note", "the run met no directive, assertion or OpenMP loop, so there was nothing to check");
    return count || run.status ? STATUS_FAULT : STATUS_DONE;
}

const Subcommand check_command = {
    "check",
    "[--args \"...\"] [--input FILE] PROGRAM",
    "Runs the program, and finds the faults in its DVMH directives, assertions and OpenMP loops.",
    check_program,
    true,
    {"-p=", "--args=", "--input="}};

#include "driver/commands.h"
#include "driver/editing/outputs.h"
#include "rewrite/annotation/annotation.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/project/analysis.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Model model_of(const Call *call)
{
    const char *name = option_value(call, "--model");
    if (!name)
        fail(STATUS_WRONG_CALL, "'heddle annotate' needs '--model=openmp' or '--model=dvmh'");
    if (strcmp(name, "openmp") != 0 && strcmp(name, "dvmh") != 0)
        fail(STATUS_WRONG_CALL, "unknown model '%s'; there are 'openmp' and 'dvmh'", name);
    return strcmp(name, "dvmh") == 0 ? MODEL_DVMH : MODEL_OPENMP;
}

/* The program is analysed as the sequential one that it is without its directives, but with the text that they see. */
static void ignore_directives(Arena *arena, Source *source)
{
    Strings flags = {0};
    EACH (flag, source->flags)
        if (strcmp(flag, "-fopenmp") == 0 || starts_with(flag, "-fopenmp="))
            PUSH(arena, flags, "-D_OPENMP=202011");
        else if (!starts_with(flag, "-fheddle-dvmh") && !starts_with(flag, "-fheddle-target=") &&
                 strcmp(flag, "-fopenmp-simd") != 0)
            PUSH(arena, flags, flag);
    source->flags = flags;
}

static void note(json_object *entry, const char *what)
{
    fprintf(stderr, "%s:%d:%d: note: %s: %s\n", text_at(entry, "file"), number_at(entry, "line"),
            number_at(entry, "column"), what, text_at(entry, "reason"));
}

static void summarize(Arena *arena, const Request *request, json_object *result)
{
    JsonList left = list_at(arena, result, "left_alone"), replicated = list_at(arena, result, "replicated");
    int parallel = 0, sequential = 0, count = list_at(arena, result, "annotated").count;
    EACH (loop, left) {
        bool is_sequential = text_is(loop, "verdict", "sequential");
        bool is_parallel = !is_sequential && !text_is(loop, "verdict", "annotated");
        sequential += is_sequential;
        parallel += is_parallel;
        if (is_parallel || request->path)
            note(loop, "loop left alone");
    }
    EACH (array, replicated)
        note(array, arena_format(arena, "`%s` is not distributed", text_at(array, "name")));
    fprintf(stderr, "%d %s annotated", count, count == 1 ? "loop" : "loops");
    if (request->distributes)
        fprintf(stderr, ", %d of the arrays distributed", list_at(arena, result, "distributed").count);
    if (parallel)
        fprintf(stderr, ", %d parallel but left alone", parallel);
    if (sequential && !request->path)
        fprintf(stderr, ", %d sequential ('heddle analyze' says why)", sequential);
    fputc('\n', stderr);
}

static int annotate(Arena *arena, const Call *call)
{
    const char *force = getenv("HEDDLE_FORCE");
    Request request = {model_of(call), option_value(call, "--distribute"), force && strcmp(force, "1") == 0};
    require_one_output(call);
    AskedPlace place = asked_place(arena, call);
    if (request.distributes && (request.model != MODEL_DVMH || place.path))
        fail(STATUS_WRONG_CALL, "'--distribute' goes with '--model=dvmh', and takes all loops rather than one");
    request.path = place.path;
    request.line = place.line;
    request.column = place.column;
    request.sources = sources_of(arena, call);
    EACH (source, request.sources)
        if (request.distributes && source->is_wanted && is_fortran_file(source->file))
            fail(
                STATUS_FAULT,
                "'--distribute' takes only C and C++, and '%s' is Fortran; 'heddle-fc -fheddle-target=mpi' distributes "
                "arrays without directives",
                shown_path(arena, source->file));
    Focus focus = {NULL, {place.line, place.line}};
    EACH (source, request.sources) {
        ignore_directives(arena, source);
        focus.source = place.path && is_same_file(source->file, place.path) ? source : focus.source;
    }
    request.findings = plans_of(arena, request.sources, option_value(call, "-p"), focus);
    if (!request.findings.count)
        fail(STATUS_FAULT, "nothing is annotated unless all files compile");
    json_object *result = json_map(arena);
    EditedFiles files = annotate_sources(arena, &request, result);
    if (place.path && !list_at(arena, result, "annotated").count && !list_at(arena, result, "left_alone").count)
        fail(STATUS_FAULT, "no loop begins at %s", option_value(call, "--at"));
    deliver_edits(arena, call, files, result);
    if (!option_value(call, "--json"))
        summarize(arena, &request, result);
    return STATUS_DONE;
}

const Subcommand annotate_command = {
    "annotate",
    "--model=openmp|dvmh [--distribute] [--at FILE:LINE[:COLUMN]] " OUTPUT_USAGE " PROGRAM",
    "Writes the directives for the parallel loops into the source, and says which loops it leaves alone.",
    annotate,
    true,
    {"-p=", "--model=", "--distribute", "--at=", OUTPUT_OPTIONS}};

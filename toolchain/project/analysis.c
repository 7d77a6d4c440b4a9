/* Has the plugin analyse the programs of a call. */
#include "toolchain/project/analysis.h"
#include "support/json.h"
#include "toolchain/project/bitcode_cache.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/project/programs.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/report.h"
#include "toolchain/system/steps.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHARES = 4, BITCODE_PER_SHARE = 32 << 10 };

Sources to_bitcode(Arena *arena, Sources sources, bool is_alone)
{
    Strings mode = {0};
    /* With the root as the directory of compilation, Clang keeps every file's name as it was given. */
    add_words(arena, &mode, "-O2", "-g", "-gcolumn-info", "-fdebug-compilation-dir=/", "-Xclang",
              "-disable-llvm-passes", "-emit-llvm",
              arena_format(arena, "-fplugin=%s", installed_path(arena, "lib/heddle-pragmas.so")), NULL);
    /* A file by itself may have static functions that nothing calls yet. Joining files would drop those again. */
    if (is_alone && !sources.items[0]->is_cpp)
        PUSH(arena, mode, "-femit-all-decls");
    const char *cache = getenv(ANALYSIS_CACHE_VARIABLE);
    Sources compiled =
        cache ? compile_through_cache(arena, cache, sources, mode) : compile_sources(arena, sources, mode, false);
    EACH (source, compiled) {
        SCOPED_ARENA *own = arena_new();
        const char *made = read_file(own, source->compiled).bytes;
        if (!made || !starts_with(made, "BC"))
            fail(STATUS_WRONG_CALL,
                 "'%s' compiles to no code: it is no source file, or a flag stops the compiler early", source->file);
    }
    return compiled;
}

/* Those programs that have a wanted source which no earlier one has. */
static LinkedPrograms needed_programs(Arena *arena, Sources compiled)
{
    LinkedPrograms all = find_programs(arena, compiled), needed = {0};
    Map seen = {0};
    EACH (program, all) {
        bool has_news = false;
        EACH (source, program.sources)
            has_news |= source->is_wanted && map_mark(arena, &seen, source);
        if (has_news)
            PUSH(arena, needed, program);
    }
    return needed;
}

/* What all the sources agree on. Strict order is kept if one of them asks for it. */
static Strings common_settings(Arena *arena, Sources sources)
{
    Strings common = settings_of(arena, sources.items[0]);
    bool is_strict = false;
    EACH (source, sources) {
        Strings own = settings_of(arena, source), kept = {0};
        is_strict |= strcmp(value_after(&own, "fp=", ""), "strict") == 0;
        EACH (setting, common)
            if (strings_contain(&own, setting))
                PUSH(arena, kept, setting);
        common = kept;
    }
    PUSH(arena, common, is_strict ? "fp=strict" : "fp=reorder");
    return common;
}

static const char *program_file(Arena *arena, int index, const char *ending)
{
    return scratch_path(arena, arena_format(arena, "program%d.%s", index, ending));
}

static const char *name_of(Arena *arena, LinkedProgram program)
{
    return shown_path(arena, (program.main ? program.main : program.sources.items[0])->file);
}

/* Returns the bitcode of each program. */
static Strings join_programs(Arena *arena, LinkedPrograms programs)
{
    Steps links = {0};
    Strings joined = {0};
    EACH (program, programs) {
        if (program.sources.count == 1) {
            PUSH(arena, joined, program.sources.items[0]->compiled);
            continue;
        }
        PUSH(arena, joined, program_file(arena, joined.count, "bc"));
        Step link = {name_of(arena, program)};
        add_words(arena, &link.command.words, llvm_tool(arena, "llvm-link"), "--suppress-warnings", "--disable-verify",
                  "-o", LAST(joined), program.is_slice ? "--only-needed" : NULL, NULL);
        EACH (source, program.sources)
            PUSH(arena, link.command.words, source->compiled);
        PUSH(arena, links, link);
    }
    if (!run_steps(arena, "joining", links))
        fail(STATUS_FAULT, "the files of one call must make one program");
    return joined;
}

/* Adds the step that writes the findings on `bitcode` to the file that run_passes reads. */
static void add_pass(Arena *arena, Steps *passes, LinkedProgram program, const char *bitcode, bool is_complete)
{
    Step pass = {name_of(arena, program)};
    add_words(arena, &pass.command.words, llvm_tool(arena, "opt"), "-load-pass-plugin",
              installed_path(arena, "lib/heddle.so"), "-passes=print<heddle>", "-disable-output", bitcode,
              arena_format(arena, "-heddle=report=%s", program_file(arena, passes->count, "json")),
              is_complete ? "-heddle=whole-program" : NULL, NULL);
    Strings settings = common_settings(arena, program.sources);
    EACH (setting, settings)
        PUSH(arena, pass.command.words, arena_format(arena, "-heddle=%s", setting));
    PUSH(arena, *passes, pass);
}

static JsonList run_passes(Arena *arena, Steps passes)
{
    run_steps(arena, "analysing", passes);
    JsonList documents = {0};
    EACH (pass, passes) {
        if (pass.has_failed)
            fail(STATUS_FAULT, "the program with '%s' cannot be analysed", pass.subject);
        PUSH(arena, documents, read_findings(arena, program_file(arena, documents.count, "json")));
    }
    return documents;
}

/* Returns the plugin's findings for each program. */
static JsonList analyze_programs(Arena *arena, LinkedPrograms programs, bool is_complete, Strings more_options)
{
    Strings joined = join_programs(arena, programs);
    Steps passes = {0};
    for (int i = 0; i < programs.count && i < joined.count; i++) {
        add_pass(arena, &passes, programs.items[i], joined.items[i], is_complete);
        add_all(arena, &LAST(passes).command.words, more_options);
    }
    return run_passes(arena, passes);
}

/* Each share reads the whole program, which pays only if the file is much of it. */
static int share_count(LinkedProgram program, Source *source)
{
    size_t size = compiled_size((Sources){&source, 1, 1}), wanted = 1 + (size / BITCODE_PER_SHARE);
    int most = processor_count() < MOST_SHARES ? processor_count() : MOST_SHARES;
    if (size * MOST_SHARES < compiled_size(program.sources))
        return 1;
    return wanted < (size_t)most ? (int)wanted : most;
}

/* Every share lists the same functions, and has loops in its own only. */
static void add_share(Arena *arena, json_object *all, json_object *share)
{
    JsonList loops = list_at(arena, share, "loops"), functions = list_at(arena, share, "functions");
    EACH (loop, loops)
        append_at(all, "loops", json_object_get(loop));
    json_object *busy = json_map(arena), *known = json_object_object_get(all, "functions");
    EACH (function, functions)
        if (number_at(function, "loops"))
            append_at(busy, arena_format(arena, "%d %s", number_at(function, "line"), text_at(function, "name")),
                      json_object_get(function));
    for (size_t i = 0; i < json_object_array_length(known); i++) {
        json_object *function = json_object_array_get_idx(known, i);
        JsonList better =
            list_at(arena, busy, arena_format(arena, "%d %s", number_at(function, "line"), text_at(function, "name")));
        if (better.count && text_is(function, "file", text_at(better.items[0], "file")))
            json_object_array_put_idx(known, i, json_object_get(better.items[0]));
    }
}

static const char *focus_option(Arena *arena, Focus focus, int share, int shares)
{
    return arena_format(arena, "-heddle=focus=%d/%d:%d-%d:%s:%s", share, shares, focus.lines.first, focus.lines.last,
                        focus.digests ? focus.digests : "", focus.source->file);
}

json_object *findings_within(Arena *arena, LinkedProgram program, bool is_complete, Focus focus)
{
    if (getenv(FOCUS_VARIABLE) && !program.is_slice)
        program = program_around(arena, program.sources, focus.source, QUICK_PROGRAM_BYTES);
    const char *joined = join_programs(arena, (LinkedPrograms){&program, 1, 1}).items[0];
    Strings settings = common_settings(arena, program.sources);
    const char *target = value_after(&settings, "target=", "threads");
    bool is_whole_file = focus.lines.first <= 1 && focus.lines.last == INT_MAX;
    /* Where data stays on a device or a rank depends on every nest of the program. */
    bool needs_all = is_whole_file && strcmp(target, "threads") != 0;
    int shares = (is_whole_file || focus.digests) && !needs_all ? share_count(program, focus.source) : 1;
    Steps passes = {0};
    for (int i = 0; i < shares; i++) {
        add_pass(arena, &passes, program, joined, is_complete && !program.is_slice);
        /* Checking the bitcode that Clang has just made takes as long as reading it. */
        add_words(arena, &LAST(passes).command.words, "-disable-verify", "-disable-auto-upgrade-debug-info", NULL);
        if (!needs_all)
            PUSH(arena, LAST(passes).command.words, focus_option(arena, focus, i, shares));
    }
    JsonList documents = run_passes(arena, passes);
    json_object *all = NULL;
    EACH (document, documents)
        if (all)
            add_share(arena, all, document);
        else
            all = document;
    return all;
}

/* Names the files below the current folder from there, so that findings compare across checkouts. */
static void shorten_paths(Arena *arena, json_object *value)
{
    for (size_t i = 0; json_object_is_type(value, json_type_array) && i < json_object_array_length(value); i++)
        shorten_paths(arena, json_object_array_get_idx(value, i));
    if (!json_object_is_type(value, json_type_object))
        return;
    struct json_object_iter member;
    json_object_object_foreachC(value, member)
    {
        const char *text = json_object_is_type(member.val, json_type_string) ? json_object_get_string(member.val) : "";
        if (text[0] == '/')
            json_object_set_string(member.val, arena_format(arena, "%s", shown_path(arena, text)));
        shorten_paths(arena, member.val);
    }
}

void list_failures(Arena *arena, json_object *findings, Sources sources)
{
    json_object *failed = add_array(findings, "not_compiled");
    EACH (source, sources)
        if (!source->compiled)
            json_object_array_add(failed, json_object_new_string(shown_path(arena, source->file)));
}

static LinkedPrograms programs_of_call(Arena *arena, Sources compiled, bool is_project)
{
    LinkedPrograms one = {0};
    PUSH(arena, one, (LinkedProgram){compiled});
    return is_project ? needed_programs(arena, compiled) : one;
}

JsonList plans_of(Arena *arena, Sources sources, bool is_project, Focus focus)
{
    Sources compiled = to_bitcode(arena, sources, sources.count == 1);
    EACH (source, sources)
        if (source->is_wanted && !source->compiled)
            return (JsonList){0};
    Strings options = {0};
    add_words(arena, &options, "-heddle=plans", focus.source ? focus_option(arena, focus, 0, 1) : NULL, NULL);
    return analyze_programs(arena, programs_of_call(arena, compiled, is_project), compiled.count == sources.count,
                            options);
}

static json_object *findings_near(Arena *arena, Sources compiled, bool is_complete, Source *source, const char *lines)
{
    char *rest;
    Focus focus = {source, {(int)strtol(lines, &rest, 10)}};
    focus.lines.last = (int)strtol(rest + (*rest != '\0'), NULL, 10);
    return findings_within(arena, (LinkedProgram){compiled}, is_complete, focus);
}

json_object *findings_of(Arena *arena, Sources sources, bool is_project)
{
    Sources compiled = to_bitcode(arena, sources, sources.count == 1), wanted = {0};
    EACH (source, compiled)
        if (source->is_wanted)
            PUSH(arena, wanted, source);
    if (!wanted.count)
        return NULL;
    /* A file that is left out might use any symbol. */
    bool is_complete = compiled.count == sources.count;
    const char *lines = getenv(FOCUS_VARIABLE);
    JsonList documents = {0};
    if (lines && wanted.count == 1)
        PUSH(arena, documents, findings_near(arena, compiled, is_complete, wanted.items[0], lines));
    else
        documents = analyze_programs(arena, programs_of_call(arena, compiled, is_project), is_complete, (Strings){0});
    json_object *findings = match_source_loops(arena, documents, wanted);
    list_failures(arena, findings, sources);
    /* Flang gives the full path of a file that it has read through a copy. */
    if (is_project || (has_fortran(sources) && *sources.items[0]->file != '/'))
        shorten_paths(arena, findings);
    return findings;
}

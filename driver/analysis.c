/* Has the plugin analyse the programs of a call. */
#include "driver/analysis_parts.h"
#include "driver/commands.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/project/programs.h"
#include "driver/steps.h"

#include <stdio.h>
#include <string.h>

/* Compiles to bitcode as the front end leaves it, and returns the sources for which that works. */
static Sources to_bitcode(Arena *arena, Sources sources)
{
    Strings mode = {0};
    /* With the root as the directory of compilation, Clang keeps every file's name as it was given. */
    add_words(arena, &mode, "-O2", "-g", "-gcolumn-info", "-fdebug-compilation-dir=/", "-Xclang",
              "-disable-llvm-passes", "-emit-llvm",
              arena_format(arena, "-fplugin=%s", installed_path(arena, "lib/heddle-pragmas.so")), NULL);
    /* A file by itself may have static functions that nothing calls yet. Joining files would drop those again. */
    if (sources.count == 1 && !sources.items[0]->is_cpp)
        PUSH(arena, mode, "-femit-all-decls");
    Sources compiled = compile_sources(arena, sources, mode, false);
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
static LinkedPrograms needed_programs(Arena *arena, LinkedPrograms all)
{
    LinkedPrograms needed = {0};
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
    Strings common = read_compiler_arguments(arena, sources.items[0]->flags).settings;
    bool is_strict = false;
    EACH (source, sources) {
        Strings own = read_compiler_arguments(arena, source->flags).settings, kept = {0};
        is_strict |= find_word(&own, "fp=") && strcmp(find_word(&own, "fp="), "fp=strict") == 0;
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
        add_words(arena, &link.command.words, llvm_tool(arena, "llvm-link"), "--suppress-warnings", "-o", LAST(joined),
                  NULL);
        EACH (source, program.sources)
            PUSH(arena, link.command.words, source->compiled);
        PUSH(arena, links, link);
    }
    if (!run_steps(arena, "joining", links))
        fail(STATUS_FAULT, "the files of one call must make one program");
    return joined;
}

/* Returns the plugin's findings for each program. */
static JsonList analyze_programs(Arena *arena, LinkedPrograms programs, bool is_complete)
{
    Strings joined = join_programs(arena, programs);
    Steps passes = {0};
    for (int i = 0; i < joined.count; i++) {
        Step pass = {name_of(arena, programs.items[i])};
        add_words(arena, &pass.command.words, llvm_tool(arena, "opt"), "-load-pass-plugin",
                  installed_path(arena, "lib/heddle.so"), "-passes=print<heddle>", "-disable-output", joined.items[i],
                  arena_format(arena, "-heddle=report=%s", program_file(arena, i, "json")),
                  is_complete ? "-heddle=whole-program" : NULL, NULL);
        Strings settings = common_settings(arena, programs.items[i].sources);
        EACH (setting, settings)
            PUSH(arena, pass.command.words, arena_format(arena, "-heddle=%s", setting));
        PUSH(arena, passes, pass);
    }
    run_steps(arena, "analysing", passes);
    JsonList documents = {0};
    EACH (pass, passes) {
        if (pass.has_failed)
            fail(STATUS_FAULT, "the program with '%s' cannot be analysed", pass.subject);
        PUSH(arena, documents, read_findings(arena, program_file(arena, documents.count, "json")));
    }
    return documents;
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

static void list_failures(Arena *arena, json_object *findings, Sources sources)
{
    json_object *failed = json_object_new_array();
    EACH (source, sources)
        if (!source->compiled)
            json_object_array_add(failed, json_object_new_string(shown_path(arena, source->file)));
    json_object_object_add(findings, "not_compiled", failed);
}

json_object *findings_of(Arena *arena, Sources sources, bool is_project)
{
    Sources compiled = to_bitcode(arena, sources), wanted = {0};
    EACH (source, compiled)
        if (source->is_wanted)
            PUSH(arena, wanted, source);
    if (!wanted.count)
        return NULL;
    LinkedPrograms programs = {0};
    if (is_project)
        programs = needed_programs(arena, find_programs(arena, compiled));
    else
        PUSH(arena, programs, (LinkedProgram){compiled});
    /* A file that is left out might use any symbol. */
    bool is_complete = compiled.count == sources.count;
    json_object *findings = match_source_loops(arena, analyze_programs(arena, programs, is_complete), wanted);
    list_failures(arena, findings, sources);
    if (is_project)
        shorten_paths(arena, findings);
    return findings;
}

#include "driver/running/builds.h"

#include "toolchain/compiler/compile.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/project/programs.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <string.h>

/* Any flag of the user's comes later, and so wins. */
static Strings after_defaults(Arena *arena, Strings flags)
{
    Strings words = {0};
    add_words(arena, &words, "-O3", "-march=native", NULL);
    add_all(arena, &words, flags);
    return words;
}

static bool link_program(Arena *arena, const Call *call, Sources sources, Strings inputs, const char *output,
                         bool in_parallel)
{
    const char *compiler = "clang";
    EACH (source, sources)
        compiler = source->is_cpp ? "clang++" : compiler;
    Strings words = after_defaults(arena, inputs);
    if (has_fortran(sources) && strcmp(compiler, "clang++") == 0)
        PUSH(arena, words, "-lstdc++");
    compiler = has_fortran(sources) ? "flang" : compiler;
    add_all(arena, &words, call->flags);
    add_words(arena, &words, "-Qunused-arguments", "-lm", "-o", output, in_parallel ? "-w" : NULL, NULL);
    if (in_parallel)
        return compile(arena, compiler, words) == 0;
    Command command = {0};
    PUSH(arena, command.words, llvm_tool(arena, compiler));
    add_all(arena, &command.words,
            (has_fortran(sources) ? read_flang_arguments : read_compiler_arguments)(arena, words).for_sequential);
    return run_command(arena, command) == 0;
}

/* The objects, and the flags of theirs that a link must repeat. */
static Strings link_inputs(Arena *arena, Sources sources)
{
    Strings words = {0};
    EACH (source, sources) {
        PUSH(arena, words, source->compiled);
        EACH (flag, source->flags)
            if (matches_any(flag, "-fopenmp* -fsanitize=* -pthread* -stdlib=*"))
                strings_add_once(arena, &words, flag);
    }
    return words;
}

/* The program whose `main` is in a wanted file, or else the only one. */
static Sources chosen_program(Arena *arena, Sources compiled, bool is_complete)
{
    LinkedPrograms programs = find_programs(arena, compiled);
    Sources chosen = {0};
    Strings mains = {0};
    EACH (program, programs)
        if (program.main && program.main->is_wanted) {
            chosen = program.sources;
            PUSH(arena, mains, shown_path(arena, program.main->file));
        }
    if (mains.count > 1)
        fail(STATUS_WRONG_CALL, "the project has %d programs; name the file with the 'main' of one: %s", mains.count,
             strings_join(arena, &mains, ", "));
    if (!mains.count)
        fail(STATUS_FAULT, "none of the files%s has a 'main'", is_complete ? "" : " that compile");
    return chosen;
}

/* The sources of the call's program, and what a link takes for them. */
typedef struct {
    Sources sources; /* none if they do not compile */
    Strings inputs;
    bool lacks_files;
    bool are_objects;
} Parts;

/* One call of `clang++` would take the C for C++. */
static bool mixes_c_and_cpp(Sources sources)
{
    bool has_c = false, has_cpp = false;
    EACH (source, sources) {
        has_cpp |= source->is_cpp;
        has_c |= has_ending(source->file, ".c");
    }
    return has_c && has_cpp;
}

static Parts sequential_parts(Arena *arena, const Call *call)
{
    Sources sources = sources_of(arena, call);
    bool is_project = option_value(call, "-p");
    /* Flang compiles no C, and takes modules only in their order. */
    if (!is_project && !has_fortran(sources) && !mixes_c_and_cpp(sources))
        return (Parts){sources, call->files};
    EACH (source, sources)
        source->flags = after_defaults(arena, source->flags);
    Sources compiled = compile_sources(arena, sources, (Strings){0}, false);
    if (!compiled.count || (!is_project && compiled.count < sources.count))
        return (Parts){0};
    Sources chosen = is_project ? chosen_program(arena, compiled, compiled.count == sources.count) : compiled;
    return (Parts){chosen, link_inputs(arena, chosen), compiled.count < sources.count, true};
}

static bool link_parts(Arena *arena, const Call *call, Parts parts, const char *output, bool in_parallel)
{
    bool is_project = option_value(call, "-p");
    if (!parts.sources.count)
        return false;
    if (parts.are_objects && in_parallel) {
        if (compile_sources(arena, parts.sources, (Strings){0}, true).count < parts.sources.count)
            return false;
        parts.inputs = link_inputs(arena, parts.sources);
    }
    if (link_program(arena, call, parts.sources, parts.inputs, output, in_parallel))
        return true;
    if (is_project)
        tell("note", "a compilation database names no libraries; give them after '--', as in '-- -lz'");
    return false;
}

Builds build_both(Arena *arena, const Call *call)
{
    Parts parts = sequential_parts(arena, call);
    Builds builds = {scratch_path(arena, "sequential"), scratch_path(arena, "parallel"), true, parts.lacks_files};
    EACH (source, parts.sources) {
        Strings settings = settings_of(arena, source);
        builds.is_strict &= strcmp(value_after(&settings, "fp=", ""), "strict") == 0;
    }
    bool are_built = link_parts(arena, call, parts, builds.sequential, false) &&
                     link_parts(arena, call, parts, builds.parallel, true);
    return are_built ? builds : (Builds){0};
}

const char *build_parallel(Arena *arena, const Call *call, const char *name, const char *role)
{
    const char *program = scratch_path(arena, name);
    if (!link_parts(arena, call, sequential_parts(arena, call), program, true))
        fail(STATUS_FAULT, "%s cannot be built", role);
    return program;
}

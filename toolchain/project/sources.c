#include "toolchain/project/sources.h"

#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/steps.h"

#include <unistd.h>

bool is_cpp_file(const char *path)
{
    return has_ending(path, ".cc .cp .cpp .cxx .c++ .C .CC .CPP .CXX .C++");
}

Sources listed_sources(Arena *arena, Strings files, Strings flags)
{
    Sources sources = {0};
    EACH (file, files) {
        PUSH(arena, sources, NEW(arena, Source));
        *LAST(sources) = (Source){file, NULL, flags_for_file(arena, flags, file), is_cpp_file(file), true};
    }
    return sources;
}

static Command compile_command(Arena *arena, const Source *source, Strings mode, bool in_parallel)
{
    Command command = {.directory = source->directory, .input = "/dev/null"};
    if (is_fortran_file(source->file)) {
        FortranPurpose purpose = in_parallel ? FOR_PARALLEL_BUILD : mode.count ? FOR_ANALYSIS : FOR_SEQUENTIAL_BUILD;
        command.words = fortran_command(arena, source, purpose);
        add_words(arena, &command.words, "-c", "-o", source->compiled, NULL);
        return command;
    }
    if (in_parallel)
        PUSH(arena, command.words, installed_path(arena, source->is_cpp ? "bin/heddle-c++" : "bin/heddle-cc"));
    else
        PUSH(arena, command.words, llvm_tool(arena, source->is_cpp ? "clang++" : "clang"));
    add_words(arena, &command.words, "-w", "-Qunused-arguments",
              takes_colour(STDERR_FILENO) ? "-fcolor-diagnostics" : NULL, NULL);
    CompilerArguments arguments = read_compiler_arguments(arena, source->flags);
    add_all(arena, &command.words,
            in_parallel  ? source->flags
            : mode.count ? arguments.for_clang
                         : arguments.for_sequential);
    add_all(arena, &command.words, mode);
    add_words(arena, &command.words, "-c", "-o", source->compiled, source->file, NULL);
    return command;
}

/* Sets `compiled` of each source, to NULL where that fails. */
static void compile_wave(Arena *arena, Sources wave, Strings mode, bool in_parallel)
{
    Steps steps = {0};
    EACH (source, wave)
        PUSH(arena, steps, (Step){shown_path(arena, source->file), compile_command(arena, source, mode, in_parallel)});
    run_steps(arena, "compiling", steps);
    for (int i = 0; i < steps.count; i++)
        if (steps.items[i].has_failed)
            wave.items[i]->compiled = NULL;
}

Sources compile_sources(Arena *arena, Sources sources, Strings mode, bool in_parallel)
{
    for (int i = 0; i < sources.count; i++)
        sources.items[i]->compiled =
            scratch_path(arena, arena_format(arena, "%d.%s", i, in_parallel ? "heddle.o" : "o"));
    Waves waves = in_module_order(arena, sources);
    EACH (wave, waves)
        compile_wave(arena, wave, mode, in_parallel);
    Sources compiled = {0};
    EACH (source, sources) {
        if (source->compiled)
            PUSH(arena, compiled, source);
        else if (sources.count > 1)
            tell("error", "'%s' does not compile, and is left out", shown_path(arena, source->file));
    }
    return compiled;
}

Strings settings_of(Arena *arena, const Source *source)
{
    return (is_fortran_file(source->file) ? read_flang_arguments : read_compiler_arguments)(arena, source->flags)
        .settings;
}

#include "driver/compiler/flang.h"

#include "driver/installation.h"
#include "driver/process.h"

#include <string.h>
#include <unistd.h>

bool has_flang(Arena *arena)
{
    return access(llvm_tool(arena, "flang"), X_OK) == 0;
}

const char *flang_path(Arena *arena)
{
    if (!has_flang(arena))
        fail(STATUS_FAULT, "Fortran needs Flang 22, and '%s' is not there; install it (Debian: flang-22)",
             llvm_tool(arena, "flang"));
    return llvm_tool(arena, "flang");
}

bool is_flang_job(const Strings *words)
{
    return strings_contain(words, "-fc1");
}

bool is_fortran_file(const char *path)
{
    static const char *const endings[] = {".f", ".for", ".fpp", ".f90", ".f95", ".f03", ".f08", ".fdv"};
    const char *ending = strrchr(path, '.');
    for (int i = 0; ending && i < COUNT(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

CompilerArguments read_flang_arguments(Arena *arena, Strings words)
{
    CompilerArguments arguments = separate_arguments(arena, words);
    add_all(arena, &arguments.for_sequential, arguments.for_clang);
    EACH (setting, arguments.settings)
        if (!starts_with(setting, "dvmh="))
            PUSH(arena, arguments.link_settings, setting);
    /* Array statements can have no directive, so in Fortran the loops without one are parallelized too. */
    if (find_word(&arguments.settings, "dvmh=") && !strings_contain(&words, "-fheddle-dvmh=marked"))
        PUSH(arena, arguments.settings, "dvmh=all");
    return arguments;
}

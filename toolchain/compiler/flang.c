#include "toolchain/compiler/flang.h"

#include "fortran/copy.h"
#include "toolchain/compiler/fortran_markers.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *flang_path(Arena *arena)
{
    const char *path = llvm_tool(arena, "flang");
    if (access(path, X_OK) != 0)
        fail(STATUS_FAULT, "Fortran needs Flang 22, and '%s' is not there; install it (Debian: flang-22)", path);
    return path;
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

bool is_fortran_dvmh_file(const char *path)
{
    return strrchr(path, '.') && strcasecmp(strrchr(path, '.'), ".fdv") == 0;
}

static bool is_fortran_input(const Strings *words, int index)
{
    return is_input(words, index) && is_fortran_file(words->items[index]);
}

/* Flang knows neither the ending `.fdv` nor unsaved texts. */
static const char *plain_input(Arena *arena, FortranFile file)
{
    bool needs_copy = is_fortran_dvmh_file(file.path) || strings_contain(&file.flags, "-ivfsoverlay");
    const FortranSource *source = needs_copy ? read_fortran_file(arena, file) : NULL;
    return source ? write_fortran_copy(arena, file, text_of_copy(begin_copy(arena, source))) : file.path;
}

static const char *marked_input(Arena *arena, FortranFile file, bool is_last, bool marks_hints)
{
    const char *marked = strings_contain(&file.flags, "-E") ? with_carried_directives(arena, file)
                                                            : with_markers(arena, file, !is_last, marks_hints);
    if (!marked)
        exit(STATUS_FAULT);
    return marked;
}

static void replace_inputs(Arena *arena, CompilerArguments *arguments)
{
    Strings words = arguments->for_clang, flags = {0}, marked = {0}, plain = {0};
    int last = -1;
    for (int i = 0; i < words.count; i++) {
        if (!is_input(&words, i) || *words.items[i] == '@')
            PUSH(arena, flags, words.items[i]);
        last = is_fortran_input(&words, i) ? i : last;
        if (is_fortran_input(&words, i) && is_fortran_dvmh_file(words.items[i]) &&
            !find_word(&arguments->settings, "dvmh="))
            PUSH(arena, arguments->settings, "dvmh=marked");
    }
    const char *watch = find_word(&arguments->settings, "watch=");
    bool obeys = find_word(&arguments->settings, "dvmh=");
    if (obeys && last >= 0) {
        PUSH(arena, flags, "-D_DVMH");
        PUSH(arena, marked, "-D_DVMH");
    }
    for (int i = 0; i < words.count; i++) {
        FortranFile file = {words.items[i], NULL, flags};
        bool is_source = is_fortran_input(&words, i);
        const char *copy =
            is_source && obeys ? marked_input(arena, file, i == last, watch && strstr(watch, "marked")) : file.path;
        PUSH(arena, plain, is_source ? plain_input(arena, file) : file.path);
        PUSH(arena, marked, copy == file.path ? LAST(plain) : copy);
    }
    arguments->for_clang = without_overlay(arena, marked);
    arguments->for_sequential = without_overlay(arena, plain);
}

CompilerArguments read_flang_arguments(Arena *arena, Strings words)
{
    CompilerArguments arguments = separate_arguments(arena, words);
    replace_inputs(arena, &arguments);
    EACH (setting, arguments.settings)
        if (!starts_with(setting, "dvmh="))
            PUSH(arena, arguments.link_settings, setting);
    /* Array statements can have no directive, so in Fortran the loops without one are parallelized too. */
    if (find_word(&arguments.settings, "dvmh=") && !strings_contain(&words, "-fheddle-dvmh=marked"))
        PUSH(arena, arguments.settings, "dvmh=all");
    return arguments;
}

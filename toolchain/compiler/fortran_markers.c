#include "toolchain/compiler/fortran_markers.h"

#include "fortran/dvmh/dvmh.h"
#include "toolchain/system/words.h"

#include <stdio.h>
#include <string.h>

static bool has_dvm_comments(const FortranSource *source)
{
    EACH (comment, source->comments)
        if (comment->sentinel == SENTINEL_DVM)
            return true;
    return false;
}

static bool has_modules(const FortranSource *source)
{
    EACH (unit, source->units)
        if (unit->kind == FORTRAN_MODULE || unit->kind == FORTRAN_SUBMODULE)
            return true;
    return false;
}

static bool may_have_macros(FortranFile file, const FortranSource *source)
{
    EACH (line, source->lines)
        if (preprocessor_command(&line, source->form))
            return true;
    EACH (flag, file.flags)
        if (starts_with(flag, "-D") && strcmp(flag, "-D_DVMH") != 0)
            return true;
    return false;
}

/* Returns whether there are no errors. */
static bool show_messages(FortranDvmh *dvmh)
{
    EACH (message, dvmh->messages)
        fprintf(stderr, "%s\n", message);
    dvmh->messages.count = 0;
    return !dvmh->has_errors;
}

const char *with_markers(Arena *arena, FortranFile file, bool is_needed_early, bool marks_hints)
{
    const FortranSource *source = read_fortran_file(arena, file);
    is_needed_early = is_needed_early && source && has_modules(source);
    if (!source || (!has_dvm_comments(source) && !allocates_anything(source) && !is_needed_early))
        return file.path;
    FortranDvmh dvmh = {arena, source, begin_copy(arena, source), may_have_macros(file, source), marks_hints};
    read_fortran_directives(&dvmh);
    if (!show_messages(&dvmh))
        return NULL;
    dvmh.global = symbols_of_copy(arena, file, write_fortran_copy(arena, file, text_of_copy(dvmh.copy)));
    if (!dvmh.global)
        return NULL;
    check_fortran_directives(&dvmh);
    if (!show_messages(&dvmh))
        return NULL;
    add_fortran_markers(&dvmh);
    if (!dvmh.copy->has_additions && !has_dvm_comments(source))
        return file.path;
    const char *copy = write_fortran_copy(arena, file, text_of_copy(dvmh.copy));
    return !is_needed_early || symbols_of_copy(arena, file, copy) ? copy : NULL;
}

const char *with_carried_directives(Arena *arena, FortranFile file)
{
    const FortranSource *source = read_fortran_file(arena, file);
    if (!source || !has_dvm_comments(source))
        return file.path;
    FortranDvmh dvmh = {arena, source, begin_copy(arena, source)};
    read_fortran_directives(&dvmh);
    if (dvmh.has_errors && !show_messages(&dvmh))
        return NULL;
    FortranCopy *copy = begin_copy(arena, source);
    carry_directives(copy);
    return write_fortran_copy(arena, file, text_of_copy(copy));
}

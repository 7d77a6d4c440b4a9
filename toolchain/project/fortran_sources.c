#include "toolchain/project/fortran_sources.h"

#include "fortran/text.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/words.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    Source *source;
    Strings defines, uses;
    bool has_program, is_placed;
} Member;

typedef LIST(Member) Members;

bool has_fortran(Sources sources)
{
    EACH (source, sources)
        if (is_fortran_file(source->file))
            return true;
    return false;
}

FortranSource *read_fortran_source(Arena *arena, const Source *source)
{
    if (!is_fortran_file(source->file))
        return NULL;
    Strings flags = separate_arguments(arena, source->flags).for_clang;
    return read_fortran_file(arena, (FortranFile){source->file, source->directory, flags});
}

/* A submodule uses its ancestor, and its parent if it names one. */
static void add_uses(Arena *arena, const FortranStatement *statement, Strings *uses)
{
    const char *rest = statement->kind == FORTRAN_ASSIGNMENT
                           ? NULL
                           : after_any_prefix(statement->text, "use,non_intrinsic:: use:: use submodule(");
    if (!rest)
        return;
    PUSH(arena, *uses, leading_name(arena, rest));
    if (rest[name_length(rest)] == ':')
        PUSH(arena, *uses, leading_name(arena, rest + name_length(rest) + 1));
}

static Member member_for(Arena *arena, Source *source)
{
    Member member = {source};
    const FortranSource *text = read_fortran_source(arena, source);
    if (!text)
        return member;
    EACH (unit, text->units)
        if (unit->kind == FORTRAN_MODULE || unit->kind == FORTRAN_SUBMODULE)
            PUSH(arena, member.defines, unit->name);
        else
            member.has_program |= unit->kind == FORTRAN_PROGRAM;
    EACH (statement, text->statements)
        add_uses(arena, statement, &member.uses);
    return member;
}

static bool must_wait(const Member *member, Strings awaited)
{
    EACH (name, member->uses)
        if (strings_contain(&awaited, name) && !strings_contain(&member->defines, name))
            return true;
    return false;
}

static Sources take_wave(Arena *arena, Members members, Strings awaited)
{
    Sources wave = {0};
    for (Member *member = members.items; member != members.items + members.count; member++)
        if (!member->is_placed && !must_wait(member, awaited)) {
            member->is_placed = true;
            PUSH(arena, wave, member->source);
        }
    return wave;
}

Waves in_module_order(Arena *arena, Sources sources)
{
    Members members = {0};
    Waves waves = {0};
    EACH (source, sources)
        PUSH(arena, members, sources.count > 1 ? member_for(arena, source) : (Member){source});
    for (int placed = 0; placed < members.count; placed += LAST(waves).count) {
        Strings awaited = {0};
        EACH (member, members)
            if (!member.is_placed)
                add_all(arena, &awaited, member.defines);
        Sources wave = take_wave(arena, members, awaited);
        /* Flang says what is wrong with modules that use each other. */
        PUSH(arena, waves, wave.count ? wave : take_wave(arena, members, (Strings){0}));
    }
    return waves;
}

static bool defines_module(Members members, const char *name)
{
    EACH (member, members)
        if (strings_contain(&member.defines, name))
            return true;
    return false;
}

Sources with_used_modules(Arena *arena, Sources sources, Sources candidates)
{
    Members chosen = {0}, others = {0};
    EACH (source, sources)
        PUSH(arena, chosen, member_for(arena, source));
    for (int i = 0; i < chosen.count; i++) {
        Strings uses = chosen.items[i].uses;
        EACH (name, uses)
            for (int k = 0; k < candidates.count && !defines_module(chosen, name); k++) {
                if (k == others.count)
                    PUSH(arena, others, member_for(arena, candidates.items[k]));
                if (strings_contain(&others.items[k].defines, name) && !others.items[k].has_program)
                    PUSH(arena, chosen, others.items[k]);
            }
    }
    Sources all = {0};
    EACH (member, chosen)
        PUSH(arena, all, member.source);
    return all;
}

/* The folder that the user has for modules is only read. */
static Strings with_own_modules(Arena *arena, Strings flags)
{
    const char *folder = scratch_path(arena, "modules");
    mkdir(folder, S_IRWXU);
    Strings words = {0};
    add_words(arena, &words, "-w", "-Qunused-arguments", "-J", folder, "-I", folder, NULL);
    EACH (flag, flags)
        PUSH(arena, words,
             strcmp(flag, "-module-dir") == 0 ? "-I"
             : starts_with(flag, "-J")        ? arena_format(arena, "-I%s", flag + strlen("-J"))
                                              : flag);
    return words;
}

FortranFile fortran_file_of(Arena *arena, const Source *source)
{
    return (FortranFile){source->file, source->directory,
                         separate_arguments(arena, with_own_modules(arena, source->flags)).for_clang};
}

Strings fortran_command(Arena *arena, const Source *source, FortranPurpose purpose)
{
    Strings words = with_own_modules(arena, source->flags), command = {0};
    PUSH(arena, words, source->file);
    if (purpose == FOR_PARALLEL_BUILD) {
        PUSH(arena, command, installed_path(arena, "bin/heddle-fc"));
        add_all(arena, &command, words);
        return command;
    }
    PUSH(arena, command, flang_path(arena));
    CompilerArguments arguments = read_flang_arguments(arena, words);
    add_all(arena, &command, purpose == FOR_ANALYSIS ? arguments.for_clang : arguments.for_sequential);
    /* Flang has no option that leaves LLVM's passes out, but a bisection may stop before the first. */
    if (purpose == FOR_ANALYSIS)
        add_words(arena, &command, "-O2", "-g", "-emit-llvm", "-mllvm", "-opt-bisect-limit=0", "-mllvm",
                  "-opt-bisect-verbose=false", NULL);
    return command;
}

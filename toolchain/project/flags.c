#include "toolchain/project/flags.h"

#include "toolchain/compiler/flang.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

/* How many words, from `word` on, choose the optimization or what the compiler writes. Heddle chooses both itself. */
static int words_to_drop(const char *word)
{
    if (matches_any(word, "-o --output -MF -MT -MQ -MJ --serialize-diagnostics"))
        return 2;
    return matches_any(word, "-c -S -E -v -- -fsyntax-only --coverage -o* --output=* -M* -Wp,-M* -O* -flto* "
                             "-save-temps* --save-temps* -gsplit-dwarf* -ffile-prefix-map=* -fdebug-prefix-map=* "
                             "-fprofile-* -ftest-coverage* -fcoverage-* -fdiagnostics-* -fplugin* -fpass-plugin=* "
                             "-fheddle-profile=* -fheddle-report=*");
}

void read_command(Arena *arena, Source *source, Strings words)
{
    Strings all = {0}, flags = {0};
    EACH (word, words)
        expand_response_files(arena, source->directory, word, &all);
    source->is_cpp = is_cpp_file(source->file);
    /* Launchers such as ccache may come before the compiler's name. */
    for (int i = 0; i < all.count && all.items[i][0] != '-'; i++)
        source->is_cpp |= i < all.count - 1 && strstr(basename(arena_format(arena, "%s", all.items[i])), "++") != NULL;
    for (int i = 0; i < all.count; i++) {
        const char *word = all.items[i];
        if (strcmp(word, "-Xclang") == 0 && i + 3 < all.count && strcmp(all.items[i + 1], "-include-pch") == 0)
            i += 3; /* CMake includes the header's text as well */
        else if (words_to_drop(word))
            i += words_to_drop(word) - 1;
        else if (takes_value(word) && i + 1 < all.count)
            add_words(arena, &flags, word, all.items[++i], NULL);
        else if (word[0] == '-' || word[0] == '@')
            PUSH(arena, flags, word);
    }
    source->flags = flags_for_file(arena, anchored_flags(arena, source->directory, flags), source->file);
}

Strings anchored_flags(Arena *arena, const char *directory, Strings flags)
{
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"};
    Strings anchored = {0};
    for (int i = 0; i < flags.count; i++) {
        PUSH(arena, anchored, flags.items[i]);
        if (strcmp(flags.items[i], "-Xclang") == 0 && i + 1 < flags.count) {
            PUSH(arena, anchored, flags.items[++i]);
            continue;
        }
        for (int k = 0; k < COUNT(options); k++) {
            if (!starts_with(flags.items[i], options[k]))
                continue;
            bool is_apart = strcmp(flags.items[i], options[k]) == 0 && i + 1 < flags.count;
            const char *path =
                absolute_path(arena, directory, is_apart ? flags.items[i + 1] : flags.items[i] + strlen(options[k]));
            if (access(path, F_OK) != 0)
                break;
            anchored.count--;
            /* Clang's driver would take a precompiled header that lies beside it, made with other flags. */
            if (strcmp(options[k], "-include") == 0)
                add_words(arena, &anchored, "-Xclang", options[k], "-Xclang", path, NULL);
            else
                add_words(arena, &anchored, options[k], path, NULL);
            i += is_apart;
            break;
        }
    }
    return anchored;
}

/* Other compilers differ from Clang in their `-f`, `-m` and `-g` options, and from Flang in warnings and standards. */
static bool may_be_foreign(const Strings *flags, int index, bool is_fortran)
{
    const char *flag = flags->items[index];
    return flag[0] == '-' && flag[1] && strchr(is_fortran ? "fmgWs" : "fmg", flag[1]) && !takes_value(flag) &&
           !starts_with(flag, "-fheddle") && !(index && takes_value(flags->items[index - 1]));
}

static Strings unknown_to_compiler(Arena *arena, Strings flags, bool is_fortran)
{
    Command question = {.output = "/dev/null", .errors = scratch_path(arena, "unknown")};
    add_words(arena, &question.words, is_fortran ? flang_path(arena) : llvm_tool(arena, "clang"), "-###", "-c",
              is_fortran ? "-xf95" : "-xc", "/dev/null", NULL);
    add_all(arena, &question.words, flags);
    run_command(arena, question);
    const char *answer = read_file(arena, question.errors).bytes;
    static const char *const complaints[] = {"unknown argument:", "unknown argument", "unsupported option"};
    Strings unknown = {0};
    /* Flang refuses a standard other than its own only when it compiles. */
    EACH (flag, flags)
        if (is_fortran && starts_with(flag, "-std=") && strcmp(flag, "-std=f2018") != 0)
            strings_add_once(arena, &unknown, flag);
    EACH (flag, flags)
        for (int i = 0; answer && i < COUNT(complaints); i++)
            if (strstr(answer, arena_format(arena, "%s '%s'", complaints[i], flag)))
                strings_add_once(arena, &unknown, flag);
    return unknown;
}

static void drop_flags(Arena *arena, Sources sources, bool is_fortran)
{
    Strings suspects = {0};
    EACH (source, sources)
        for (int i = 0; i < source->flags.count; i++)
            if (may_be_foreign(&source->flags, i, is_fortran))
                strings_add_once(arena, &suspects, source->flags.items[i]);
    Strings unknown = suspects.count ? unknown_to_compiler(arena, suspects, is_fortran) : suspects;
    if (unknown.count)
        tell("warning", "ignoring flags that %s does not have: %s", is_fortran ? "Flang" : "Clang",
             strings_join(arena, &unknown, " "));
    EACH (source, sources) {
        Strings kept = {0};
        EACH (flag, source->flags)
            if (!strings_contain(&unknown, flag))
                PUSH(arena, kept, flag);
        source->flags = kept;
    }
}

void drop_foreign_flags(Arena *arena, Sources sources)
{
    Sources by_language[2] = {0};
    EACH (source, sources) {
        Sources *own = &by_language[is_fortran_file(source->file)];
        PUSH(arena, *own, source);
    }
    drop_flags(arena, by_language[false], false);
    drop_flags(arena, by_language[true], true);
}

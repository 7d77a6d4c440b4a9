/* The `heddle` command: reads the call and hands it to a subcommand. */
#include "driver/commands.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const Subcommand *const subcommands[] = {&analyze_command, &try_command,     &annotate_command,
                                                &rewrite_command, &check_command,   &debug_command,
                                                &profile_command, &predict_command, &config_command};

/* Of one subcommand, or for NULL of all. */
static bool print_usage(FILE *stream, const Subcommand *only)
{
    for (size_t i = 0; i < COUNT(subcommands); i++)
        if (!only || only == subcommands[i])
            fprintf(stream, "%s heddle %s %s\n           %s\n", i && !only ? "      " : "usage:", subcommands[i]->name,
                    subcommands[i]->arguments, subcommands[i]->summary);
    if (!only)
        fputs("       heddle --version\n", stream);
    return fputs("\nPROGRAM is FILE... [-- COMPILER-FLAGS], or -p DIR [FILE...] [-- COMPILER-FLAGS] for the "
                 "compile_commands.json in DIR.\n"
                 "To build a program, use heddle-cc, heddle-c++ or heddle-fc in place of your compiler.\n",
                 stream) >= 0;
}

/* Reads the option at `*words`, and its value if that is the next word. */
static const char *read_option(Arena *arena, const Subcommand *subcommand, char ***words)
{
    const char *word = **words;
    for (const char *const *known = subcommand->options; *known; known++) {
        size_t length = strcspn(*known, "=");
        if (strncmp(word, *known, length) != 0)
            continue;
        if (word[length] == (*known)[length])
            return word;
        if (!word[length] && !*++*words)
            fail(STATUS_WRONG_CALL, "'%s' needs a value", word);
        if (!word[length])
            return arena_format(arena, "%s%s", *known, **words);
    }
    fail(STATUS_WRONG_CALL, "'heddle %s' has no option '%s'%s", subcommand->name, word,
         word[1] != '-' ? "; flags for the compiler go after '--'" : "; see 'heddle --help'");
}

static Call read_call(Arena *arena, const Subcommand *subcommand, char **words)
{
    Call call = {0};
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (matches_any(*words, "--help -h"))
            exit(!print_usage(stdout, subcommand));
        if ((*words)[0] == '-')
            PUSH(arena, call.options, read_option(arena, subcommand, &words));
        else
            PUSH(arena, call.files, *words);
    }
    while (*words && *++words)
        PUSH(arena, call.flags, *words);
    if (subcommand->needs_files && !call.files.count && !option_value(&call, "-p"))
        fail(STATUS_WRONG_CALL, "'heddle %s' needs a source file or '-p DIR'; see 'heddle --help'", subcommand->name);
    EACH (file, call.files) {
        struct stat status;
        if (access(file, R_OK) != 0 || stat(file, &status) != 0 || S_ISDIR(status.st_mode))
            fail(STATUS_FAULT, "cannot read '%s': %s", file, strerror(access(file, R_OK) != 0 ? errno : EISDIR));
    }
    return call;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr, NULL);
        return STATUS_WRONG_CALL;
    }
    if (matches_any(argv[1], "--help -h help"))
        return !print_usage(stdout, NULL);
    if (strcmp(argv[1], "--version") == 0)
        return puts("heddle " HEDDLE_VERSION) < 0;
    setlocale(LC_CTYPE, "C.UTF-8");
    SCOPED_ARENA *arena = arena_new();
    for (size_t i = 0; i < COUNT(subcommands); i++)
        if (strcmp(argv[1], subcommands[i]->name) == 0) {
            Call call = read_call(arena, subcommands[i], argv + 2);
            int status = subcommands[i]->run(arena, &call);
            if (fflush(stdout) != 0 || ferror(stdout))
                fail(STATUS_FAULT, "cannot write the output: %s", strerror(errno));
            return status;
        }
    fail(STATUS_WRONG_CALL, "unknown subcommand '%s'; see 'heddle --help'", argv[1]);
}

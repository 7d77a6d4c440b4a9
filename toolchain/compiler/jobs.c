#include "toolchain/compiler/jobs.h"

#include "toolchain/compiler/flang.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <regex.h>
#include <string.h>

static bool generates_code(const Strings *job)
{
    return (find_word(job, "-emit-obj") || find_word(job, "-emit-llvm") || strings_contain(job, "-S")) &&
           !strings_contain(job, "-ffreestanding");
}

/* These options read or write other files while code is generated, or leave nothing to parallelize. */
static bool can_be_repeated(const Strings *job)
{
    EACH (word, *job)
        if (matches_any(word,
                        "-O0* -split-dwarf-* -coverage-* -fprofile-* -fpass-plugin* -load* -opt-record-file* "
                        "-stack-usage-file* -fembed-* -fmemory-profile* -fthinlto-index* -fbasic-block-sections*"))
            return false;
    const char *language = word_after(job, "-x"), *output = word_after(job, "-o");
    return strings_contain(job, "-emit-obj") && language && strcmp(language, "ir") != 0 && output &&
           strcmp(output, "-") != 0;
}

Jobs ask_clang(Arena *arena, const char *clang, Strings words)
{
    Command question = {.input = "/dev/null", .output = "/dev/null", .errors = scratch_path(arena, "jobs")};
    add_words(arena, &question.words, clang, "-###", NULL);
    add_all(arena, &question.words, words);
    Jobs jobs = {.can_be_repeated = true};
    char *answer = run_command(arena, question) == 0 ? (char *)read_file(arena, question.errors).bytes : NULL;
    for (char *line; (line = strsep(&answer, "\n"));) {
        Strings job = split_words(arena, line);
        if (job.count == 2 && strcmp(job.items[0], "Target:") == 0)
            jobs.is_native = strncmp(job.items[1], native_triple(), strcspn(native_triple(), "-") + 1) == 0;
        if (!starts_with(line, " \""))
            continue;
        bool is_front_end = strings_contain(&job, "-cc1") || is_flang_job(&job);
        if (is_front_end)
            jobs.front_end = job;
        if (is_front_end && generates_code(&job)) {
            jobs.code_generation = job;
            jobs.can_be_repeated &= can_be_repeated(&job);
            strings_add_once(arena, &jobs.objects, word_after(&job, "-o"));
        }
        if (strings_contain(&job, "--eh-frame-hdr"))
            jobs.link = job;
    }
    return jobs;
}

/* How many words, from `word` on, concern only the source or the files of the first compilation. */
static int words_to_drop(const char *word)
{
    if (matches_any(
            word,
            "-o -main-file-name -dumpdir -dependency-file -MT -D -U -I -include -include-pch -isystem "
            "-iquote -internal-isystem -internal-externc-isystem -serialize-diagnostic-file -module-dir -ivfsoverlay"))
        return 2;
    return matches_any(word, "-v -R* -MP* -sys-header-deps* -fdepfile-entry=* -ftime-trace* -fsanitize-ignorelist=* "
                             "-fsanitize-system-ignorelist=* -fdebug-compilation-dir=* -fcoverage-compilation-dir=* "
                             "-fdebug-prefix-map=* -fmacro-prefix-map=* -fcoverage-prefix-map=*");
}

Strings options_for_bitcode(Arena *arena, Strings job)
{
    /* A job is `clang -cc1 OPTIONS -x LANGUAGE INPUT`. */
    Strings options = {0};
    for (int i = is_flang_job(&job) ? 1 : 2; i < job.count - 3;) {
        int dropped = words_to_drop(job.items[i]);
        if (!dropped)
            PUSH(arena, options, job.items[i]);
        i += dropped ? dropped : 1;
    }
    return options;
}

bool selects_remarks(const Strings *job, const char *option)
{
    const char *text = value_after(job, option, NULL);
    regex_t pattern;
    if (!text || regcomp(&pattern, text, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&pattern, "heddle", 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches;
}

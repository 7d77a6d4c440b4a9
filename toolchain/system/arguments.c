#include "toolchain/system/arguments.h"

#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *prefix, *values;
} choices[] = {{"fp=", "reorder strict"},  {"math=", "exact vector"}, {"restructure=", "on off"},
               {"scope=", "program file"}, {"dvmh=", "marked all"},   {"hoist=", "off neighbours loops calls"}};

static void check_target(Arena *arena, const char *target)
{
    static const char *const targets[] = {"threads", "cuda", "cuda-sim", "mpi", "mpi+cuda", "mpi+cuda-sim"};
    const Strings known = {(const char **)targets, COUNT(targets)};
    if (!strings_contain(&known, target))
        fail(STATUS_WRONG_CALL, "unknown target '%s' in -fheddle-target=; there are %s", target,
             strings_join(arena, &known, ", "));
    if (starts_with(target, "mpi") && !has_cluster_target(arena))
        fail(STATUS_WRONG_CALL,
             "the target '%s' needs Open MPI; install it (Debian: libopenmpi-dev), and build Heddle again", target);
}

static void read_assumptions(Arena *arena, CompilerArguments *arguments, const char *option, const char *names)
{
    do {
        const char *name = arena_format(arena, "%.*s", (int)strcspn(names, ","), names);
        if (!matches_any(name, "in-bounds no-overlap"))
            fail(STATUS_WRONG_CALL, "unknown assumption '%s'; there are 'in-bounds' and 'no-overlap'\n  %s\n  %*s^",
                 name, option, (int)(names - option), "");
        PUSH(arena, arguments->settings, arena_format(arena, "assume=%s", name));
        names += strlen(name);
    } while (*names++);
}

/* The link may run in another folder. */
static const char *profile_setting(Arena *arena, const char *path)
{
    if (access(path, R_OK) != 0)
        fail(STATUS_FAULT, "cannot read the profile '%s': %s", path, strerror(errno));
    return arena_format(arena, "profile=%s", real_path(arena, path));
}

/* Whether the setting is one of the `choices`. Ends the process if only its value is wrong. */
static bool is_choice(Arena *arena, const char *setting, const char *value)
{
    for (int i = 0; i < COUNT(choices); i++) {
        if (!starts_with(setting, choices[i].prefix))
            continue;
        if (matches_any(value, choices[i].values))
            return true;
        Strings values = split_words(arena, choices[i].values);
        const char *last = values.items[--values.count];
        fail(STATUS_WRONG_CALL, "unknown value '%s' in -fheddle-%s; it takes '%s' or '%s'", value, choices[i].prefix,
             strings_join(arena, &values, "', '"), last);
    }
    return false;
}

static void read_option(Arena *arena, CompilerArguments *arguments, const char *option)
{
    const char *setting = option + strlen("-fheddle-"), *value = strchr(option, '=') ? strchr(option, '=') + 1 : "";
    if (!*value && matches_any(setting, "profile= report="))
        fail(STATUS_WRONG_CALL, "%s needs a file name", option);
    bool is_plain = is_choice(arena, setting, value) || matches_any(setting, "verify blocks=*");
    if (starts_with(setting, "scope=")) {
        arguments->is_per_file = strcmp(value, "file") == 0;
    } else if (is_plain) {
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "target=")) {
        check_target(arena, value);
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "assume=")) {
        read_assumptions(arena, arguments, option, value);
    } else if (starts_with(setting, "profile=")) {
        PUSH(arena, arguments->settings, profile_setting(arena, value));
    } else if (starts_with(setting, "report=")) {
        if (!can_write(arena, value))
            fail(STATUS_FAULT, "cannot write the report '%s': %s", value, strerror(errno));
        arguments->report = value;
    } else if (strcmp(setting, "dvmh") == 0) {
        PUSH(arena, arguments->settings, "dvmh=marked");
    } else if (starts_with(setting, "watch=")) {
        PUSH(arena, arguments->settings, setting);
        arguments->is_per_file = true;
    } else {
        fail(STATUS_WRONG_CALL,
             "unknown option '%s'; Heddle's are -fheddle-target=, -fheddle-fp=, -fheddle-report=, "
             "-fheddle-assume=, -fheddle-math=, -fheddle-restructure=, -fheddle-scope=, -fheddle-hoist=, "
             "-fheddle-profile=, -fheddle-dvmh and -fheddle-verify",
             option);
    }
}

bool takes_value(const char *word)
{
    return matches_any(word, "-D -U -I -L -l -B -F -J -T -x -z -u -target -arch --param --sysroot -mllvm -mmlir "
                             "-Xclang -Xflang -Xlinker -Xassembler -Xpreprocessor -module-dir -fintrinsic-modules-path "
                             "-include -include-pch -imacros -isystem -iquote -idirafter -isysroot -iprefix "
                             "-iwithprefix -iwithprefixbefore -ivfsoverlay");
}

static bool is_dvmh_file(const char *path)
{
    return has_ending(path, ".cdv");
}

Strings flags_for_file(Arena *arena, Strings flags, const char *file)
{
    if (!is_dvmh_file(file))
        return flags;
    Strings all = {0};
    add_words(arena, &all, "-xc", "-fheddle-dvmh", NULL);
    add_all(arena, &all, flags);
    return all;
}

bool is_input(const Strings *words, int index)
{
    const char *before = index ? words->items[index - 1] : "";
    return words->items[index][0] != '-' && !takes_value(before) && !matches_any(before, "-o -MF -MT -MQ");
}

/* Tells Clang that the `.cdv` files among its inputs are C. Returns whether there is one. */
static bool name_languages(Arena *arena, Strings *words)
{
    Strings named = {0};
    bool has_dvmh_file = false, is_named = false;
    const char *language = "none";
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (starts_with(word, "-x")) {
            language = word[2] || i + 1 == words->count ? word + 2 : words->items[i + 1];
            is_named = false;
        } else if (is_input(words, i)) {
            has_dvmh_file |= is_dvmh_file(word);
            if (strcmp(language, "none") == 0 && is_named != is_dvmh_file(word))
                PUSH(arena, named, (is_named = !is_named) ? "-xc" : "-xnone");
        }
        PUSH(arena, named, word);
    }
    *words = named;
    return has_dvmh_file;
}

static void add_dvmh(Arena *arena, CompilerArguments *arguments)
{
    if (name_languages(arena, &arguments->for_clang) && !find_word(&arguments->settings, "dvmh="))
        PUSH(arena, arguments->settings, "dvmh=marked");
    add_all(arena, &arguments->for_sequential, arguments->for_clang);
    if (!find_word(&arguments->settings, "dvmh="))
        return;
    add_words(arena, &arguments->for_sequential, "-idirafter", installed_path(arena, "include"), NULL);
    /* A directive before a declaration becomes a statement after it. */
    add_words(arena, &arguments->for_clang, "--start-no-unused-arguments", "-idirafter",
              installed_path(arena, "include"), "-include", installed_path(arena, "include/heddle/dvmh.h"), "-Xclang",
              "-plugin-arg-heddle-pragmas", "-Xclang", "dvmh", "-Wno-declaration-after-statement",
              "--end-no-unused-arguments", NULL);
}

CompilerArguments separate_arguments(Arena *arena, Strings words)
{
    CompilerArguments arguments = {0};
    bool are_files = false;
    EACH (word, words) {
        /* Options are added at the end later, so `--` cannot stay. */
        if (are_files || strcmp(word, "--") == 0) {
            if (are_files)
                PUSH(arena, arguments.for_clang, word[0] == '-' && word[1] ? arena_format(arena, "./%s", word) : word);
            are_files = true;
            continue;
        }
        Strings expanded = {0};
        expand_response_files(arena, ".", word, &expanded);
        if (!find_word(&expanded, "-fheddle")) {
            PUSH(arena, arguments.for_clang, word);
            continue;
        }
        EACH (own, expanded) {
            if (!starts_with(own, "-fheddle"))
                PUSH(arena, arguments.for_clang, own);
            else if (starts_with(own, "-fheddle-"))
                read_option(arena, &arguments, own);
            else
                fail(STATUS_WRONG_CALL, "unknown option '%s'; Heddle's begin with -fheddle-", own);
        }
    }
    EACH (word, arguments.for_clang)
        if (arguments.report && is_same_file(word, arguments.report))
            fail(STATUS_WRONG_CALL, "the report would overwrite '%s'", word);
    return arguments;
}

CompilerArguments read_compiler_arguments(Arena *arena, Strings words)
{
    CompilerArguments arguments = separate_arguments(arena, words);
    /* A call that sets errno cannot be vectorized. */
    if (strcmp(value_after(&arguments.settings, "math=", "exact"), "vector") == 0)
        add_words(arena, &arguments.for_clang, "--start-no-unused-arguments", "-fno-math-errno",
                  "--end-no-unused-arguments", NULL);
    add_dvmh(arena, &arguments);
    arguments.link_settings = arguments.settings;
    return arguments;
}

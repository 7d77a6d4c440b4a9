#include "toolchain/system/arguments.h"

#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include "toolchain/system/installation.h"
#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_RESPONSE_FILE = 16 };

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *find_word(const Strings *words, const char *prefix)
{
    for (int i = words->count; i-- > 0;)
        if (starts_with(words->items[i], prefix))
            return words->items[i];
    return NULL;
}

Strings split_words(Arena *arena, const char *text)
{
    Strings words = {0};
    char *out = arena_allocate(arena, strlen(text) + 1);
    while (*(text += strspn(text, " \t\r\n\v\f"))) {
        PUSH(arena, words, out);
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1])
                *out++ = *++text;
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? '\0' : *text;
            else
                *out++ = *text;
        }
        out++;
    }
    return words;
}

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

static void check_hoisting(const char *value)
{
    static const char *const steps[] = {"off", "neighbours", "loops", "calls"};
    if (!strings_contain(&(Strings){(const char **)steps, COUNT(steps)}, value))
        fail(STATUS_WRONG_CALL,
             "unknown value '%s' in -fheddle-hoist=; it takes 'off', 'neighbours', 'loops' or 'calls'", value);
}

static void read_assumptions(Arena *arena, CompilerArguments *arguments, const char *option, const char *names)
{
    do {
        const char *name = arena_format(arena, "%.*s", (int)strcspn(names, ","), names);
        if (strcmp(name, "in-bounds") != 0 && strcmp(name, "no-overlap") != 0)
            fail(STATUS_WRONG_CALL, "unknown assumption '%s'; there are 'in-bounds' and 'no-overlap'\n  %s\n  %*s^",
                 name, option, (int)(names - option), "");
        PUSH(arena, arguments->settings, arena_format(arena, "assume=%s", name));
        names += strlen(name);
    } while (*names++);
}

static void check_choice(const char *name, const char *value, const char *one, const char *other)
{
    if (strcmp(value, one) != 0 && strcmp(value, other) != 0)
        fail(STATUS_WRONG_CALL, "unknown value '%s' in -fheddle-%s=; it takes '%s' or '%s'", value, name, one, other);
}

/* The link may run in another folder. */
static const char *profile_setting(Arena *arena, const char *path)
{
    if (!*path)
        fail(STATUS_WRONG_CALL, "-fheddle-profile= needs a file name");
    if (access(path, R_OK) != 0)
        fail(STATUS_FAULT, "cannot read the profile '%s': %s", path, strerror(errno));
    return arena_format(arena, "profile=%s", real_path(arena, path));
}

static void read_option(Arena *arena, CompilerArguments *arguments, const char *option)
{
    const char *setting = option + strlen("-fheddle-"), *value = strchr(option, '=') ? strchr(option, '=') + 1 : "";
    if (starts_with(setting, "target=")) {
        check_target(arena, value);
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "hoist=")) {
        check_hoisting(value);
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "fp=")) {
        check_choice("fp", value, "reorder", "strict");
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "math=")) {
        check_choice("math", value, "exact", "vector");
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "assume=")) {
        read_assumptions(arena, arguments, option, value);
    } else if (starts_with(setting, "restructure=")) {
        check_choice("restructure", value, "on", "off");
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "profile=")) {
        PUSH(arena, arguments->settings, profile_setting(arena, value));
    } else if (starts_with(setting, "scope=")) {
        check_choice("scope", value, "program", "file");
        arguments->is_per_file = strcmp(value, "file") == 0;
    } else if (starts_with(setting, "report=")) {
        if (!*value)
            fail(STATUS_WRONG_CALL, "-fheddle-report= needs a file name");
        char *path = arena_format(arena, "%s", value);
        if (access(value, W_OK) != 0 && (errno != ENOENT || access(dirname(path), W_OK) != 0))
            fail(STATUS_FAULT, "cannot write the report '%s': %s", value, strerror(errno));
        struct stat status;
        if (stat(value, &status) == 0 && S_ISDIR(status.st_mode))
            fail(STATUS_FAULT, "cannot write the report '%s': %s", value, strerror(EISDIR));
        arguments->report = value;
    } else if (strcmp(setting, "dvmh") == 0) {
        PUSH(arena, arguments->settings, "dvmh=marked");
    } else if (starts_with(setting, "dvmh=")) {
        check_choice("dvmh", value, "marked", "all");
        PUSH(arena, arguments->settings, setting);
    } else if (starts_with(setting, "watch=")) {
        PUSH(arena, arguments->settings, setting);
        arguments->is_per_file = true;
    } else if (strcmp(setting, "verify") == 0 || starts_with(setting, "blocks=")) {
        PUSH(arena, arguments->settings, setting);
    } else {
        fail(STATUS_WRONG_CALL,
             "unknown option '%s'; Heddle's are -fheddle-target=, -fheddle-fp=, -fheddle-report=, "
             "-fheddle-assume=, -fheddle-math=, -fheddle-restructure=, -fheddle-scope=, -fheddle-hoist=, "
             "-fheddle-profile=, -fheddle-dvmh and -fheddle-verify",
             option);
    }
}

static bool is_heddle_option(const char *word)
{
    return starts_with(word, "-fheddle");
}

/* The words of a response file, with those of the files that it names. Clang reports one that cannot be read. */
static void expand(Arena *arena, const char *word, int depth, Strings *words)
{
    const char *text = word[0] == '@' && depth < DEEPEST_RESPONSE_FILE ? read_file(arena, word + 1).bytes : NULL;
    if (!text) {
        PUSH(arena, *words, word);
        return;
    }
    Strings inner = split_words(arena, starts_with(text, "\xef\xbb\xbf") ? text + 3 : text);
    EACH (own, inner)
        expand(arena, own, strcmp(own, word) == 0 ? DEEPEST_RESPONSE_FILE : depth + 1, words);
}

void expand_response_files(Arena *arena, const char *word, Strings *words)
{
    expand(arena, word, 0, words);
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return strcmp(first, second) == 0 || (stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
                                          a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

bool takes_value(const char *word)
{
    static const char *const options[] = {"-D",
                                          "-U",
                                          "-I",
                                          "-L",
                                          "-l",
                                          "-B",
                                          "-F",
                                          "-x",
                                          "-z",
                                          "-u",
                                          "-target",
                                          "-arch",
                                          "--param",
                                          "--sysroot",
                                          "-mllvm",
                                          "-Xclang",
                                          "-Xflang",
                                          "-mmlir",
                                          "-J",
                                          "-module-dir",
                                          "-fintrinsic-modules-path",
                                          "-Xlinker",
                                          "-Xassembler",
                                          "-Xpreprocessor",
                                          "-include",
                                          "-include-pch",
                                          "-imacros",
                                          "-isystem",
                                          "-iquote",
                                          "-idirafter",
                                          "-isysroot",
                                          "-iprefix",
                                          "-iwithprefix",
                                          "-iwithprefixbefore",
                                          "-ivfsoverlay",
                                          "-T"};
    return strings_contain(&(Strings){(const char **)options, COUNT(options)}, word);
}

static bool is_dvmh_file(const char *path)
{
    return strrchr(path, '.') && strcmp(strrchr(path, '.'), ".cdv") == 0;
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
    static const char *const take_files[] = {"-o", "-MF", "-MT", "-MQ"};
    const char *before = index ? words->items[index - 1] : "";
    return words->items[index][0] != '-' && !takes_value(before) &&
           !strings_contain(&(Strings){(const char **)take_files, COUNT(take_files)}, before);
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
        expand_response_files(arena, word, &expanded);
        if (!find_word(&expanded, "-fheddle")) {
            PUSH(arena, arguments.for_clang, word);
            continue;
        }
        EACH (own, expanded) {
            if (!is_heddle_option(own))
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
    const char *math = find_word(&arguments.settings, "math=");
    if (math && strcmp(math, "math=vector") == 0)
        add_words(arena, &arguments.for_clang, "--start-no-unused-arguments", "-fno-math-errno",
                  "--end-no-unused-arguments", NULL);
    add_dvmh(arena, &arguments);
    arguments.link_settings = arguments.settings;
    return arguments;
}

#include "toolchain/compiler/compile.h"

#include "toolchain/compiler/flang.h"
#include "toolchain/compiler/jobs.h"
#include "toolchain/compiler/link_request.h"
#include "toolchain/compiler/unit.h"
#include "toolchain/profiles/cold.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"
#include "toolchain/system/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    bool is_fortran;
    CompilerArguments arguments;
    Jobs jobs;
    const char *findings; /* a file that gathers them, or NULL */
    Strings words;        /* Clang's or Flang's */
} Compilation;

static void tell_front_end(Compilation *compilation, const char *word)
{
    add_words(compilation->arena, &compilation->words, compilation->is_fortran ? "-Xflang" : "-Xclang", word, NULL);
}

static void add_setting(Compilation *compilation, const char *setting)
{
    tell_front_end(compilation, "-mllvm");
    tell_front_end(compilation, arena_format(compilation->arena, "-heddle=%s", setting));
}

static bool has_remarks(const Strings *job)
{
    return find_word(job, "-Rpass") || find_word(job, "-opt-record-file");
}

/* Counters need lines and findings need names. What the user did not ask for, the plugin takes out again. */
static void add_debug_information(Compilation *compilation, bool needs_names)
{
    const Strings *job = &compilation->jobs.code_generation;
    const char *kind = find_word(job, "-debug-info-kind=");
    /* It would lose the places where variables are declared, and the names of those whose address is taken. */
    if (needs_names && !compilation->is_fortran)
        tell_front_end(compilation, "-fexperimental-assignment-tracking=disabled");
    if (kind && (!strstr(kind, "=line-") || !needs_names))
        return;
    const char *with_names = compilation->is_fortran ? "-debug-info-kind=standalone" : "-debug-info-kind=constructor";
    tell_front_end(compilation, needs_names ? with_names : "-debug-info-kind=line-tables-only");
    PUSH(compilation->arena, compilation->arguments.settings,
         kind || has_remarks(job) ? "debug-info=lines" : "debug-info=none");
}

static Strings report_settings(const Compilation *compilation)
{
    Strings settings = {0};
    if (compilation->findings)
        add_words(compilation->arena, &settings, "append",
                  arena_format(compilation->arena, "report=%s", compilation->findings), NULL);
    return settings;
}

/* Has each object carry its bitcode and stay sequential. Returns what precedes the bitcode. */
static Contents embed_units(Compilation *compilation)
{
    Arena *arena = compilation->arena;
    Unit unit = {options_for_bitcode(arena, compilation->jobs.code_generation), compilation->arguments.settings};
    Contents prefix = unit_prefix(arena, &unit);
    add_setting(compilation, arena_format(arena, "embed=%s", save_file(scratch_path(arena, "unit"), prefix)));
    return prefix;
}

/* Returns the prefix of the units that the objects will carry, if they will. */
static Contents add_plugin(Compilation *compilation)
{
    Arena *arena = compilation->arena;
    const Jobs *jobs = &compilation->jobs;
    bool defers = jobs->can_be_repeated && !compilation->arguments.is_per_file;
    PUSH(arena, compilation->words, arena_format(arena, "-fpass-plugin=%s", installed_path(arena, "lib/heddle.so")));
    bool is_watched = find_word(&compilation->arguments.settings, "watch=");
    add_debug_information(compilation,
                          defers || is_watched || compilation->findings || has_remarks(&jobs->code_generation));
    Strings settings = defers && jobs->link.count ? (Strings){0} : report_settings(compilation);
    if (defers && jobs->link.count)
        PUSH(arena, settings, "quiet");
    add_all(arena, &settings, compilation->arguments.settings);
    EACH (setting, settings)
        add_setting(compilation, setting);
    return defers ? embed_units(compilation) : (Contents){0};
}

static void add_runtime(Arena *arena, Strings *words, const Strings *job)
{
    /* Every program gets the runtime, so that HEDDLE_STATS always answers. */
    if (!strings_contain(job, "-shared") && strings_contain(job, "-lc"))
        PUSH(arena, *words, "-Wl,--undefined=heddle_launch");
    PUSH(arena, *words, "-Wl,--push-state,--as-needed");
    /* Only the objects may know that the target is a cluster. */
    bool is_static = strings_contain(job, "-static");
    Strings libraries = is_static ? (Strings){0} : cluster_libraries(arena);
    add_all(arena, &libraries, runtime_libraries(arena, is_static || strings_contain(job, "-lgomp")));
    EACH (library, libraries)
        add_words(arena, words, "-Xlinker", library, NULL);
    PUSH(arena, *words, "-Wl,--pop-state");
}

/* Puts heddle-ld in the place of the linker that Clang chose. */
static void add_linker(Compilation *compilation, Strings own_settings)
{
    Arena *arena = compilation->arena;
    const Jobs *jobs = &compilation->jobs;
    Strings settings = report_settings(compilation);
    add_all(arena, &settings, own_settings);
    const Strings *asking = jobs->code_generation.count ? &jobs->code_generation : &compilation->arguments.for_clang;
    if (selects_remarks(asking, "-Rpass="))
        PUSH(arena, settings, "remarks=passed");
    if (selects_remarks(asking, "-Rpass-missed="))
        PUSH(arena, settings, "remarks=missed");
    setenv(LINKER_VARIABLE, jobs->link.items[0], true);
    setenv(SETTINGS_VARIABLE, strings_join(arena, &settings, "\n"), true);
    PUSH(arena, compilation->words,
         arena_format(arena, "%s=%s", compilation->is_fortran ? "-fuse-ld" : "--ld-path",
                      installed_path(arena, "bin/heddle-ld")));
}

/* Runs Clang with its temporary files in the scratch folder, where heddle-ld knows that no tool has changed them. */
static int run_clang(Compilation *compilation)
{
    Arena *arena = compilation->arena;
    Command command = {compilation->words};
    if (compilation->jobs.link.count)
        PUSH(arena, command.variables, arena_format(arena, "TMPDIR=%s", scratch_path(arena, "")));
    return run_command(arena, command);
}

int compile(Arena *arena, const char *compiler, Strings words)
{
    bool is_fortran = strcmp(compiler, "flang") == 0;
    Compilation compilation = {arena, is_fortran,
                               is_fortran ? read_flang_arguments(arena, words) : read_compiler_arguments(arena, words)};
    const char *clang = is_fortran ? flang_path(arena) : llvm_tool(arena, compiler);
    const char *report = compilation.arguments.report;
    check_profile_of(arena, &compilation.arguments);
    Strings own_settings = compilation.arguments.link_settings, given = {0};
    /* The last -O option wins. */
    if (is_fortran)
        PUSH(arena, given, "-O2");
    else
        add_words(arena, &given, "--start-no-unused-arguments", "-O2", "--end-no-unused-arguments", NULL);
    add_all(arena, &given, compilation.arguments.for_clang);
    const Jobs *jobs = &compilation.jobs;
    compilation.jobs = ask_clang(arena, clang, given);
    compilation.findings = report ? scratch_path(arena, "findings.json") : NULL;

    add_words(arena, &compilation.words, clang, jobs->front_end.count ? "-O2" : NULL, NULL);
    if (jobs->front_end.count && !is_fortran)
        PUSH(arena, compilation.words,
             arena_format(arena, "-fplugin=%s", installed_path(arena, "lib/heddle-pragmas.so")));
    Contents prefix = jobs->is_native && jobs->code_generation.count ? add_plugin(&compilation) : (Contents){0};
    add_all(arena, &compilation.words, compilation.arguments.for_clang);
    if (jobs->is_native && jobs->link.count) {
        if (!strings_contain(&jobs->link, "-r"))
            add_runtime(arena, &compilation.words, &jobs->link);
        add_linker(&compilation, own_settings);
    }

    int status = run_clang(&compilation);
    if (prefix.size && !jobs->link.count)
        EACH (object, jobs->objects)
            seal_object(arena, object, prefix);
    if (status == 0 && report && (jobs->code_generation.count || jobs->link.count))
        save_file(report, contents_of(json_text(arena, read_findings(arena, compilation.findings))));
    return status;
}

#include "driver/compile.h"

#include "driver/arguments.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/process.h"
#include "driver/report.h"

#include <errno.h>
#include <string.h>

/* What Clang means to do with a command line. Each list is one job's words, or empty if there is no such job. */
typedef struct {
    bool is_native;
    Strings front_end, code_generation, link;
} Jobs;

static bool generates_code(const Strings *job)
{
    return (find_word(job, "-emit-obj") || find_word(job, "-emit-llvm") || strings_contain(job, "-S")) &&
           !strings_contain(job, "-ffreestanding");
}

/* Clang itself is asked, since only it knows all its options. If it objects, there are no jobs, and it will say why. */
static Jobs ask_clang(Arena *arena, const char *clang, Strings words)
{
    Command question = {.input = "/dev/null", .output = "/dev/null", .errors = scratch_path(arena, "jobs")};
    add_words(arena, &question.words, clang, "-###", NULL);
    add_all(arena, &question.words, words);
    Jobs jobs = {0};
    char *answer = run_command(arena, question) == 0 ? (char *)read_file(arena, question.errors).bytes : NULL;
    for (char *line; (line = strsep(&answer, "\n"));) {
        Strings job = split_words(arena, line);
        if (job.count == 2 && strcmp(job.items[0], "Target:") == 0)
            jobs.is_native = strncmp(job.items[1], native_triple(), strcspn(native_triple(), "-") + 1) == 0;
        if (!starts_with(line, " \""))
            continue;
        if (strings_contain(&job, "-cc1"))
            jobs.front_end = job;
        if (strings_contain(&job, "-cc1") && generates_code(&job))
            jobs.code_generation = job;
        if (strings_contain(&job, "--eh-frame-hdr") && !strings_contain(&job, "-r"))
            jobs.link = job;
    }
    return jobs;
}

static void add_setting(Arena *arena, Strings *words, const char *setting)
{
    add_words(arena, words, "-Xclang", "-mllvm", "-Xclang", arena_format(arena, "-heddle=%s", setting), NULL);
}

/* Counters need lines and findings need names. What the user did not ask for, the plugin takes out again. */
static void add_debug_information(Arena *arena, Strings *words, const Strings *job, bool needs_names)
{
    const char *kind = find_word(job, "-debug-info-kind=");
    bool has_names = kind && !strstr(kind, "=line-"),
         has_remarks = find_word(job, "-Rpass") || find_word(job, "-opt-record-file");
    needs_names |= has_remarks;
    if (has_names || (kind && !needs_names))
        return;
    add_words(arena, words, "-Xclang",
              needs_names ? "-debug-info-kind=constructor" : "-debug-info-kind=line-tables-only", NULL);
    add_setting(arena, words, kind || has_remarks ? "debug-info=lines" : "debug-info=none");
}

static void add_runtime(Arena *arena, Strings *words, const Strings *job)
{
    /* Every program gets the runtime, so that HEDDLE_STATS always answers. */
    if (!strings_contain(job, "-shared") && strings_contain(job, "-lc"))
        PUSH(arena, *words, "-Wl,--undefined=heddle_launch");
    PUSH(arena, *words, "-Wl,--push-state,--as-needed");
    Strings libraries = runtime_libraries(arena, strings_contain(job, "-static") || strings_contain(job, "-lgomp"));
    EACH (library, libraries)
        add_words(arena, words, "-Xlinker", library, NULL);
    PUSH(arena, *words, "-Wl,--pop-state");
}

int compile(Arena *arena, const char *compiler, Strings words)
{
    CompilerArguments arguments = read_compiler_arguments(arena, words);
    const char *clang = llvm_tool(arena, compiler), *findings = scratch_path(arena, "findings.json");
    Jobs jobs = ask_clang(arena, clang, arguments.for_clang);
    Command command = {0};
    PUSH(arena, command.words, clang);
    if (jobs.front_end.count && !find_word(&jobs.front_end, "-O"))
        PUSH(arena, command.words, "-O2");
    if (jobs.is_native && jobs.code_generation.count) {
        PUSH(arena, command.words, arena_format(arena, "-fpass-plugin=%s", installed_path(arena, "lib/heddle.so")));
        add_debug_information(arena, &command.words, &jobs.code_generation, arguments.report != NULL);
        if (arguments.report)
            add_words(arena, &arguments.settings, "append", arena_format(arena, "report=%s", findings), NULL);
        EACH (setting, arguments.settings)
            add_setting(arena, &command.words, setting);
    }
    add_all(arena, &command.words, arguments.for_clang);
    if (jobs.is_native && jobs.link.count)
        add_runtime(arena, &command.words, &jobs.link);

    int status = run_command(arena, command);
    if (status == 0 && arguments.report && jobs.code_generation.count) {
        const char *text = findings_text(arena, read_findings(arena, findings));
        if (!write_file(arguments.report, (Contents){text, strlen(text)}))
            fail(STATUS_FAULT, "cannot write the report '%s': %s", arguments.report, strerror(errno));
    }
    return status;
}

#include "passes/pipeline.h"

#include "analysis/findings.h"
#include "passes/settings.h"
#include "transform/extract.h"
#include "transform/lower.h"

#include <errno.h>
#include <isl/options.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Program program;
    Canonicalizer *canonicalizer;
    Findings *findings;
    LIST(Splice) splices;
} Run;

/* How a launch bears on the loops inside its own. */
typedef struct {
    int line;
    int levels;       /* further levels that it splits */
    bool is_doubtful; /* they get launches of their own too */
} Cover;

static void decide(Run *run, json_object *entry, bool on_threads, const char *why)
{
    add_decision(run->findings, entry, on_threads ? "threads" : "sequential", why);
}

static void remark(LLVMValueRef function, BridgeLoop *loop, bool is_launched, const char *why)
{
    SCOPED_ARENA *arena = arena_new();
    const char *text = arena_format(arena, "loop %s: %s", is_launched ? "runs on threads" : "stays sequential", why);
    bridge_remark(function, bridge_loop_location(loop), is_launched, is_launched ? "Parallelized" : "Sequential", text);
}

/* Analyses, plans and lowers one loop. Returns the cover of the loops inside it, whose line is -1 if there is none. */
static Cover handle_loop(Run *run, LLVMValueRef function, BridgeFlow *flow, BridgeLoop *loop, Cover around)
{
    bool is_covered = around.line >= 0 && !around.is_doubtful;
    Cover inside = {around.line, around.levels - 1, around.is_doubtful};
    if (is_covered && !run->program.explains)
        return inside;
    SCOPED_ARENA *arena = arena_new();
    json_object *entry = add_loop_entry(run->findings, function, loop);
    const char *reason = reason_to_leave(function);
    Extract *extract = reason ? NULL : extract_loop(arena, &run->program, run->canonicalizer, flow, loop);
    if (!extract) {
        reason = reason ? reason : "it has a computed or assembly jump, or a very large variable";
        add_entry_blocker(
            entry, arena,
            (Blocker){"unsupported", reason, "compile this function as ordinary optimized code", NULL, NULL});
        decide(run, entry, false, reason);
        remark(function, loop, false, reason);
        return inside;
    }
    Nest *nest = analyze_nest(arena, &run->program, extract);
    if (run->program.explains)
        describe_nest(entry, nest);
    if (is_covered) {
        decide(run, entry, around.levels > 0,
               arena_format(arena,
                            around.levels > 0 ? "it is split together with the loop at line %d"
                                              : "it runs within the parallel loop at line %d",
                            around.line));
        return inside;
    }
    const Plan *plan = plan_nest(nest);
    decide(run, entry, plan->rank, plan->why);
    remark(function, loop, plan->rank, plan->why);
    if (!plan->rank)
        return inside;
    if (!run->program.options.only_analyze) {
        isl_ctx_set_max_operations(run->program.isl, 0);
        PUSH(run->program.arena, run->splices, prepare_splice(run->program.arena, extract, lower_plan(plan)));
    }
    return (Cover){position_of(arena, bridge_loop_location(loop)).line, plan->rank - 1, plan->is_doubtful};
}

static void handle_function(Run *run, LLVMValueRef function)
{
    Arena *arena = run->program.arena;
    BridgeFlow *flow = flow_of(arena, function);
    Map covers = {0};
    /* A header comes after those of the loops around it; in the function's own order, loops come as in the source. */
    LIST(BridgeLoop *) pending = {0};
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        for (; loop && !map_get(&covers, loop); loop = bridge_loop_parent(loop))
            PUSH(arena, pending, loop);
        while (pending.count) {
            loop = pending.items[--pending.count];
            const Cover *around =
                bridge_loop_parent(loop) ? map_get(&covers, bridge_loop_parent(loop)) : &(Cover){.line = -1};
            Cover *cover = NEW(arena, Cover);
            *cover = handle_loop(run, function, flow, loop, *around);
            map_put(arena, &covers, loop, cover);
        }
    }
}

static void parallelize(Run *run)
{
    Values functions = {0};
    EACH_FUNCTION (function, run->program.module)
        if (!LLVMIsDeclaration(function) && !is_generated(function))
            PUSH(run->program.arena, functions, function);
    EACH (function, functions)
        if (!reason_to_leave(function))
            canonicalize(run->canonicalizer, function);
    EACH (function, functions)
        if (LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
            handle_function(run, function);
    /* Hosts change last, so that every extract is made from sequential code. */
    EACH (site, run->splices)
        splice(&site);
}

static void write_findings(Run *run)
{
    const Options *options = &run->program.options;
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    if (!options->report && !options->only_analyze)
        return;
    FILE *file = options->report ? fopen(options->report, options->appends_report ? "a" : "w") : stdout;
    if (!file || fprintf(file, "%s\n", json_object_to_json_string_ext(run->findings->document, style)) < 0 ||
        (file == stdout ? fflush(file) : fclose(file)) != 0)
        bridge_error(run->program.module,
                     arena_format(run->program.arena, "cannot write the findings to '%s': %s",
                                  options->report ? options->report : "standard output", strerror(errno)));
}

/* Whether this is the first time: a pipeline may reach the plugin twice, as may bitcode that is compiled again. */
static bool claim(LLVMModuleRef module)
{
    static const char mark[] = "heddle.done";
    if (LLVMGetNamedMetadata(module, mark, sizeof mark - 1))
        return false;
    LLVMGetOrInsertNamedMetadata(module, mark, sizeof mark - 1);
    return true;
}

static bool has_64_bit_pointers(LLVMModuleRef module)
{
    return LLVMPointerSize(LLVMGetModuleDataLayout(module)) == sizeof(int64_t);
}

static void release_isl(void *isl)
{
    isl_ctx_free(isl);
}

void heddle_run(LLVMModuleRef module, const char *const *words, int word_count)
{
    SCOPED_ARENA *arena = arena_new();
    Settings settings = {0};
    const char *unknown = read_settings(&settings, words, word_count);
    if (unknown) {
        bridge_error(module, arena_format(arena, "unknown Heddle setting '%s'", unknown));
        return;
    }
    Run run = {.program = {.arena = arena, .module = module, .isl = isl_ctx_alloc(), .options = settings.options}};
    arena_defer(arena, release_isl, run.program.isl);
    isl_options_set_on_error(run.program.isl, ISL_ON_ERROR_CONTINUE);
    run.program.explains = settings.options.only_analyze || settings.options.report || bridge_remarks_enabled(module);
    run.canonicalizer = canonicalizer_new(arena);
    run.findings = findings_new(arena);
    if (has_64_bit_pointers(module) && (settings.options.only_analyze || claim(module)))
        parallelize(&run);
    write_findings(&run);
    if (settings.keep == DEBUG_INFO_NONE)
        LLVMStripModuleDebugInfo(module);
    else if (settings.keep == DEBUG_INFO_LINES)
        bridge_keep_only_lines(module);
    if (settings.verifies)
        LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
}

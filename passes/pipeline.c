#include "passes/pipeline.h"

#include "analysis/findings.h"
#include "passes/nests.h"
#include "passes/settings.h"
#include "transform/extract.h"
#include "transform/lower.h"

#include <errno.h>
#include <isl/options.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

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

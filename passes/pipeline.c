#include "passes/pipeline.h"

#include "analysis/findings.h"
#include "analysis/focus.h"
#include "analysis/surroundings.h"
#include "bridge/modules.h"
#include "passes/assembly.h"
#include "passes/linking.h"
#include "passes/nests.h"
#include "passes/originals.h"
#include "support/unit.h"
#include "transform/device/cluster.h"
#include "transform/fortran/conventions.h"
#include "transform/lower.h"
#include "transform/pragmas.h"
#include "transform/teams/teams.h"
#include "transform/watch/watch.h"

#include <errno.h>
#include <isl/options.h>
#include <stdio.h>
#include <string.h>

static void mark_with_callers(Arena *arena, Map *marked, LLVMValueRef function)
{
    Values pending = {0};
    PUSH(arena, pending, function);
    while (pending.count) {
        function = pending.items[--pending.count];
        if (map_mark(arena, marked, function))
            EACH_USER (user, function)
                if (LLVMIsAInstruction(user))
                    PUSH(arena, pending, function_of(user));
    }
}

static bool calls_through_pointer(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_call(instruction) && !callee_of(instruction))
                return true;
    return false;
}

/* The functions that must keep their order of sums: those of strict units, and any that could inline one. */
static Map strict_functions(const WholeProgram *whole)
{
    Map strict = {0};
    EACH (origin, whole->origins)
        if (origin->unit->settings.options.strict_floating_point && LLVMIsAFunction(origin->global) &&
            !LLVMIsDeclaration(origin->global))
            mark_with_callers(whole->arena, &strict, origin->global);
    bool is_pointed_to = false;
    EACH_FUNCTION (function, whole->module)
        EACH_USER (user, function)
            is_pointed_to |= map_get(&strict, function) && callee_of(user) != function;
    EACH_FUNCTION (function, whole->module)
        if (is_pointed_to && calls_through_pointer(function))
            mark_with_callers(whole->arena, &strict, function);
    return strict;
}

/* A program has a device or a cluster if any of its units asks for one, and hoists as far as all allow. */
static Options common_options(const Program *program, const WholeProgram *whole)
{
    Options all = program->options;
    for (int i = 0; whole && i < whole->units.count; i++) {
        const Options *own = &whole->units.items[i]->settings.options;
        all.device = all.device ? all.device : own->device;
        all.is_cluster |= own->is_cluster;
        all.hoisting = own->hoisting > all.hoisting ? own->hoisting : all.hoisting;
    }
    return all;
}

static Surroundings surroundings_of(Program *program, Options common, const WholeProgram *whole)
{
    Surroundings surroundings = survey_surroundings(program, common);
    /* A list of destructors stays in its unit. */
    for (int i = 0; whole && i < whole->units.count; i++)
        surroundings.has_epilogue |= LLVMGetNamedGlobal(whole->units.items[i]->module, "llvm.global_dtors") != NULL;
    return surroundings;
}

static void hoist_transfers(Run *run)
{
    EACH (site, run->splices)
        map_mark(run->program.arena, &run->spans.gated, site.preheader);
    widen_spans(&run->spans);
    if (run->program.explains)
        describe_spans(&run->spans, run->findings);
    EACH (site, run->splices)
        assign_role(&run->spans, &site);
}

/* Hosts change last, so that every extract is made from sequential code. */
static void change_hosts(Run *run)
{
    enter_compared_blocks(&run->compared);
    bracket_loops(&run->spans);
    EACH (site, run->splices)
        splice(&site);
    fall_back_on_teams(&run->worksharing, &run->spans);
    leave_compared_blocks(&run->compared);
    if (run->spans.regions.count)
        bracket_accesses(&run->spans);
    if (run->program.surroundings.is_cluster)
        enrol_in_cluster(&run->program);
}

static void parallelize(Run *run, const WholeProgram *whole)
{
    Map strict = whole ? strict_functions(whole) : (Map){0};
    Values functions = {0};
    EACH_FUNCTION (function, run->program.module)
        if (!LLVMIsDeclaration(function) && !is_generated(function))
            PUSH(run->program.arena, functions, function);
    BridgeBodies *originals = save_originals(run->program.arena, run->program.module, functions);
    EACH (function, functions)
        if (run->program.options.block_list)
            note_subscripts(function);
    anchor_pragmas(&run->program);
    Options common = common_options(&run->program, whole);
    obey_directives(&run->program, common.is_cluster);
    EACH (function, functions)
        if (!reason_to_leave(function))
            canonicalize(run->canonicalizer, function);
    if ((common.device || common.is_cluster) && !common.block_list)
        flatten_regions(&run->worksharing, functions);
    prepare_fortran(&run->program, run->canonicalizer, functions);
    read_pragmas(&run->program);
    run->program.surroundings = surroundings_of(&run->program, common, whole);
    if (run->program.options.block_list)
        find_compared_blocks(&run->compared, functions, whole != NULL);
    EACH (function, functions) {
        const Origin *origin = whole ? map_get(&whole->origin_of, function) : NULL;
        if (origin) {
            run->program.options = origin->unit->settings.options;
            run->program.options.strict_floating_point = map_get(&strict, function) != NULL;
        }
        if (LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage && !is_replaced(&run->worksharing, function) &&
            !is_combiner(function) && is_in_focused_file(run->program.options.focus, function))
            handle_function(run, function);
    }
    if (run->program.explains)
        describe_program(run->findings, &run->program);
    if (run->program.surroundings.has_spans)
        hoist_transfers(run);
    if (!run->program.options.only_analyze)
        change_hosts(run);
    drop_unused_versions(&run->worksharing);
    if (common.is_cluster)
        spread_regions(&run->program, run->findings);
    restore_originals(originals, functions);
}

static void write_findings(Run *run)
{
    const Options *options = &run->program.options;
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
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

/* Takes a module through Heddle. `whole` tells the options of each function, or is NULL where all have the same. */
static void run_on(Arena *arena, LLVMModuleRef module, Options options, const WholeProgram *whole)
{
    Run *run = NEW(arena, Run);
    run->program = (Program){.arena = arena, .module = module, .isl = isl_ctx_alloc(), .options = options};
    arena_defer(arena, release_isl, run->program.isl);
    isl_options_set_on_error(run->program.isl, ISL_ON_ERROR_CONTINUE);
    run->program.explains = options.only_analyze || options.report || bridge_remarks_enabled(module);
    run->canonicalizer = canonicalizer_new(arena, &fortran_conventions);
    run->findings = findings_new(arena);
    run->spans = (Spans){&run->program, run->canonicalizer, {&run->program}};
    run->worksharing = (Worksharing){&run->program, run->canonicalizer};
    run->compared = (ComparedBlocks){&run->program, run->canonicalizer};
    if (has_64_bit_pointers(module))
        parallelize(run, whole);
    if (options.report || options.only_analyze)
        write_findings(run);
}

/* Leaves the loops for the link. They are analysed now only if somebody asks what this file alone shows. */
static const char *embed_unit(Arena *arena, LLVMModuleRef module, const Settings *settings)
{
    LLVMMemoryBufferRef prefix;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(settings->embed, &prefix, &error))
        return arena_format(arena, "cannot read '%s': %s", settings->embed, error);
    if (!settings->is_quiet && (settings->options.report || bridge_remarks_enabled(module))) {
        Options options = settings->options;
        options.only_analyze = true;
        options.block_list = NULL;
        options.report = options.report ? options.report : "/dev/null";
        LLVMModuleRef copy = LLVMCloneModule(module);
        Arena *own = arena_new();
        run_on(own, copy, options, NULL);
        arena_free(own);
        LLVMDisposeModule(copy);
    }
    if (has_64_bit_pointers(module))
        bridge_embed_module(module, UNIT_SECTION, (BridgeText){LLVMGetBufferStart(prefix), LLVMGetBufferSize(prefix)});
    LLVMDisposeMemoryBuffer(prefix);
    return NULL;
}

/* The units refer to each other, and the process is about to end, so their context is never disposed of. */
static const char *run_on_link(Arena *arena, const Settings *settings, Strings words)
{
    json_object *manifest = json_object_from_file(settings->manifest);
    if (!manifest)
        return json_util_get_last_err();
    LLVMContextRef context = LLVMContextCreate();
    bridge_print_remarks(context, settings->prints_passed, settings->prints_missed);
    WholeProgram whole = {arena, LLVMModuleCreateWithNameInContext("program", context)};
    const char *fault = join_units(&whole, manifest, words);
    if (!fault) {
        Arena *own = arena_new();
        run_on(own, whole.module, settings->options, &whole);
        arena_free(own);
        fault = write_changed_units(&whole);
    }
    json_object_put(manifest);
    return fault;
}

void heddle_run(LLVMModuleRef module, const char *const *words, int word_count)
{
    SCOPED_ARENA *arena = arena_new();
    Settings settings = {0};
    const char *fault = read_settings(&settings, words, word_count);
    adopt_fortran_markers(module, settings.watch != NULL);
    if (fault) {
        fault = arena_format(arena, "unknown Heddle setting '%s'", fault);
    } else if (settings.watch) {
        fault = claim(module) ? watch_module(arena, module, settings.watch) : NULL;
    } else if (settings.manifest) {
        fault = run_on_link(arena, &settings, (Strings){(const char **)words, word_count, word_count});
    } else if (settings.embed && !assembly_reads_files(module)) {
        fault = embed_unit(arena, module, &settings);
    } else if (settings.options.only_analyze || claim(module)) {
        if (settings.is_whole)
            internalize_module(module);
        run_on(arena, module, settings.options, NULL);
    }
    if (fault)
        bridge_error(module, fault);
    else
        finish_module(module, &settings);
}

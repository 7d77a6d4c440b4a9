/* Decides which regions spread, and hands their forks to the runtime. */
#include "transform/teams/teams.h"

#include "analysis/effects.h"
#include "analysis/host_calls.h"
#include "analysis/names.h"
#include "runtime/team_abi.h"
#include "support/json.h"
#include "transform/announcing.h"
#include "transform/lower.h"
#include "transform/teams/region.h"

#include <stdlib.h>

/* A fork's operands, of which only Flang's have a condition; and the parameters of a body before the shared ones. */
enum { FORK_PLACE = 0, FORK_BODY = 2, FORK_CONDITION = 3, THREAD_PARAMETERS = 2 };

static const char flangs_place[] = ";FIRModule;"; /* then the function, line and column */
static const char forks[] = " __kmpc_fork_call __kmpc_fork_call_if __kmpc_fork_teams ";

static Values calls_of(const Teams *teams, const char *names)
{
    Values calls = {0};
    EACH_FUNCTION (function, teams->program->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (call, block)
                if (*external_callee(call) && is_word_of(names, external_callee(call)))
                    PUSH(teams->arena, calls, call);
    return calls;
}

/* The team of a planned loop that was not launched stays as it is. */
static bool can_be_replaced(const TeamRegion *region)
{
    return is_users_code(function_of(region->fork)) && opcode(region->fork) == LLVMCall &&
           has_prefix(external_callee(region->fork), "__kmpc_fork_call") &&
           LLVMIsAFunction(operand(region->fork, FORK_BODY));
}

/* Flang gives a fork the position of some statement in its region. The library's record has that of the directive. */
static void place_at_directive(LLVMValueRef fork)
{
    LLVMValueRef place = LLVMIsAGlobalVariable(operand(fork, FORK_PLACE)),
                 record = place ? LLVMGetInitializer(place) : NULL;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(fork);
    size_t length;
    const char *text =
        LLVMIsAConstantStruct(record) ? constant_text(operand(record, LLVMGetNumOperands(record) - 1), &length) : NULL;
    if (!text || !location || !has_prefix(text, flangs_place))
        return;
    char *end = strchr(text + strlen(flangs_place), ';');
    unsigned line = (unsigned)strtoul(end + 1, &end, 10), column = (unsigned)strtoul(end + 1, NULL, 10);
    LLVMInstructionSetDebugLoc(fork, LLVMDIBuilderCreateDebugLocation(LLVMGetValueContext(fork), line, column,
                                                                      LLVMDILocationGetScope(location),
                                                                      LLVMDILocationGetInlinedAt(location)));
}

static void add_region(Teams *teams, LLVMValueRef fork)
{
    LLVMValueRef body = LLVMIsAFunction(operand(fork, FORK_BODY)),
                 entry = LLVMGetNamedFunction(teams->program->module, "main");
    place_at_directive(fork);
    TeamRegion *region = NEW(teams->arena, TeamRegion);
    *region = (TeamRegion){fork, reach_of(teams, body, false), reach_of(teams, body, true)};
    PUSH(teams->arena, teams->regions, region);
    Values globals = {0};
    EACH (instruction, region->all.instructions)
        add_named_globals(teams->arena, &globals, instruction);
    EACH (global, globals)
        if (LLVMIsThreadLocal(global))
            PUSH(teams->arena, region->thread_locals, global);
    region->obstacle = !entry || LLVMIsDeclaration(entry) ? "only a whole program can share its memory"
                       : !can_be_replaced(region)         ? "its team is started in a way that is not supported"
                                                          : obstacle_to_spreading(teams, region);
}

/* A thread must find its threadprivate variables again. Returns whether that has kept another region on rank 0. */
static bool keep_with(const Teams *teams, const TeamRegion *kept)
{
    Arena *arena = teams->arena;
    bool has_kept = false;
    EACH (region, teams->regions)
        EACH (variable, kept->thread_locals)
            if (!region->obstacle && is_among(&region->thread_locals, variable)) {
                region->obstacle =
                    arena_format(arena, "the region%s stays there, and has the threadprivate `%s` too",
                                 at_line_of(arena, region, kept->fork), pointer_name(arena, teams->program, variable));
                has_kept = true;
            }
    return has_kept;
}

static void keep_threadprivates_together(const Teams *teams)
{
    for (bool has_kept = true; has_kept;) {
        has_kept = false;
        EACH (region, teams->regions)
            has_kept |= region->obstacle && keep_with(teams, region);
    }
}

/* A profile finds the variable of a page fault among these. */
static void describe_accesses(const Teams *teams, const TeamRegion *region, json_object *entry)
{
    add_array(entry, "accesses");
    EACH (instruction, region->away.instructions) {
        LLVMValueRef pointer = opcode(instruction) == LLVMLoad || opcode(instruction) == LLVMStore
                                   ? accessed_pointer(instruction)
                               : LLVMIsAMemIntrinsic(instruction) ? operand(instruction, 0)
                                                                  : NULL;
        Position position = position_of(teams->arena, LLVMInstructionGetDebugLoc(instruction));
        const char *name =
            pointer && position.line && !LLVMIsAAllocaInst(pointer) && !is_generated(function_of(instruction))
                ? pointer_name(teams->arena, teams->program, pointer)
                : NULL;
        if (name && *name != '.') {
            json_object *access = append_object(entry, "accesses");
            add_text(access, "name", name);
            add_position(access, position);
        }
    }
}

static void explain(const Teams *teams, Findings *findings, const TeamRegion *region)
{
    LLVMValueRef host = function_of(region->fork);
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(region->fork);
    const char *why = region->obstacle ? region->obstacle : "its threads are spread over the ranks, which share pages";
    bridge_remark(host, location, !region->obstacle, region->obstacle ? "Kept" : "Spread",
                  arena_format(teams->arena, "region runs on %s: %s",
                               region->obstacle ? "rank 0's threads" : "the cluster", why));
    json_object *entry = append_object(function_entry(findings, host), "regions");
    add_position(entry, position_of(teams->arena, location));
    add_text(entry, "runs_on", region->obstacle ? "threads" : "cluster");
    add_text(entry, "why", why);
    if (!region->obstacle)
        describe_accesses(teams, region, entry);
}

/* Whether the program can tell how large its teams are. */
static bool sees_teams(const Teams *teams)
{
    EACH (region, teams->regions)
        if (region->thread_locals.count)
            return true;
    return calls_of(teams, " omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_set_num_threads"
                           " omp_get_thread_num_ omp_get_num_threads_ omp_get_max_threads_ omp_set_num_threads_ ")
        .count;
}

/* Without a loop to share out, even the number of its threads shows in its results. */
static bool shares_loop(const TeamRegion *region)
{
    EACH (instruction, region->all.instructions)
        if (has_prefix(external_callee(instruction), "__kmpc_for_static_init") ||
            has_prefix(external_callee(instruction), "__kmpc_dispatch_init"))
            return true;
    return false;
}

static int64_t flags_of(const TeamRegion *region, bool program_sees_teams)
{
    return (region->obstacle ? 0 : HEDDLE_REGION_SPREADS) |
           (program_sees_teams || !shares_loop(region) ? HEDDLE_REGION_SEES_TEAM : 0) |
           (region->thread_locals.count ? HEDDLE_REGION_HAS_THREAD_STATE : 0);
}

static bool has_condition(LLVMValueRef fork)
{
    return is_word_of(" __kmpc_fork_call_if ", external_callee(fork));
}

static int count_shared(LLVMValueRef fork)
{
    return (int)LLVMCountParams(operand(fork, FORK_BODY)) - THREAD_PARAMETERS;
}

static LLVMValueRef shared_operand(LLVMValueRef fork, int number)
{
    return operand(fork, FORK_BODY + 1 + has_condition(fork) + number);
}

static int64_t slot_of(int number)
{
    return number * (int64_t)sizeof(uint64_t);
}

static void request_size(Builder *builder, LLVMValueRef size)
{
    call_span_function(builder, "heddle_request_team", LLVMVoidTypeInContext(builder->context), &size, 1);
}

static LLVMValueRef build_entry(Arena *arena, LLVMValueRef fork)
{
    LLVMValueRef body = operand(fork, FORK_BODY);
    Builder *builder = begin_function(arena, body, "heddle.enter", procedure_type(body, 3, 0));
    LLVMValueRef record = LLVMGetLastParam(builder->function);
    Values arguments = {0};
    for (unsigned i = 0; i < THREAD_PARAMETERS; i++)
        PUSH(arena, arguments, LLVMGetParam(builder->function, i));
    for (int i = 0; i < count_shared(fork); i++)
        PUSH(arena, arguments, load_at(builder, LLVMTypeOf(shared_operand(fork, i)), record, slot_of(i)));
    LLVMValueRef call = build_call(builder, body, arguments.items, arguments.count);
    /* Inlined into code without positions, the body would lose its own. */
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(builder->context, attribute_kind("noinline"), 0));
    LLVMBuildRetVoid(builder->ir);
    return builder->function;
}

static void replace_fork(LLVMValueRef fork, LLVMValueRef sharing, int64_t flags)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function_of(fork));
    Position position = position_of(arena, LLVMInstructionGetDebugLoc(fork));
    LLVMValueRef fields[] = {constant_word(builder, HEDDLE_TEAM_ABI_VERSION),
                             LLVMConstNull(builder->pointer),
                             sharing,
                             constant_word(builder, flags),
                             quoted_file(builder, position),
                             constant_word(builder, position.line),
                             operand(fork, FORK_PLACE),
                             build_entry(arena, fork),
                             constant_word(builder, count_shared(fork))};
    LLVMValueRef record = build_record(builder, slot_of(count_shared(fork) + 1));
    build_before(builder, fork);
    if (has_condition(fork)) {
        build_before(builder, bridge_insert_if(LLVMBuildIsNull(builder->ir, operand(fork, FORK_CONDITION), ""), fork));
        request_size(builder, constant_word(builder, 1));
        build_before(builder, fork);
    }
    for (int i = 0; i < count_shared(fork); i++)
        store_at(builder, record, slot_of(i), shared_operand(fork, i));
    call_span_function(builder, "heddle_fork_team", LLVMVoidTypeInContext(builder->context),
                       (LLVMValueRef[]){build_descriptor_global(builder, (Values){fields, COUNT(fields)}), record}, 2);
    LLVMInstructionEraseFromParent(fork);
}

/* A `num_threads` clause holds for the thread's next region, also one that the runtime does not start. */
static void pass_team_sizes(const Teams *teams)
{
    Values calls =
        calls_of(teams, arena_format(teams->arena, " __kmpc_push_num_threads __kmpc_serialized_parallel%s", forks));
    EACH (call, calls) {
        Builder *builder = builder_for(teams->arena, function_of(call));
        build_before(builder, call);
        LLVMValueRef size = has_prefix(external_callee(call), "__kmpc_push")
                                ? LLVMBuildSExt(builder->ir, operand(call, 2), builder->word, "")
                                : constant_word(builder, 0);
        request_size(builder, size);
    }
}

static void lower_regions(const Teams *teams)
{
    LLVMValueRef sharing = describe_sharing(teams);
    bool program_sees_teams = sees_teams(teams);
    int64_t common_flags = may_cede_pages(teams->program) ? HEDDLE_REGION_MAY_CEDE : 0;
    divert_calls(teams);
    EACH (region, teams->regions)
        if (can_be_replaced(region))
            replace_fork(region->fork, sharing, common_flags | flags_of(region, program_sees_teams));
    pass_team_sizes(teams);
}

void spread_regions(Program *program, Findings *findings)
{
    SCOPED_ARENA *arena = arena_new();
    Teams teams = {program, arena, functions_pointed_to(arena, program->module),
                   foreign_source_of_functions(program->module), foreign_source_of_exceptions(program->module)};
    Values calls = calls_of(&teams, forks);
    EACH (fork, calls)
        add_region(&teams, fork);
    keep_threadprivates_together(&teams);
    bool spreads = false;
    EACH (region, teams.regions) {
        spreads |= !region->obstacle;
        if (program->explains && !is_generated(function_of(region->fork)))
            explain(&teams, findings, region);
    }
    if (spreads && !program->options.only_analyze)
        lower_regions(&teams);
}

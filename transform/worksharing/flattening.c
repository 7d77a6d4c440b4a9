/* Puts the flat version of each region that can have one into its host. */
#include "analysis/effects.h"
#include "analysis/sources.h"
#include "transform/worksharing/draft.h"

#include <llvm-c/DebugInfo.h>

/* A fork's operands from here on are the arguments of the outlined function from its third on. */
enum { FORK_FUNCTION = 2, FORK_ARGUMENTS = 3, THREAD_ARGUMENTS = 2 };

static bool is_fork(LLVMValueRef instruction)
{
    return opcode(instruction) == LLVMCall && calls_function(instruction, "__kmpc_fork_call");
}

/* The fork whose `num_threads` or `proc_bind` the call pushes, or NULL. */
static LLVMValueRef fork_after(Arena *arena, LLVMValueRef push)
{
    Values pending = {0};
    Map seen = {0};
    PUSH(arena, pending, push);
    for (int i = 0; i < pending.count; i++) {
        LLVMValueRef instruction = pending.items[i];
        while (instruction && !is_fork(instruction) && !calls_named(instruction, "__kmpc_serialized_parallel"))
            instruction = LLVMGetNextInstruction(instruction);
        if (instruction && is_fork(instruction))
            return instruction;
        BasicBlocks successors = instruction ? (BasicBlocks){0} : successors_of(arena, block_of(pending.items[i]));
        EACH (successor, successors)
            if (map_mark(arena, &seen, successor))
                PUSH(arena, pending, LLVMGetFirstInstruction(successor));
    }
    return NULL;
}

static Values pushes_for(Arena *arena, LLVMValueRef fork)
{
    Values pushes = {0};
    EACH_BLOCK (block, function_of(fork))
        EACH_INSTRUCTION (call, block)
            if ((calls_named(call, "__kmpc_push_num_threads") || calls_named(call, "__kmpc_push_proc_bind")) &&
                fork_after(arena, call) == fork)
                PUSH(arena, pushes, call);
    return pushes;
}

static void insert_beside_fork(Draft *draft, Values pushes)
{
    FlatRegion *region = draft->region;
    Builder *builder = builder_for(draft->arena, region->host);
    LLVMBasicBlockRef before = block_of(region->fork), forking = split_before(region->fork),
                      after = split_before(LLVMGetNextInstruction(region->fork)), flat = begin_block(builder, "flat");
    LLVMMoveBasicBlockAfter(flat, forking);
    LLVMSetCurrentDebugLocation2(builder->ir, LLVMInstructionGetDebugLoc(region->fork));
    Values arguments = {0};
    for (int i = FORK_ARGUMENTS - THREAD_ARGUMENTS; i < (int)LLVMGetNumArgOperands(region->fork); i++)
        PUSH(draft->arena, arguments, i < FORK_ARGUMENTS ? LLVMConstNull(builder->pointer) : operand(region->fork, i));
    LLVMValueRef call = build_call(builder, draft->function, arguments.items, arguments.count);
    LLVMBuildBr(builder->ir, after);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    build_in(builder, before);
    LLVMBuildCondBr(builder->ir, build_choice(builder, region), flat, forking);
    bridge_inline(call);
    /* What is pushed holds for the next fork, whenever that comes. */
    EACH (push, pushes) {
        move_before(push, region->fork);
        EACH (shared, region->loops)
            EACH_USER (team, shared->team)
                if (function_of(team) == region->host) {
                    build_before(builder, team);
                    build_copy(builder, push);
                }
    }
}

static const char *prove(Draft *draft, Values pushes)
{
    draft->has_stated_size = draft->may_have_one_thread = sets_constant_team_size(draft->program->module);
    EACH (push, pushes) {
        int64_t threads = 0;
        if (!calls_named(push, "__kmpc_push_num_threads"))
            continue;
        draft->has_stated_size = true;
        draft->may_have_one_thread = !(is_integer_constant(operand(push, 2), &threads) && threads > 1);
        if (threads == 1)
            return "it asks for one thread";
    }
    const char *obstacle = inline_callees_of_region(draft);
    obstacle = obstacle ? obstacle : read_constructs(draft);
    obstacle = obstacle ? obstacle : check_replication(draft);
    obstacle = obstacle ? obstacle : check_privates(draft);
    return obstacle || !draft->has_stated_size ? obstacle : check_team_size(draft);
}

static bool fits_fork(LLVMValueRef outlined, LLVMValueRef fork)
{
    bool fits = has_known_body(outlined) && !reason_to_leave(outlined) && bridge_is_inlinable(outlined) &&
                LLVMCountParams(outlined) - THREAD_ARGUMENTS == LLVMGetNumArgOperands(fork) - FORK_ARGUMENTS;
    for (unsigned i = THREAD_ARGUMENTS; fits && i < LLVMCountParams(outlined); i++)
        fits = LLVMTypeOf(LLVMGetParam(outlined, i)) ==
               LLVMTypeOf(operand(fork, (int)i - THREAD_ARGUMENTS + FORK_ARGUMENTS));
    return fits;
}

static void flatten(Worksharing *worksharing, Program *program, LLVMValueRef fork, Values pushes)
{
    SCOPED_ARENA *arena = arena_new();
    Arena *lasting = worksharing->program->arena;
    LLVMValueRef outlined = LLVMIsAFunction(operand(fork, FORK_FUNCTION));
    if (!outlined || !fits_fork(outlined, fork))
        return;
    FlatRegion *region = NEW(lasting, FlatRegion);
    *region = (FlatRegion){function_of(fork), outlined, fork,
                           .written_operands = NEW_ARRAY(lasting, bool, LLVMCountParams(outlined))};
    Draft draft = {arena, program, worksharing, region, bridge_clone_function(mapping_new(arena), outlined)};
    mark_generated(draft.function);
    const char *obstacle = prove(&draft, pushes);
    if (obstacle) {
        map_put(lasting, &worksharing->refusals, outlined, arena_format(lasting, "%s", obstacle));
    } else {
        for (unsigned i = 0; i < LLVMCountParams(outlined); i++)
            region->written_operands[i] = may_be_written(&draft, LLVMGetParam(draft.function, i), NULL);
        EACH (construct, draft.constructs)
            build_team(&draft, construct);
        make_sequential(&draft);
        insert_beside_fork(&draft, pushes);
        PUSH(lasting, worksharing->regions, region);
        map_mark(lasting, &worksharing->copied, outlined);
        EACH (function, draft.inlined)
            map_mark(lasting, &worksharing->copied, function);
    }
    LLVMDeleteFunction(draft.function);
}

/* Which operands of a call that runs part of a flattened region may be written through; NULL for any other user. */
static const bool *written_operands(const Worksharing *worksharing, LLVMValueRef call, int *first)
{
    *first = 0;
    EACH (region, worksharing->regions) {
        if (call == region->fork)
            *first = FORK_ARGUMENTS - THREAD_ARGUMENTS;
        if (call == region->fork || (opcode(call) == LLVMCall && callee_of(call) == region->outlined))
            return region->written_operands;
        EACH (shared, region->loops)
            if (callee_of(call) == shared->team)
                return shared->written_operands;
    }
    return NULL;
}

static void lend_copy(Builder *builder, LLVMValueRef variable, LLVMValueRef call, const bool *written, int first)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    LLVMValueRef copy = build_variable(builder, type);
    bool is_written = false;
    LLVMSetAlignment(copy, LLVMGetAlignment(variable));
    for (int i = first; i < (int)LLVMGetNumArgOperands(call); i++)
        is_written |= operand(call, i) == variable && written[i - first];
    replace_operands(call, variable, copy);
    build_before(builder, call);
    LLVMBuildStore(builder->ir, LLVMBuildLoad2(builder->ir, type, variable, ""), copy);
    build_before(builder, LLVMGetNextInstruction(call));
    if (is_written)
        LLVMBuildStore(builder->ir, LLVMBuildLoad2(builder->ir, type, copy, ""), variable);
}

/* Teams get a copy of a shared scalar, so that it can go into a register. The flat version shows whether the region
 * does anything else with the address than to load and store. */
static void free_scalar(const Worksharing *worksharing, Builder *builder, LLVMValueRef variable)
{
    Values calls = {0};
    int first;
    EACH_USER (user, variable) {
        if (written_operands(worksharing, user, &first)) {
            if (!is_among(&calls, user))
                PUSH(builder->arena, calls, user);
        } else if (!is_annotation(user) &&
                   (!is_plain_access(user) || (opcode(user) == LLVMStore && operand(user, 0) == variable))) {
            return;
        }
    }
    EACH (call, calls) {
        const bool *written = written_operands(worksharing, call, &first);
        lend_copy(builder, variable, call, written, first);
    }
}

void flatten_regions(Worksharing *worksharing, Values functions)
{
    Program *program = worksharing->program;
    Program summaries = {program->arena, program->module, program->isl, program->options};
    EACH (host, functions) {
        SCOPED_ARENA *arena = arena_new();
        Values forks = {0};
        EACH_BLOCK (block, host)
            EACH_INSTRUCTION (instruction, block)
                if (is_fork(instruction) && !reason_to_leave(host) &&
                    LLVMGetLinkage(host) != LLVMAvailableExternallyLinkage)
                    PUSH(arena, forks, instruction);
        int known = worksharing->regions.count;
        /* Flat versions bring pushes of their own, which are for no fork of the host. */
        Values *pushes = NEW_ARRAY(arena, Values, forks.count + 1);
        for (int i = 0; i < forks.count; i++)
            pushes[i] = pushes_for(arena, forks.items[i]);
        for (int i = 0; i < forks.count; i++)
            flatten(worksharing, &summaries, forks.items[i], pushes[i]);
        if (known == worksharing->regions.count)
            continue;
        Builder *builder = builder_for(arena, host);
        EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(host))
            if (is_scalar_variable(variable))
                free_scalar(worksharing, builder, variable);
        canonicalize(worksharing->canonicalizer, host);
    }
    pass_refusals_on(worksharing, functions);
}

bool is_replaced(const Worksharing *worksharing, LLVMValueRef function)
{
    EACH (region, worksharing->regions)
        if (region->outlined == function)
            return true;
    bool is = map_get(&worksharing->copied, function) && is_internal(function);
    EACH_USER (user, function)
        is = is && callee_of(user) == function && is_replaced(worksharing, function_of(user));
    return is;
}

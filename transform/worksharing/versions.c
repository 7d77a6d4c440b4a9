/* Decides between a region and its flat version, and between a loop and its team. */
#include "analysis/assertions.h"
#include "transform/announcing.h"
#include "transform/device/cluster.h"
#include "transform/extract.h"
#include "transform/worksharing/draft.h"

static BridgeLoop *loop_for(const Program *program, const SharedLoop *shared, LLVMValueRef host, BridgeFlow *flow)
{
    EACH_BLOCK (block, host) {
        const Assertions *all = map_get(&program->assertions, block);
        for (int i = 0; all && i < all->count; i++)
            if (all->items[i]->text == shared->text)
                return bridge_loop_of(flow, block);
    }
    return NULL;
}

/* Plans the loop on trial. */
static const char *find_obstacle(Worksharing *worksharing, const SharedLoop *shared, BridgeFlow *flow, BridgeLoop *loop)
{
    SCOPED_ARENA *arena = arena_new();
    Program *program = worksharing->program;
    if (shared->has_lost_exclusion && !program->surroundings.is_closed)
        return "code that Heddle has not seen may take part in its `critical` or `atomic` constructs";
    Extract *extract = extract_loop(arena, program, worksharing->canonicalizer, flow, loop);
    const Plan *plan = extract ? plan_nest(analyze_nest(arena, program, extract)) : NULL;
    const char *obstacle = !plan                              ? "it has a computed jump, or a very large variable"
                           : !plan->rank                      ? plan->why
                           : program->surroundings.is_cluster ? plan_cluster(plan)->obstacle
                                                              : plan_device(plan)->obstacle;
    return obstacle ? arena_format(program->arena, "%s", obstacle) : NULL;
}

static void settle(const Worksharing *worksharing, const void *matter, bool truth)
{
    for (LLVMValueRef call; (call = find_choice(worksharing->program->module, matter));) {
        LLVMReplaceAllUsesWith(call, LLVMConstInt(LLVMTypeOf(call), truth, false));
        LLVMInstructionEraseFromParent(call);
    }
}

/* The branch that depends on a choice, perhaps with further conditions. */
static LLVMValueRef branch_after(LLVMValueRef condition)
{
    while (condition && opcode(condition) != LLVMBr)
        condition = sole_user(condition);
    return condition;
}

/* On a cluster, a region with a loop that would stay on rank 0 is better off with its threads spread over the ranks. */
static void choose_version(Worksharing *worksharing, Spans *spans, FlatRegion *region, BridgeFlow *flow)
{
    Program *program = worksharing->program;
    bool leaves = false;
    const char *obstacle = NULL;
    EACH (shared, region->loops) {
        BridgeLoop *loop = loop_for(program, shared, region->host, flow);
        if (!loop || !bridge_loop_is_simplified(loop))
            continue;
        shared->header = bridge_loop_header(loop);
        shared->latch = bridge_loop_latch(loop);
        shared->obstacle = find_obstacle(worksharing, shared, flow, loop);
        map_put(program->arena, &worksharing->loop_at, shared->header, shared);
        map_mark(program->arena, &spans->gated, bridge_loop_preheader(loop));
        leaves |= !shared->obstacle;
        if (shared->obstacle && !obstacle)
            obstacle = arena_format(program->arena, "the loop at line %d of its region cannot be launched",
                                    position_of(program->arena, bridge_loop_location(loop)).line);
    }
    if (!leaves || program->surroundings.is_cluster)
        region->obstacle = obstacle || leaves ? obstacle : "its region has no loop that repeats";
    region->start = LLVMGetSuccessor(branch_after(find_choice(program->module, region)), 0);
    region->is_kept = !region->obstacle;
    settle(worksharing, region, region->is_kept);
    if (region->is_kept)
        LLVMInstructionEraseFromParent(region->fork);
}

void choose_versions(Worksharing *worksharing, Spans *spans, LLVMValueRef function, BridgeFlow *flow)
{
    EACH (region, worksharing->regions)
        if (region->host == function)
            choose_version(worksharing, spans, region, flow);
    if (map_get(&worksharing->refusals, function))
        note_refused_loops(worksharing, function, flow);
}

const char *reason_to_leave_to_team(const Worksharing *worksharing, BridgeFlow *flow, BridgeLoop *loop)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop);
    const SharedLoop *shared = map_get(&worksharing->loop_at, header);
    if (shared && shared->obstacle)
        return shared->obstacle;
    EACH (region, worksharing->regions)
        if (region->obstacle && region->host == LLVMGetBasicBlockParent(header) &&
            bridge_dominates(flow, region->start, header))
            return region->obstacle;
    return map_get(&worksharing->refusals, LLVMGetBasicBlockParent(header));
}

static void end_span_before(Builder *builder, LLVMValueRef instruction)
{
    build_before(builder, instruction);
    call_in_span(builder, "heddle_end_span", NULL, 0);
}

/* The team touches what the loop would. So the span goes on if the loop has been announced as a whole. */
static void fall_back(const SharedLoop *shared, const Spans *spans)
{
    SCOPED_ARENA *arena = arena_new();
    LLVMValueRef choice = find_choice(spans->program->module, shared), team = sole_user(shared->team);
    if (!team)
        return;
    Builder *builder = builder_for(arena, function_of(team));
    LLVMValueRef dispatch = branch_after(choice);
    if (!dispatch || !shared->header) {
        end_span_before(builder, team);
        return;
    }
    LLVMBasicBlockRef forking = LLVMGetSuccessor(dispatch, 1);
    BasicBlocks entries = predecessors_of(arena, shared->header);
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(entries.items[entries.items[0] == shared->latch]);
    if (shared->has_tail || !map_get(&spans->announced, shared->header))
        end_span_before(builder, entry);
    build_before(builder, entry);
    LLVMBuildCondBr(builder->ir, constant_truth(builder, true), forking, shared->header);
    LLVMInstructionEraseFromParent(entry);
    build_before(builder, dispatch);
    if (LLVMGetCondition(dispatch) != choice)
        end_span_before(builder, bridge_insert_if(LLVMBuildNot(builder->ir, LLVMGetCondition(dispatch), ""), dispatch));
}

void fall_back_on_teams(Worksharing *worksharing, const Spans *spans)
{
    EACH (region, worksharing->regions)
        EACH (shared, region->loops)
            if (region->is_kept)
                fall_back(shared, spans);
}

void drop_unused_versions(Worksharing *worksharing)
{
    EACH (region, worksharing->regions) {
        settle(worksharing, region, false);
        EACH (shared, region->loops)
            settle(worksharing, shared, shared->header || !shared->has_lost_exclusion);
    }
    EACH (region, worksharing->regions) {
        bridge_tidy_blocks(region->host);
        EACH (shared, region->loops)
            if (!LLVMGetFirstUse(shared->team)) {
                LLVMDeleteFunction(shared->team);
                LLVMDeleteFunction(shared->task);
            }
    }
}

/* `critical` and `atomic`, in a worksharing loop or in its tail.
 *
 * The sequential order is one of those that they allow. So they go from the loop's flat version, and the analysis must
 * find for itself that what they protect is a reduction. A tail, where each thread merges what it has found into shared
 * variables, keeps them: a team runs it after the loop, and after a launch the encountering thread does. */
#include "transform/worksharing/draft.h"

bool is_critical_call(LLVMValueRef instruction)
{
    return calls_named(instruction, "__kmpc_critical") || calls_named(instruction, "__kmpc_end_critical");
}

static bool excludes(LLVMValueRef instruction)
{
    return is_critical_call(instruction) || opcode(instruction) == LLVMAtomicRMW ||
           opcode(instruction) == LLVMAtomicCmpXchg;
}

/* Follows the code after a loop up to the next barrier but the loop's own, or to the region's reductions or end.
 * Returns that one place if the way there excludes other threads and has no other construct, or else NULL. */
static LLVMValueRef find_end_of_tail(Draft *draft, LLVMValueRef finish)
{
    LLVMValueRef end = NULL, own_barrier = NULL;
    bool has_exclusion = false;
    Values pending = {0};
    Map seen = {0};
    PUSH(draft->arena, pending, LLVMGetNextInstruction(finish));
    for (int i = 0; i < pending.count; i++) {
        LLVMValueRef at = pending.items[i];
        for (; at; at = LLVMGetNextInstruction(at)) {
            bool is_barrier = calls_named(at, "__kmpc_barrier");
            if (is_barrier && !own_barrier && !has_exclusion && i + 1 == pending.count)
                own_barrier = at;
            else if (is_barrier || opcode(at) == LLVMRet || calls_named(at, "__kmpc_reduce"))
                break;
            else if (calls_named(at, "__kmpc_") && !is_critical_call(at))
                return NULL;
            has_exclusion |= excludes(at);
        }
        if (at && end)
            return NULL;
        end = at ? at : end;
        BasicBlocks successors = at ? (BasicBlocks){0} : successors_of(draft->arena, block_of(pending.items[i]));
        EACH (successor, successors)
            if (map_mark(draft->arena, &seen, successor))
                PUSH(draft->arena, pending, LLVMGetFirstInstruction(successor));
    }
    if (!has_exclusion || !end)
        return NULL;
    /* The list for a region's reduction is filled in right before its call. */
    bool is_reduction = calls_named(end, "__kmpc_reduce");
    for (LLVMValueRef earlier; is_reduction && (earlier = LLVMGetPreviousInstruction(end)) &&
                               !LLVMIsAPHINode(earlier) && !excludes(earlier) && earlier != finish &&
                               earlier != own_barrier;)
        end = earlier;
    return end;
}

/* The blocks from `first` on that come before `limit`. */
static BasicBlocks blocks_between(Arena *arena, LLVMBasicBlockRef first, LLVMBasicBlockRef limit)
{
    BasicBlocks blocks = {0};
    Map seen = {0};
    map_mark(arena, &seen, first);
    map_mark(arena, &seen, limit);
    PUSH(arena, blocks, first);
    for (int i = 0; i < blocks.count; i++) {
        BasicBlocks successors = successors_of(arena, blocks.items[i]);
        EACH (successor, successors)
            if (map_mark(arena, &seen, successor))
                PUSH(arena, blocks, successor);
    }
    return blocks;
}

/* Whether the block only reads shared memory and sets private variables, and so may run twice. */
static bool is_repeatable(LLVMBasicBlockRef block)
{
    EACH_INSTRUCTION (instruction, block) {
        bool is_store = opcode(instruction) == LLVMStore;
        if (bridge_touches_memory(instruction) && !is_annotation(instruction) &&
            ((!is_store && opcode(instruction) != LLVMLoad) ||
             is_store != points_to_private(accessed_pointer(instruction))))
            return false;
    }
    return true;
}

/* Clang skips a loop without iterations, but not its tail. Returns the block before `block` that may do so, or NULL. */
static LLVMBasicBlockRef find_skip(Draft *draft, LLVMBasicBlockRef block, BasicBlocks tail)
{
    BasicBlocks tests = predecessors_of(draft->arena, block);
    LLVMValueRef branch = tests.count == 1 ? LLVMGetBasicBlockTerminator(tests.items[0]) : NULL;
    EACH (target, tail)
        if (branch && is_conditional_branch(branch) && LLVMGetSuccessor(branch, 1) == target && is_repeatable(block))
            return tests.items[0];
    return NULL;
}

void add_tail(Draft *draft, Construct *construct)
{
    LLVMValueRef end = find_end_of_tail(draft, construct->finish);
    if (!end)
        return;
    LLVMBasicBlockRef after = split_before(end);
    BasicBlocks tail = blocks_between(draft->arena, construct->after, after);
    BridgeFlow *flow = flow_of(draft->arena, draft->function);
    LLVMBasicBlockRef before = construct->before;
    while (before && !bridge_dominates(flow, before, after))
        before = find_skip(draft, before, tail);
    if (!before)
        return;
    EACH (block, tail)
        map_mark(draft->arena, &construct->tail, block);
    construct->blocks = blocks_between(draft->arena, split_before(LLVMGetBasicBlockTerminator(before)), after);
    construct->before = before;
    construct->after = after;
}

bool is_in_tail(const Construct *construct, LLVMValueRef instruction)
{
    return map_get(&construct->tail, block_of(instruction));
}

/* Whether the value may come from the thread's own iterations. */
static bool is_partial(Draft *draft, const Construct *construct, LLVMValueRef value, Map *seen)
{
    if (!LLVMIsAInstruction(value) || zone_of(draft, value) != &construct->zone || !map_mark(draft->arena, seen, value))
        return false;
    if (loop_holds(draft->flow, construct->loop, block_of(value)))
        return true;
    if (opcode(value) == LLVMLoad)
        return points_to_private(operand(value, 0));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (is_partial(draft, construct, operand(value, i), seen))
            return true;
    return false;
}

bool merges_partial_result(Draft *draft, const Construct *construct, LLVMValueRef instruction)
{
    LLVMOpcode code = opcode(instruction);
    if (code == LLVMLoad)
        return !LLVMGetVolatile(instruction);
    if (code != LLVMStore && code != LLVMAtomicRMW && code != LLVMAtomicCmpXchg)
        return false;
    LLVMValueRef value = operand(instruction, code == LLVMStore ? 0 : LLVMGetNumOperands(instruction) - 1);
    /* Flang computes the new value even where nothing captures it. */
    EACH_USER (user, instruction)
        if (code == LLVMAtomicRMW && (LLVMGetFirstUse(user) || !bridge_is_speculatable(user)))
            return false;
    return (code == LLVMStore && LLVMIsAConstant(value)) || is_partial(draft, construct, value, &(Map){0});
}

void drop_exclusion(Draft *draft, const Construct *construct)
{
    construct->shared->has_tail = construct->tail.count > 0;
    Values found = {0};
    EACH (block, construct->blocks)
        EACH_INSTRUCTION (instruction, block)
            if (excludes(instruction) || calls_named(instruction, "__kmpc_barrier"))
                PUSH(draft->arena, found, instruction);
    Builder *builder = builder_for(draft->arena, draft->function);
    EACH (instruction, found) {
        bool is_kept = is_in_tail(construct, instruction);
        if (is_kept && is_critical_call(instruction)) {
            build_before(builder, instruction);
            LLVMSetOperand(instruction, 1,
                           call_external(builder, "__kmpc_global_thread_num", LLVMTypeOf(operand(instruction, 1)),
                                         (LLVMValueRef[]){operand(instruction, 0)}, 1));
        } else if (is_call(instruction)) {
            construct->shared->has_lost_exclusion |= !is_kept;
            LLVMInstructionEraseFromParent(instruction);
        } else if (!is_kept && opcode(instruction) == LLVMAtomicRMW && !LLVMGetVolatile(instruction)) {
            construct->shared->has_lost_exclusion = true;
            bridge_lower_atomic(instruction);
        }
    }
}

/* Where a masked assignment needs a temporary array, Flang packs the selected elements into it by a counter, and takes
 * them out in a second nest of the same shape. The array has room for all the elements, selected or not. */
#include "analysis/sources.h"
#include "transform/fortran/steps.h"

/* The phi of a header that an element's index is one less than, if that counts only where the element is used. */
static LLVMValueRef masked_counter(BridgeFlow *flow, LLVMValueRef element)
{
    BridgeLoop *loop = bridge_loop_of(flow, block_of(element));
    LLVMValueRef index = operand(element, LLVMGetNumOperands(element) - 1);
    LLVMValueRef counter = opcode(index) == LLVMSub ? LLVMIsAPHINode(operand(index, 0)) : NULL;
    if (!loop || !bridge_loop_is_simplified(loop) || !counter || block_of(counter) != bridge_loop_header(loop))
        return NULL;
    LLVMValueRef joined = LLVMIsAPHINode(incoming_from(counter, bridge_loop_latch(loop)));
    if (!joined || bridge_dominates(flow, block_of(element), bridge_loop_latch(loop)))
        return NULL;
    int64_t step;
    EACH_USER (next, counter)
        if (opcode(next) == LLVMAdd && block_of(next) == block_of(element) &&
            is_integer_constant(operand(next, 1), &step) && step == 1)
            return counter;
    return NULL;
}

static int depth_of_loop(BridgeLoop *loop)
{
    return loop ? 1 + depth_of_loop(bridge_loop_parent(loop)) : 0;
}

static bool is_temporary(LLVMValueRef pointer)
{
    EACH_USER (user, pointer)
        if (opcode(user) == LLVMGetElementPtr ? is_temporary(user) : is_tagged_as_temporary(user))
            return true;
    return false;
}

/* Whether they come from one statement. */
static bool are_twins(BridgeLoop *first, BridgeLoop *second)
{
    return bridge_loop_location(first) && bridge_loop_location(first) == bridge_loop_location(second) &&
           depth_of_loop(first) == depth_of_loop(second);
}

/* The counters by which `memory` is reached, if it is such a temporary array; otherwise none. */
static Values counters_into(Arena *arena, BridgeFlow *flow, LLVMValueRef memory)
{
    Values counters = {0};
    EACH_USER (user, memory) {
        if (calls_function(user, "free"))
            continue;
        LLVMValueRef counter = opcode(user) == LLVMGetElementPtr ? masked_counter(flow, user) : NULL;
        if (!counter || is_among(&counters, counter) ||
            (counters.count &&
             !are_twins(bridge_loop_of(flow, block_of(counter)), bridge_loop_of(flow, block_of(counters.items[0])))))
            return (Values){0};
        PUSH(arena, counters, counter);
    }
    return counters.count > 1 && is_temporary(memory) ? counters : (Values){0};
}

void unpack_temporaries(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    BridgeFlow *flow = flow_of(arena, function);
    Values instructions = instructions_of(arena, function);
    EACH (memory, instructions) {
        if (!LLVMIsAAllocaInst(memory) && !(is_call(memory) && is_allocation(memory)))
            continue;
        Values counters = counters_into(arena, flow, memory);
        EACH (counter, counters) {
            LLVMBasicBlockRef latch = bridge_loop_latch(bridge_loop_of(flow, block_of(counter)));
            build_before(builder, LLVMGetBasicBlockTerminator(latch));
            LLVMSetOperand(counter, LLVMGetIncomingBlock(counter, 1) == latch,
                           LLVMBuildNSWAdd(builder->ir, counter, LLVMConstInt(LLVMTypeOf(counter), 1, false), ""));
        }
    }
}

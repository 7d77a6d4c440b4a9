#include "analysis/bindings.h"

#include "analysis/structure.h"

static void note_binding(void *context, BridgeBinding binding)
{
    Bindings *bindings = context;
    PUSH(bindings->arena, bindings->all, binding);
    PUSH(bindings->arena, *(BindingList *)map_get(&bindings->in_block, binding.block), binding);
}

Bindings *bindings_around(Arena *arena, const Extract *extract)
{
    Bindings *bindings = NEW(arena, Bindings);
    *bindings = (Bindings){arena, extract};
    EACH_BLOCK (block, extract->host) {
        map_put(arena, &bindings->in_block, block, NEW(arena, BindingList));
        bridge_bindings_in(block, note_binding, bindings);
    }
    return bindings;
}

BindingList latest_bindings(const Bindings *bindings, BridgeBinding piece, LLVMBasicBlockRef block,
                            LLVMBasicBlockRef stop)
{
    Arena *arena = bindings->arena;
    BindingList found = {0};
    BasicBlocks pending = {0};
    Map seen = {0};
    PUSH(arena, pending, block);
    while (pending.count) {
        block = pending.items[--pending.count];
        if (!map_mark(arena, &seen, block))
            continue;
        BridgeBinding latest = {0};
        EACH (own, *(const BindingList *)map_get(&bindings->in_block, block))
            if (own.variable == piece.variable && own.offset == piece.offset)
                latest = own;
        BasicBlocks earlier = latest.block || block == stop ? (BasicBlocks){0} : predecessors_of(arena, block);
        if (!earlier.count)
            PUSH(arena, found, latest);
        EACH (predecessor, earlier)
            PUSH(arena, pending, predecessor);
    }
    return found;
}

bool is_counter(const Extract *extract, LLVMValueRef phi)
{
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(extract->host_exiting));
    for (int side = 0; LLVMIsAICmpInst(test) && side < 2; side++) {
        LLVMValueRef compared = operand(test, side);
        if (phi == (LLVMIsACastInst(compared) ? operand(compared, 0) : compared))
            return true;
    }
    return false;
}

BridgeBinding carried_by_phi(const Bindings *bindings, LLVMValueRef phi)
{
    EACH (binding, *(const BindingList *)map_get(&bindings->in_block, block_of(phi)))
        if (binding.value == phi)
            return binding;
    return (BridgeBinding){0};
}

/* The head of the loop sets its counter only after a condition before it has been tested. */
static bool is_counting(const Bindings *bindings, LLVMMetadataRef variable)
{
    EACH (phi, bindings->extract->carried)
        if (is_counter(bindings->extract, phi) && carried_by_phi(bindings, phi).variable == variable)
            return true;
    return false;
}

static bool still_holds(const Bindings *bindings, BridgeBinding binding)
{
    BindingList latest = latest_bindings(bindings, binding, bridge_loop_preheader(bindings->extract->host_loop), NULL);
    EACH (other, latest)
        if (!other.value || without_exit_phis(other.value) != without_exit_phis(binding.value))
            return false;
    return !is_counting(bindings, binding.variable);
}

BridgeBinding holder_of(const Bindings *bindings, LLVMValueRef value)
{
    LLVMMetadataRef location = bridge_loop_location(bindings->extract->host_loop);
    EACH (binding, bindings->all)
        if (binding.value && without_exit_phis(binding.value) == without_exit_phis(value) &&
            bridge_is_in_scope(binding.variable, location) && (binding.is_storage || still_holds(bindings, binding)))
            return binding;
    return (BridgeBinding){0};
}

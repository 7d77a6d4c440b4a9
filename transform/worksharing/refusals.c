/* The loops of regions that have no flat version. They run within a team, where nothing is launched. */
#include "analysis/sources.h"
#include "transform/worksharing/draft.h"

#include <string.h>

bool is_combiner(LLVMValueRef function)
{
    return strstr(symbol_name(function), ".omp.reduction.") != NULL;
}

/* Unlike place_loop, this keeps the loop's hints. */
static void move_to_keyword(BridgeLoop *loop, LLVMMetadataRef keyword)
{
    LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(bridge_loop_latch(loop));
    LLVMValueRef notes = LLVMGetMetadata(back_edge, metadata_kind(back_edge, "llvm.loop"));
    if (notes && LLVMGetNumOperands(notes) > 1 && LLVMValueAsMetadata(operand(notes, 1)) == bridge_loop_location(loop))
        LLVMReplaceMDNodeOperandWith(notes, 1, keyword);
    else
        bridge_add_loop_property(back_edge, keyword);
}

static void note_loop(Worksharing *worksharing, BridgeFlow *flow, LLVMValueRef init)
{
    Arena *arena = worksharing->program->arena;
    BridgeLoop *loop = next_loop(arena, flow, block_of(init), bridge_loop_of(flow, block_of(init)));
    if (loop && has_chunks(init)) {
        map_mark(arena, &worksharing->chunks, bridge_loop_header(loop));
        loop = next_loop(arena, flow, bridge_loop_header(loop), loop);
    }
    if (!loop || !bridge_loop_is_simplified(loop))
        return;
    map_put(arena, &worksharing->loop_at, bridge_loop_header(loop), NEW(arena, SharedLoop));
    LLVMMetadataRef keyword = keyword_of(&(Construct){.init = init, .loop = loop});
    if (keyword)
        move_to_keyword(loop, keyword);
}

void note_refused_loops(Worksharing *worksharing, LLVMValueRef function, BridgeFlow *flow)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block)
            if (begins_loop(call))
                note_loop(worksharing, flow, call);
}

/* The refusal of a region that calls the function, if only regions call it; else NULL. */
static const char *inherited_refusal(const Worksharing *worksharing, LLVMValueRef function)
{
    const char *refusal = NULL;
    EACH_USER (user, function) {
        if (callee_of(user) != function || !is_internal(function))
            return NULL;
        const char *own = map_get(&worksharing->refusals, function_of(user));
        if (!own && function_of(user) != function)
            return NULL;
        refusal = refusal ? refusal : own;
    }
    return refusal;
}

void pass_refusals_on(Worksharing *worksharing, Values functions)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH (function, functions) {
            const char *refusal =
                map_get(&worksharing->refusals, function) ? NULL : inherited_refusal(worksharing, function);
            if (refusal)
                map_put(worksharing->program->arena, &worksharing->refusals, function, (void *)refusal);
            has_grown |= refusal != NULL;
        }
    }
}

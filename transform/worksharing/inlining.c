/* Brings into a region's draft what the proofs must see there. */
#include "analysis/effects.h"
#include "transform/worksharing/draft.h"

enum { MOST_INLINED = 512, DEEPEST_INLINING = 12, LARGEST_HELPER = 200 };

static bool reaches_library(Arena *arena, LLVMValueRef function, Map *seen)
{
    if (!has_known_body(function) || !map_mark(arena, seen, function))
        return false;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block)
            if (calls_named(call, "__kmpc_") || reaches_library(arena, callee_of(call), seen))
                return true;
    return false;
}

static LLVMAttributeRef features_of(LLVMValueRef function)
{
    static const char key[] = "target-features";
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, sizeof key - 1);
}

static bool inline_call(Draft *draft, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (draft->inlined.count == MOST_INLINED || reason_to_leave(callee) || !bridge_is_inlinable(callee) ||
        features_of(callee) != features_of(draft->function) || !bridge_inline(call))
        return false;
    PUSH(draft->arena, draft->inlined, callee);
    return true;
}

static bool has_loop(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = flow_of(arena, function);
    EACH_BLOCK (block, function)
        if (bridge_loop_of(flow, block))
            return true;
    return false;
}

/* Such a call, as of `std::max` or of an iterator's operator, keeps a private variable out of registers. */
static bool lends_private_to_helper(Draft *draft, LLVMValueRef call)
{
    bool lends = false;
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
        lends |= is_pointer(operand(call, i)) && points_to_private(operand(call, i));
    if (!lends || !has_known_body(callee_of(call)))
        return false;
    Effects effects = effects_of_function(draft->program, callee_of(call));
    return !effects.is_recursive && effects.size <= LARGEST_HELPER && !has_loop(callee_of(call));
}

const char *inline_callees_of_region(Draft *draft)
{
    for (int depth = 0, known = -1; known != draft->inlined.count; depth++) {
        known = draft->inlined.count;
        Values calls = calls_in_draft(draft, "");
        EACH (call, calls) {
            if (!reaches_library(draft->arena, callee_of(call), &(Map){0})) {
                if (depth < DEEPEST_INLINING && lends_private_to_helper(draft, call))
                    inline_call(draft, call);
            } else if (!inline_call(draft, call)) {
                return "a function with OpenMP directives cannot be inlined into it";
            }
        }
    }
    return NULL;
}

#include "passes/originals.h"

static bool has_call(LLVMValueRef function, bool (*is_sought)(LLVMValueRef call))
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block)
            if (callee_of(call) && is_sought(call))
                return true;
    return false;
}

/* Its variable would stay in memory. */
static bool may_be_pragma(LLVMValueRef call)
{
    return calls_intrinsic(call, "llvm.annotation");
}

static bool calls_generated(LLVMValueRef call)
{
    return is_generated(callee_of(call));
}

static void release_bodies(void *bodies)
{
    bridge_bodies_free(bodies);
}

BridgeBodies *save_originals(Arena *arena, LLVMModuleRef module, Values functions)
{
    BridgeBodies *originals = bridge_bodies_new(module);
    arena_defer(arena, release_bodies, originals);
    EACH (function, functions)
        if (!has_call(function, may_be_pragma))
            bridge_save_body(originals, function);
    return originals;
}

void restore_originals(BridgeBodies *originals, Values functions)
{
    EACH (function, functions)
        if (!has_call(function, calls_generated))
            bridge_restore_body(originals, function);
}

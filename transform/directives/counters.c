/* DVMH programs like to count in global variables. Their last values would tie a nest to the source's order. */
#include "analysis/assertions.h"
#include "analysis/scratch_globals.h"
#include "analysis/structure.h"
#include "transform/pragmas.h"

/* Such a call may use the variable, which the analysis notices only while that is a result. */
static bool calls_own_code(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block)
            if (is_call(call) && (!callee_of(call) || !LLVMIsDeclaration(callee_of(call))))
                return true;
    return false;
}

bool drop_unread_results(const Program *program, const Extract *extract)
{
    if (!has_parallel_directive(program, extract) || calls_own_code(extract->function))
        return false;
    SCOPED_ARENA *arena = arena_new();
    Values stores = {0};
    EACH_BLOCK (block, extract->function)
        EACH_INSTRUCTION (store, block)
            if (opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet && opcode(store) == LLVMStore)
                PUSH(arena, stores, store);
    bool has_dropped = false;
    EACH (store, stores) {
        LLVMValueRef phi = LLVMIsAPHINode(without_exit_phis(operand(store, 0)));
        Values web = phi ? unread_web(arena, phi, store) : (Values){0};
        if (!web.count || !is_scratch_global(extract, operand(store, 1)))
            continue;
        LLVMInstructionEraseFromParent(store);
        erase_web(web);
        has_dropped = true;
    }
    return has_dropped;
}

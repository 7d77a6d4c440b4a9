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

/* Whether the value is carried from one iteration to the next only to be a result. */
static bool is_only_result(LLVMValueRef value)
{
    for (; LLVMIsAPHINode(value) && !LLVMGetNextUse(LLVMGetFirstUse(value)); value = operand(value, 0))
        if (LLVMCountIncoming(value) > 1)
            return true;
    return false;
}

bool drop_unread_results(const Program *program, const Extract *extract)
{
    SCOPED_ARENA *arena = arena_new();
    Values stores = {0};
    if (!has_parallel_directive(program, extract) || calls_own_code(extract->function))
        return false;
    EACH_BLOCK (block, extract->function)
        EACH_INSTRUCTION (store, block)
            if (opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet && opcode(store) == LLVMStore &&
                is_only_result(operand(store, 0)) && is_scratch_global(extract, operand(store, 1)))
                PUSH(arena, stores, store);
    EACH (store, stores) {
        LLVMValueRef phi = without_exit_phis(operand(store, 0));
        LLVMInstructionEraseFromParent(store);
        LLVMReplaceAllUsesWith(phi, LLVMGetPoison(LLVMTypeOf(phi)));
        LLVMInstructionEraseFromParent(phi);
    }
    return stores.count;
}

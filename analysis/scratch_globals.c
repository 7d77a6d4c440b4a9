#include "analysis/scratch_globals.h"

#include "analysis/sources.h"

#include <string.h>

/* Adds the start of each function that reads the variable. Returns whether it is only ever loaded and stored whole. */
static bool start_at_readers(Arena *arena, LLVMValueRef global, Values *starts)
{
    EACH_USER (user, global) {
        bool is_access = opcode(user) == LLVMLoad || (opcode(user) == LLVMStore && operand(user, 0) != global);
        if (!is_access || !is_plain_access(user) || accessed_type(user) != LLVMGlobalGetValueType(global))
            return false;
        if (opcode(user) == LLVMLoad && !is_generated(function_of(user)))
            PUSH(arena, *starts, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(user))));
    }
    return true;
}

/* Adds each call during which `host` may run. Returns whether they are all known. */
static bool start_at_callers(Arena *arena, LLVMValueRef host, Values *starts)
{
    Values calls = {0};
    Map seen = {0};
    for (int i = -1; i < calls.count; i++) {
        LLVMValueRef function = i < 0 ? host : function_of(calls.items[i]);
        if (map_mark(arena, &seen, function) && !find_calls(arena, function, &calls) &&
            (strcmp(symbol_name(function), "main") != 0 || LLVMGetFirstUse(function)))
            return false;
    }
    EACH (call, calls)
        PUSH(arena, *starts, call);
    return true;
}

static void start_at_exits(Arena *arena, const Extract *extract, Values *starts)
{
    BasicBlocks blocks = blocks_in(extract->host_loop);
    EACH (block, blocks) {
        BasicBlocks successors = successors_of(arena, block);
        EACH (successor, successors)
            if (!is_in_host_loop(extract, successor))
                PUSH(arena, *starts, LLVMGetFirstInstruction(successor));
    }
}

/* A `longjmp` after the loop could come out anywhere. */
static bool has_second_returns(LLVMModuleRef module)
{
    EACH_FUNCTION (function, module)
        if (has_attribute(function, "returns_twice"))
            return true;
    return false;
}

/* Whether a path within one function leads from a start to a load of the variable, past no store to it. */
static bool reaches_load(Arena *arena, LLVMValueRef global, Values pending)
{
    Map seen = {0};
    while (pending.count) {
        LLVMValueRef at = pending.items[--pending.count];
        if (!map_mark(arena, &seen, at))
            continue;
        for (; !LLVMIsATerminatorInst(at) && (opcode(at) != LLVMStore || operand(at, 1) != global);
             at = LLVMGetNextInstruction(at))
            if (opcode(at) == LLVMLoad && operand(at, 0) == global)
                return true;
        for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++)
            PUSH(arena, pending, LLVMGetFirstInstruction(LLVMGetSuccessor(at, i)));
    }
    return false;
}

bool is_scratch_global(const Extract *extract, LLVMValueRef global)
{
    SCOPED_ARENA *arena = arena_new();
    Values starts = {0};
    start_at_exits(arena, extract, &starts);
    return LLVMIsAGlobalVariable(global) && is_internal(global) && !has_second_returns(LLVMGetGlobalParent(global)) &&
           start_at_readers(arena, global, &starts) && start_at_callers(arena, extract->host, &starts) &&
           !reaches_load(arena, global, starts);
}

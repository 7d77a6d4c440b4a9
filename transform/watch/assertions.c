/* Reports the clauses of `#pragma heddle` before their loops. */
#include "transform/watch/internal.h"

#include "analysis/effects.h"
#include "transform/pragmas.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *assertion_in(LLVMValueRef call)
{
    static const char prefix[] = "heddle:";
    const char *text = calls_intrinsic(call, "llvm.annotation.") ? annotation_text(call, ANNOTATION_TEXT) : "";
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_stored_in(const Body *body, const SourceLoop *loop, LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (opcode(user) == LLVMStore && operand(user, 1) == variable && function_of(user) == body->builder->function &&
            loop_holds(body->flow, loop->loop, block_of(user)))
            return true;
    return false;
}

/* The marker's code is never run, so what leads to the variable is repeated before the loop. */
static void watch_assertion(Body *body, LLVMValueRef call, LLVMBasicBlockRef start, const SourceLoop *loop)
{
    Builder *builder = body->builder;
    build_after_phis(builder, start);
    LLVMValueRef integer = operand(call, ANNOTATION_VALUE), address = LLVMConstNull(builder->pointer);
    bool is_table = false;
    if (!LLVMIsAConstantInt(integer) && !LLVMIsAFunction(operand(integer, 0))) {
        LLVMValueRef variable = operand(integer, 0);
        bool is_computed = LLVMIsAInstruction(variable) && block_of(variable) == block_of(call);
        address = is_computed ? build_copy(builder, variable) : variable;
        BridgeType type = bridge_type(path_to(body, address, INT64_MAX).type);
        if (type.kind == BRIDGE_POINTER && !is_stored_in(body, loop, variable))
            address = LLVMBuildLoad2(builder->ir, builder->pointer, address, "");
        is_table = bridge_type(type.element).kind == BRIDGE_POINTER;
    }
    LLVMValueRef fields[] = {text_constant(body->watch, builder, assertion_in(call)), constant_word(builder, -1)};
    LLVMValueRef arguments[] = {place_record(body->watch, builder,
                                             position_of(body->arena, LLVMInstructionGetDebugLoc(call)), fields,
                                             COUNT(fields)),
                                address, constant_word(builder, is_table)};
    call_hook(builder, "assertion", arguments, COUNT(arguments));
}

void watch_assertions(Body *body)
{
    Values calls = {0};
    EACH_BLOCK (block, body->builder->function)
        if (map_get(&body->is_marker, block))
            EACH_INSTRUCTION (call, block)
                if (assertion_in(call))
                    PUSH(body->arena, calls, call);
    EACH (call, calls) {
        LLVMBasicBlockRef start = statement_after(body->flow, block_of(call));
        SourceLoop *loop = is_word_of(" region sequential ", assertion_in(call))
                               ? NULL
                               : source_loop_of(body, loop_starting_at(body->flow, start));
        /* OpenMP's directive stands for the assertion. */
        if (loop && !loop->kind) {
            loop->is_watched = body->has_marks = true;
            watch_assertion(body, call, start, loop);
        }
        LLVMInstructionEraseFromParent(call);
    }
}

#include "transform/worksharing/draft.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_UNDERLYING = 8 };

const Zone *zone_of(const Draft *draft, LLVMValueRef instruction)
{
    static const Zone replicated = {ZONE_REPLICATED};
    const Zone *zone = map_get(&draft->zones, block_of(instruction));
    return zone ? zone : &replicated;
}

bool calls_named(LLVMValueRef value, const char *prefix)
{
    return callee_of(value) && strncmp(symbol_name(callee_of(value)), prefix, strlen(prefix)) == 0;
}

LLVMBasicBlockRef split_before(LLVMValueRef instruction)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function_of(instruction));
    LLVMBasicBlockRef head = block_of(instruction),
                      between = block_of(bridge_insert_if(constant_truth(builder, false), instruction));
    redirect(builder, head, block_of(instruction));
    LLVMDeleteBasicBlock(between);
    return block_of(instruction);
}

bool is_scalar_variable(LLVMValueRef variable)
{
    int64_t count;
    if (!LLVMIsAAllocaInst(variable) || !is_integer_constant(operand(variable, 0), &count) || count != 1)
        return false;
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    return is_floating(type) || LLVMGetTypeKind(type) == LLVMIntegerTypeKind ||
           LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Findings show this name as the reason why a loop around a region stays sequential. */
static const char choice_name[] = "#pragma omp parallel";

LLVMValueRef build_choice(Builder *builder, const void *matter)
{
    LLVMValueRef key = constant_word(builder, (intptr_t)matter);
    LLVMValueRef call = call_external(builder, choice_name, LLVMInt1TypeInContext(builder->context), &key, 1);
    mark_generated(callee_of(call));
    return call;
}

LLVMValueRef find_choice(LLVMModuleRef module, const void *matter)
{
    EACH_USER (call, LLVMGetNamedFunction(module, choice_name))
        if (LLVMConstIntGetSExtValue(operand(call, 0)) == (intptr_t)matter)
            return call;
    return NULL;
}

bool is_fatal_landing(LLVMBasicBlockRef block)
{
    return LLVMIsALandingPadInst(LLVMGetFirstInstruction(block)) &&
           opcode(LLVMGetBasicBlockTerminator(block)) == LLVMUnreachable;
}

void replace_operands(LLVMValueRef user, LLVMValueRef old, LLVMValueRef replacement)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (operand(user, i) == old)
            LLVMSetOperand(user, (unsigned)i, replacement);
}

/* Clang puts the loop itself at the pragma, and its test at the keyword. */
LLVMMetadataRef keyword_of(const Construct *construct)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(bridge_loop_header(construct->loop));
    LLVMValueRef test = is_conditional_branch(branch) ? LLVMIsAInstruction(LLVMGetCondition(branch)) : NULL;
    return LLVMInstructionGetDebugLoc(test && LLVMInstructionGetDebugLoc(test) ? test : construct->init);
}

void place_loop(LLVMValueRef back_edge, LLVMMetadataRef location)
{
    LLVMSetMetadata(back_edge, metadata_kind(back_edge, "llvm.loop"), NULL);
    if (location)
        bridge_add_loop_property(back_edge, location);
}

LLVMValueRef sole_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

Values calls_in_draft(Draft *draft, const char *prefix)
{
    Values calls = {0};
    EACH_BLOCK (block, draft->function)
        EACH_INSTRUCTION (call, block)
            if (calls_named(call, prefix))
                PUSH(draft->arena, calls, call);
    return calls;
}

bool points_to_private(LLVMValueRef pointer)
{
    LLVMValueRef objects[MOST_UNDERLYING];
    int count = bridge_underlying_objects(pointer, objects, COUNT(objects));
    bool is = count > 0;
    for (int i = 0; i < count; i++)
        is &= LLVMIsAAllocaInst(objects[i]) != NULL;
    return is;
}

BridgeLoop *next_loop(Arena *arena, BridgeFlow *flow, LLVMBasicBlockRef block, BridgeLoop *outer)
{
    BasicBlocks pending = {0};
    Map seen = {0};
    PUSH(arena, pending, block);
    for (int i = 0; i < pending.count; i++) {
        BridgeLoop *loop = bridge_loop_of(flow, pending.items[i]);
        if (loop && bridge_loop_parent(loop) == outer && bridge_dominates(flow, block, pending.items[i]))
            return loop;
        BasicBlocks successors = successors_of(arena, pending.items[i]);
        EACH (successor, successors)
            if (map_mark(arena, &seen, successor))
                PUSH(arena, pending, successor);
    }
    return NULL;
}

#include "transform/canonical.h"

#include "transform/calls.h"

enum { LONGEST_CLEANUP = 12 };

static void release_passes(void *passes)
{
    bridge_passes_free(passes);
}

static BridgePasses *passes_for(Arena *arena, const char *pipeline)
{
    BridgePasses *passes = bridge_passes_new(pipeline);
    arena_defer(arena, release_passes, passes);
    return passes;
}

Canonicalizer *canonicalizer_new(Arena *arena, const Conventions *conventions)
{
    Canonicalizer *canonicalizer = NEW(arena, Canonicalizer);
    canonicalizer->conventions = conventions;
    /* Before there are phis, loop-simplify cannot mistake a `continue` for an inner loop. */
    canonicalizer->to_registers = passes_for(arena, "lower-expect,loop-simplify,sroa<preserve-cfg>");
    canonicalizer->fold = passes_for(arena, "sroa<preserve-cfg>,early-cse,dce,sroa<preserve-cfg>,early-cse,dce");
    canonicalizer->simplify = passes_for(arena, "sroa<modify-cfg>,early-cse");
    canonicalizer->close_loops = passes_for(arena, "loop-simplify,lcssa");
    return canonicalizer;
}

const char *reason_to_leave(LLVMValueRef function)
{
    if (has_attribute(function, "optnone"))
        return "optimization is turned off for its function";
    if (has_attribute(function, "strictfp"))
        return "its function may look at the floating-point environment";
    if (has_attribute(function, "sanitize_memory") || has_attribute(function, "sanitize_thread"))
        return "the memory and thread sanitizers cannot follow Heddle's threads";
    if (has_attribute(function, "naked") || has_attribute(function, "presplitcoroutine"))
        return "its function is a coroutine or has no frame";
    return NULL;
}

/* Whether `block` only ends the lifetimes of variables, and perhaps dispatches on the way out of a scope. */
static bool is_cleanup(LLVMBasicBlockRef block)
{
    EACH_INSTRUCTION (instruction, block) {
        bool is_local_load = opcode(instruction) == LLVMLoad && LLVMIsAAllocaInst(operand(instruction, 0));
        if (!is_local_load && !is_annotation(instruction) && !calls_intrinsic(instruction, "llvm.stackrestore") &&
            !LLVMIsATerminatorInst(instruction))
            return false;
        EACH_USER (user, instruction)
            if (block_of(user) != block)
                return false;
    }
    return true;
}

/* Where `block` goes when `slot` holds `destination`, or NULL. */
static LLVMBasicBlockRef next_block(LLVMBasicBlockRef block, LLVMValueRef slot, LLVMValueRef destination)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (opcode(end) == LLVMBr)
        return LLVMIsConditional(end) ? NULL : LLVMGetSuccessor(end, 0);
    if (opcode(end) != LLVMSwitch || opcode(operand(end, 0)) != LLVMLoad || operand(operand(end, 0), 0) != slot ||
        block_of(operand(end, 0)) != block || !is_plain_access(operand(end, 0)) ||
        LLVMTypeOf(operand(end, 0)) != LLVMTypeOf(destination))
        return NULL;
    for (unsigned i = 1; i < LLVMGetNumSuccessors(end); i++)
        if (LLVMGetSwitchCaseValue(end, i) == destination)
            return LLVMGetSuccessor(end, i);
    return LLVMGetSwitchDefaultDest(end);
}

/* Clang leaves a scope by storing where to go next and joining the other ways out in one cleanup block. That hides
 * which condition leads where, so each way out gets a cleanup of its own. */
static void separate_cleanup(LLVMBasicBlockRef block)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block), store = LLVMGetPreviousInstruction(jump);
    if (opcode(jump) != LLVMBr || LLVMIsConditional(jump) || !store || opcode(store) != LLVMStore ||
        !LLVMIsAConstantInt(operand(store, 0)) || !LLVMIsAAllocaInst(operand(store, 1)))
        return;
    LLVMBasicBlockRef path[LONGEST_CLEANUP + 1] = {LLVMGetSuccessor(jump, 0)};
    int length = 0;
    for (int i = 0; i < LONGEST_CLEANUP && is_cleanup(path[i]); i++) {
        path[i + 1] = next_block(path[i], operand(store, 1), operand(store, 0));
        if (!path[i + 1] || LLVMIsAPHINode(LLVMGetFirstInstruction(path[i + 1])))
            break;
        if (opcode(LLVMGetBasicBlockTerminator(path[i])) == LLVMSwitch)
            length = i + 1;
    }
    for (int i = 0; i < length; i++) {
        BridgeMapping *mapping = bridge_mapping_new();
        bridge_clone_blocks(mapping, &path[i], 1, LLVMGetBasicBlockParent(block));
        LLVMBasicBlockRef copy = LLVMValueAsBasicBlock(bridge_mapped(mapping, LLVMBasicBlockAsValue(path[i])));
        bridge_mapping_free(mapping);
        LLVMSetSuccessor(jump, 0, copy);
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(copy));
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(jump));
        LLVMPositionBuilderAtEnd(builder, copy);
        jump = LLVMBuildBr(builder, path[i + 1]);
        LLVMDisposeBuilder(builder);
    }
}

/* Clang makes `test || 0`, as a macro for loops in both directions leaves it, a branch that only chooses a constant. */
static void fold_constant_alternative(LLVMBasicBlockRef join)
{
    LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(join));
    if (!phi || integer_width(phi) != 1 || LLVMCountIncoming(phi) != 2 || !LLVMIsAConstantInt(operand(phi, 0)) ||
        LLVMIsNull(operand(phi, 0)) || !LLVMIsNull(operand(phi, 1)))
        return;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, 0));
    LLVMBasicBlockRef other = LLVMGetIncomingBlock(phi, 1);
    LLVMValueRef jump = LLVMGetFirstInstruction(other);
    if (!is_conditional_branch(branch) || LLVMGetSuccessor(branch, 0) != join || LLVMGetSuccessor(branch, 1) != other ||
        opcode(jump) != LLVMBr || LLVMIsConditional(jump) ||
        LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(other))))
        return;
    LLVMReplaceAllUsesWith(phi, LLVMGetCondition(branch));
    LLVMSetCondition(branch, operand(phi, 0));
    LLVMInstructionEraseFromParent(phi);
}

void canonicalize(const Canonicalizer *canonicalizer, LLVMValueRef function)
{
    supply_prototypes(function);
    canonicalizer->conventions->prepare(function);
    EACH_BLOCK (block, function) {
        separate_cleanup(block);
        fold_constant_alternative(block);
    }
    bridge_tidy_blocks(function);
    bridge_passes_run(canonicalizer->to_registers, function);
    bridge_tidy_blocks(function);
    bridge_passes_run(canonicalizer->close_loops, function);
}

void simplify_extract(const Canonicalizer *canonicalizer, LLVMValueRef function)
{
    bridge_tidy_blocks(function);
    bridge_passes_run(canonicalizer->simplify, function);
    if (bridge_tidy_blocks(function))
        bridge_passes_run(canonicalizer->simplify, function);
    bridge_passes_run(canonicalizer->close_loops, function);
}

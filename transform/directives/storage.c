/* DVMH keeps no distributed array on the stack, so its programs declare local ones that would overflow it. */
#include "transform/directives/markers.h"

#include "transform/canonical.h"

enum { LARGEST_ON_STACK = 256 << 10, MALLOC_ALIGNMENT = 16 };

static LLVMValueRef build_allocation(Builder *builder, const Marker *marker, LLVMValueRef variable)
{
    LLVMValueRef count = LLVMBuildIntCast2(builder->ir, operand(variable, 0), builder->word, false, "");
    LLVMValueRef bytes =
        build_multiple(builder, count, allocation_size(builder->module, LLVMGetAllocatedType(variable)));
    LLVMValueRef arguments[] = {constant_word(builder, LLVMGetAlignment(variable)), bytes};
    LLVMValueRef block = LLVMGetAlignment(variable) > MALLOC_ALIGNMENT
                             ? call_external(builder, "aligned_alloc", builder->pointer, arguments, COUNT(arguments))
                             : call_external(builder, "malloc", builder->pointer, &bytes, 1);
    LLVMAddCallSiteAttribute(block, LLVMAttributeReturnIndex,
                             LLVMCreateEnumAttribute(builder->context, attribute_kind("noalias"), 0));
    LLVMValueRef facts[] = {block, bytes, constant_string(builder, marker->where)};
    call_dvmh_runtime(builder, "require_memory", facts, COUNT(facts));
    return block;
}

/* `slot` holds the block, or a null pointer. */
static void build_release(Builder *builder, LLVMValueRef slot)
{
    LLVMValueRef block = LLVMBuildLoad2(builder->ir, builder->pointer, slot, "");
    call_external(builder, "free", LLVMVoidTypeInContext(builder->context), &block, 1);
    add_attribute(LLVMGetNamedFunction(builder->module, "free"), 1, "captures");
}

static void release_at_exits(Builder *builder, LLVMValueRef slot)
{
    EACH_BLOCK (block, builder->function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block), before = LLVMGetPreviousInstruction(end);
        if (opcode(end) != LLVMRet && opcode(end) != LLVMResume)
            continue;
        build_before(builder, must_be_tail(before) ? before : end);
        build_release(builder, slot);
    }
}

static void erase_lifetimes(Arena *arena, LLVMValueRef variable)
{
    Values marks = {0};
    EACH_USER (user, variable)
        if (calls_intrinsic(user, "llvm.lifetime."))
            PUSH(arena, marks, user);
    EACH (mark, marks)
        LLVMInstructionEraseFromParent(mark);
}

/* The block lasts until its function ends, or until an array of variable size is declared again. */
static void move_to_heap(Arena *arena, const Marker *marker, LLVMValueRef variable)
{
    Builder *builder = builder_for(arena, function_of(variable));
    LLVMValueRef slot = build_variable(builder, builder->pointer);
    LLVMValueRef start = LLVMGetNextInstruction(slot);
    while (LLVMIsAAllocaInst(start) && LLVMIsAConstant(operand(start, 0)))
        start = LLVMGetNextInstruction(start);
    build_before(builder, start);
    LLVMBuildStore(builder->ir, LLVMConstNull(builder->pointer), slot);
    if (!LLVMIsAConstant(operand(variable, 0))) {
        build_before(builder, variable);
        build_release(builder, slot);
    }
    LLVMValueRef block = build_allocation(builder, marker, variable);
    LLVMBuildStore(builder->ir, block, slot);
    release_at_exits(builder, slot);
    erase_lifetimes(arena, variable);
    LLVMReplaceAllUsesWith(variable, block);
    LLVMInstructionEraseFromParent(variable);
}

static bool may_be_large(const Program *program, LLVMValueRef variable)
{
    int64_t count;
    return !is_integer_constant(operand(variable, 0), &count) ||
           (double)count * (double)allocation_size(program->module, LLVMGetAllocatedType(variable)) > LARGEST_ON_STACK;
}

void move_arrays_to_heap(Arena *arena, const Program *program, Markers markers)
{
    EACH (marker, markers) {
        const Directive *directive = marker->directive;
        LLVMValueRef variable = directive->kind == DIRECTIVE_ARRAY ? address_of(marker, directive->subject) : NULL;
        if (LLVMIsAAllocaInst(variable) && !reason_to_leave(function_of(variable)) && may_be_large(program, variable))
            move_to_heap(arena, marker, variable);
    }
}

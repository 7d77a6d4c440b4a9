#include "bridge/fortran.h"
#include "transform/fortran/conventions.h"
#include "transform/fortran/steps.h"

Values instructions_of(Arena *arena, LLVMValueRef function)
{
    Values instructions = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            PUSH(arena, instructions, instruction);
    return instructions;
}

Values stored_at(Arena *arena, LLVMModuleRef module, LLVMValueRef variable, int64_t offset)
{
    Values values = {0}, pointers = {0};
    PUSH(arena, pointers, variable);
    for (int i = 0; i < pointers.count; i++) {
        int64_t own;
        if (bridge_strip_constant_offset(module, pointers.items[i], &own) != variable)
            continue;
        EACH_USER (user, pointers.items[i])
            if (LLVMIsAConstantExpr(user) || opcode(user) == LLVMGetElementPtr)
                PUSH(arena, pointers, user);
            else if (own == offset && opcode(user) == LLVMStore && operand(user, 1) == pointers.items[i])
                PUSH(arena, values, operand(user, 0));
    }
    return values;
}

static bool is_complex(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 2 &&
           is_floating(LLVMStructGetTypeAtIndex(type, 0)) &&
           LLVMStructGetTypeAtIndex(type, 0) == LLVMStructGetTypeAtIndex(type, 1);
}

/* The parts of a complex number are then scalars, which can be reductions. */
static void split_complex_access(Builder *builder, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access), part = LLVMStructGetTypeAtIndex(type, 0);
    unsigned tbaa = metadata_kind(access, "tbaa"), alignment = LLVMGetAlignment(access);
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(builder->module), part);
    LLVMValueRef loaded = LLVMGetPoison(type);
    build_before(builder, access);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef own, pointer = LLVMBuildStructGEP2(builder->ir, type, accessed_pointer(access), i, "");
        if (opcode(access) == LLVMStore) {
            own = LLVMBuildStore(builder->ir, LLVMBuildExtractValue(builder->ir, operand(access, 0), i, ""), pointer);
        } else {
            own = LLVMBuildLoad2(builder->ir, part, pointer, "");
            loaded = LLVMBuildInsertValue(builder->ir, loaded, own, i, "");
        }
        LLVMSetAlignment(own, alignment < natural ? alignment : natural);
        LLVMSetMetadata(own, tbaa, LLVMGetMetadata(access, tbaa));
    }
    if (opcode(access) == LLVMLoad)
        LLVMReplaceAllUsesWith(access, loaded);
    LLVMInstructionEraseFromParent(access);
}

static void split_complex_accesses(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function);
    EACH (access, instructions)
        if (is_plain_access(access) && is_complex(accessed_type(access)))
            split_complex_access(builder, access);
}

static bool is_only_copied_into(LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (!LLVMIsAMemCpyInst(user) || operand(user, 1) == variable || !LLVMIsNull(operand(user, 3)))
            return false;
    return true;
}

/* Flang copies a descriptor before each use, and the fields that nobody reads remain of the copy. */
static void drop_unread_copies(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Values variables = {0};
    EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable) && is_only_copied_into(variable))
            PUSH(arena, variables, variable);
    EACH (variable, variables)
        while (LLVMGetFirstUse(variable))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(variable)));
}

void prepare_fortran(Program *program, const Canonicalizer *canonicalizer, Values functions)
{
    SCOPED_ARENA *arena = arena_new();
    /* The summaries of functions that are about to change are not kept. */
    Program beforehand = {.arena = arena, .module = program->module};
    Map known = {0};
    Values own = {0};
    EACH (function, functions)
        if (bridge_is_fortran(function) && !reason_to_leave(function))
            PUSH(arena, own, function);
    EACH (function, own) {
        pass_scalars_by_copy(&beforehand, &known, function);
        split_complex_accesses(function);
    }
    EACH (function, own) {
        bridge_passes_run(canonicalizer->fold, function);
        drop_unread_copies(function);
        expand_assignments(function);
        test_do_variables(function);
        bridge_passes_run(canonicalizer->fold, function);
        bridge_tidy_blocks(function);
        bridge_passes_run(canonicalizer->close_loops, function);
        mark_stride_tests(function);
    }
}

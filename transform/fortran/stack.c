/* Flang takes small temporary arrays from the heap, and saves the stack pointer in blocks that never move it. A device
 * has neither. */
#include "transform/fortran/steps.h"

enum { LARGEST_TEMPORARY = 1024, MALLOC_ALIGNMENT = 16 };

/* Lists the calls that free the memory. Returns whether its address goes nowhere else but into accesses. */
static bool find_releases(Arena *arena, LLVMValueRef pointer, Values *releases)
{
    EACH_USER (user, pointer) {
        if (calls_function(user, "free"))
            PUSH(arena, *releases, user);
        else if (opcode(user) == LLVMGetElementPtr ? !find_releases(arena, user, releases)
                 : is_plain_access(user)           ? opcode(user) == LLVMStore && operand(user, 0) == pointer
                                                   : !LLVMIsAMemIntrinsic(user))
            return false;
    }
    return true;
}

static void move_to_stack(Builder *builder, LLVMValueRef allocation)
{
    int64_t size;
    Values releases = {0};
    if (!is_integer_constant(operand(allocation, 0), &size) || size < 1 || size > LARGEST_TEMPORARY ||
        !find_releases(builder->arena, allocation, &releases))
        return;
    LLVMValueRef variable = build_record(builder, size);
    LLVMSetAlignment(variable, MALLOC_ALIGNMENT);
    EACH (release, releases)
        LLVMInstructionEraseFromParent(release);
    build_before(builder, allocation);
    build_intrinsic(builder, "llvm.lifetime.start", builder->pointer, &variable, 1);
    LLVMReplaceAllUsesWith(allocation, variable);
    LLVMInstructionEraseFromParent(allocation);
}

void settle_stack(Arena *arena, LLVMValueRef function)
{
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function), allocations = {0}, restores = {0};
    bool moves = false;
    EACH (instruction, instructions) {
        moves |= LLVMIsAAllocaInst(instruction) && block_of(instruction) != LLVMGetEntryBasicBlock(function);
        if (calls_function(instruction, "malloc"))
            PUSH(arena, allocations, instruction);
        if (calls_intrinsic(instruction, "llvm.stackrestore"))
            PUSH(arena, restores, instruction);
    }
    EACH (allocation, allocations)
        move_to_stack(builder, allocation);
    for (int i = 0; !moves && i < restores.count; i++) {
        LLVMValueRef saved = operand(restores.items[i], 0);
        LLVMInstructionEraseFromParent(restores.items[i]);
        if (LLVMIsAInstruction(saved))
            bridge_delete_if_dead(saved);
    }
}

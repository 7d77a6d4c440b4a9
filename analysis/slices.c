#include "analysis/slices.h"

#include "analysis/structure.h"
#include "analysis/symbols.h"

static void add(Nest *nest, Slice *slice, LLVMValueRef value)
{
    bool is_variable = LLVMIsAInstruction(value) || (LLVMIsAArgument(value) && slice->is_of_one_iteration);
    bool is_roots_test = slice->is_of_one_iteration && value == LLVMGetBasicBlockTerminator(nest->root->exiting->ir);
    if (!is_variable || is_roots_test || !map_mark(nest->arena, &slice->has, value))
        return;
    if (slice->is_of_one_iteration && !LLVMIsATerminatorInst(value) && !scope_of(nest, value))
        PUSH(nest->arena, slice->inputs, value);
    else
        PUSH(nest->arena, slice->members, value);
}

static void add_deciding_branches(Nest *nest, Slice *slice, Block *block)
{
    if (!map_mark(nest->arena, &slice->blocks, block))
        return;
    EACH (earlier, nest->blocks) {
        bool leaves_loop = false;
        EACH (next, earlier->next)
            leaves_loop |= !is_within(next->loop, common_loop(earlier->loop, block->loop));
        bool may_bypass = earlier->order < block->order && (!earlier->join || earlier->join->order > block->order);
        if (earlier->loop && !earlier->is_excluded && (may_bypass || leaves_loop))
            add(nest, slice, LLVMGetBasicBlockTerminator(earlier->ir));
    }
}

static void follow(Nest *nest, Slice *slice)
{
    while (slice->followed < slice->members.count) {
        LLVMValueRef member = slice->members.items[slice->followed++];
        Block *block = block_around(nest, member);
        if (!block->loop)
            continue;
        if (slice->is_of_one_iteration && loop_carrying(nest, member) == nest->root) {
            add(nest, slice, initial_value(nest->root, member));
            continue;
        }
        add_deciding_branches(nest, slice, block);
        for (int i = 0; i < LLVMGetNumOperands(member); i++) {
            add(nest, slice, operand(member, i));
            if (opcode(member) == LLVMPHI)
                add(nest, slice, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(member, (unsigned)i)));
        }
    }
}

void slice_value(Nest *nest, Slice *slice, LLVMValueRef value)
{
    add(nest, slice, value);
    follow(nest, slice);
}

void slice_block(Nest *nest, Slice *slice, Block *block)
{
    add_deciding_branches(nest, slice, block);
    follow(nest, slice);
}

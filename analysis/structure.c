#include "analysis/structure.h"

static Loop *loop_for(Nest *nest, Map *loops, BridgeLoop *natural)
{
    Loop *loop = natural ? map_get(loops, natural) : NULL;
    if (loop || !natural)
        return loop;
    loop = NEW(nest->arena, Loop);
    loop->natural = natural;
    loop->parent = loop_for(nest, loops, bridge_loop_parent(natural));
    loop->depth = depth_of(loop->parent) + 1;
    map_put(nest->arena, loops, natural, loop);
    return loop;
}

static void link_successors(Nest *nest, Block *block)
{
    BasicBlocks successors = successors_of(nest->arena, block->ir);
    EACH (successor, successors) {
        Block *next = block_for(nest, successor);
        bool leaves_nest = block->loop && !is_within(next->loop, nest->root);
        if (leaves_nest && is_error_path(nest->arena, successor)) {
            PUSH(nest->arena, nest->error_exits, (Exit){block, successor});
            continue;
        }
        if (!next->loop || bridge_loop_header(next->loop->natural) != successor || !is_within(block->loop, next->loop))
            PUSH(nest->arena, block->next, next);
        for (Loop *loop = block->loop; loop && !is_within(next->loop, loop); loop = loop->parent)
            PUSH(nest->arena, loop->exits, (Exit){block, successor});
    }
}

static void visit_in_post_order(Nest *nest, Block *block, Map *seen)
{
    if (!map_mark(nest->arena, seen, block))
        return;
    for (int i = block->next.count; i-- > 0;)
        visit_in_post_order(nest, block->next.items[i], seen);
    PUSH(nest->arena, nest->blocks, block);
}

static Block *first_common_block(Block *a, Block *b)
{
    while (a && b && a != b) {
        if (a->order < b->order)
            a = a->join;
        else
            b = b->join;
    }
    return a == b ? a : NULL;
}

static void order_blocks(Nest *nest)
{
    Map seen = {0};
    visit_in_post_order(nest, nest->entry, &seen);
    int order = nest->blocks.count;
    EACH (block, nest->blocks) {
        block->order = --order;
        block->join = block->next.count ? block->next.items[0] : NULL;
        EACH (next, block->next)
            block->join = first_common_block(block->join, next);
    }
    Block **ordered = NEW_ARRAY(nest->arena, Block *, nest->blocks.count);
    EACH (block, nest->blocks)
        ordered[block->order] = block;
    nest->blocks.items = ordered;
    nest->blocks.capacity = nest->blocks.count;

    int position = 0;
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            int *rank = NEW(nest->arena, int);
            *rank = ++position;
            map_put(nest->arena, &nest->position_of, instruction, rank);
        }
}

static bool refuse(Nest *nest, const char *code, const char *message, const char *advice)
{
    add_blocker(nest, (Blocker){.code = code, .message = message, .advice = advice});
    return false;
}

static bool link_loop(Nest *nest, Loop *loop)
{
    if (!bridge_loop_is_simplified(loop->natural))
        return refuse(nest, "not-canonical", "a computed `goto` or a jump from outside enters the loop",
                      "use a `switch` or structured loops");
    if (loop->depth > DEEPEST_NEST)
        return refuse(nest, "budget", arena_format(nest->arena, "loops are nested more than %d deep", DEEPEST_NEST),
                      "merge some of the loops into one");
    loop->header = block_for(nest, bridge_loop_header(loop->natural));
    loop->preheader = block_for(nest, bridge_loop_preheader(loop->natural));
    loop->latch = block_for(nest, bridge_loop_latch(loop->natural));
    EACH (exit, loop->exits)
        PUSH(nest->arena, loop->latch->next, block_for(nest, exit.to));
    PUSH(nest->arena, nest->loops, loop);
    if (loop->parent)
        PUSH(nest->arena, loop->parent->children, loop);
    return true;
}

bool find_structure(Nest *nest)
{
    nest->flow = flow_of(nest->arena, nest->extract->function);
    if (bridge_is_irreducible(nest->flow))
        return refuse(nest, "not-canonical", "a `goto` jumps into the middle of an inner loop", "use structured loops");
    BasicBlocks all = {0};
    all.items = (LLVMBasicBlockRef *)bridge_ordered_blocks(nest->flow, &all.count);
    Map loops = {0};
    EACH (ir, all) {
        Block *block = NEW(nest->arena, Block);
        block->ir = ir;
        block->loop = loop_for(nest, &loops, bridge_loop_of(nest->flow, ir));
        map_put(nest->arena, &nest->block_of, ir, block);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(ir);
        if (opcode(terminator) == LLVMRet && !LLVMIsNull(operand(terminator, 0)))
            nest->finish = block;
    }
    nest->entry = block_for(nest, all.items[0]);
    if (all.count > 1 && LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(all.items[0])) == 1)
        nest->root = block_for(nest, all.items[1])->loop;
    if (!nest->root)
        return refuse(nest, "not-canonical", "the loop never runs twice", "there is nothing to gain here");

    EACH (ir, all)
        if (ir == nest->entry->ir || is_within(block_for(nest, ir)->loop, nest->root))
            link_successors(nest, block_for(nest, ir));
    EACH (ir, all) {
        Loop *loop = block_for(nest, ir)->loop;
        if (is_within(loop, nest->root) && bridge_loop_header(loop->natural) == ir && !link_loop(nest, loop))
            return false;
    }
    order_blocks(nest);
    return true;
}

bool always_reaches(const Block *first, const Block *later)
{
    while (first && first->order < later->order)
        first = first->join;
    return first == later;
}

int position_in_pass(const Nest *nest, LLVMValueRef instruction)
{
    return *(int *)map_get(&nest->position_of, instruction);
}

bool is_behind_edge(const Nest *nest, LLVMValueRef branch, bool side, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, !side);
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(target))) &&
           bridge_dominates(nest->flow, target, block);
}

bool arrives_by_edge(const Nest *nest, LLVMValueRef phi, unsigned index, LLVMValueRef branch, bool side)
{
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
    return from == block_of(branch) ? LLVMGetSuccessor(branch, !side) == block_of(phi)
                                    : is_behind_edge(nest, branch, side, from);
}

bool is_choice(const Nest *nest, LLVMValueRef value, Choice *choice)
{
    if (opcode(value) == LLVMSelect) {
        *choice = (Choice){operand(value, 0), {operand(value, 2), operand(value, 1)}};
        return integer_width(choice->condition) == 1;
    }
    if (opcode(value) != LLVMPHI || LLVMCountIncoming(value) != 2 || loop_carrying(nest, value))
        return false;
    LLVMBasicBlockRef fork = bridge_immediate_dominator(nest->flow, block_of(value));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    Loop *loop = block_around(nest, value)->loop;
    if (!is_conditional_branch(branch) || block_for(nest, fork)->loop != loop ||
        block_for(nest, LLVMGetIncomingBlock(value, 0))->loop != loop ||
        block_for(nest, LLVMGetIncomingBlock(value, 1))->loop != loop)
        return false;
    unsigned taken = arrives_by_edge(nest, value, 1, branch, true);
    *choice =
        (Choice){LLVMGetCondition(branch), {LLVMGetIncomingValue(value, !taken), LLVMGetIncomingValue(value, taken)}};
    return arrives_by_edge(nest, value, taken, branch, true) && arrives_by_edge(nest, value, !taken, branch, false);
}

Loop *loop_carrying(const Nest *nest, LLVMValueRef value)
{
    Block *block = opcode(value) == LLVMPHI ? block_around(nest, value) : NULL;
    return block && block->loop && block->loop->header == block ? block->loop : NULL;
}

LLVMValueRef initial_value(const Loop *loop, LLVMValueRef phi)
{
    return incoming_from(phi, loop->preheader->ir);
}

LLVMValueRef next_value(const Loop *loop, LLVMValueRef phi)
{
    return incoming_from(phi, loop->latch->ir);
}

LLVMValueRef without_exit_phis(LLVMValueRef value)
{
    while (opcode(value) == LLVMPHI && LLVMCountIncoming(value) == 1)
        value = LLVMGetIncomingValue(value, 0);
    return value;
}

Loop *perfectly_nested(const Nest *nest, const Loop *loop)
{
    if (loop->children.count != 1)
        return NULL;
    EACH (block, nest->blocks) {
        if (block->loop != loop)
            continue;
        if (block != loop->exiting && LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block->ir)) != 1)
            return NULL;
        EACH_INSTRUCTION (instruction, block->ir)
            if (!is_annotation(instruction) &&
                (bridge_has_side_effects(instruction) || opcode(instruction) == LLVMAlloca))
                return NULL;
    }
    return loop->children.items[0];
}

#include "analysis/copies.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/webs.h"

typedef LIST(Access *) Accesses;

/* `if (candidate > a[k]) a[k] = candidate;`, where the branch does nothing else. */
static bool is_guarded_extreme(Nest *nest, const Access *load, const Access *store, Reduction *reduction)
{
    Web web = web_from(nest, load->instruction, nest->root);
    LLVMValueRef comparison = LAST(web.members), branch = LLVMGetBasicBlockTerminator(load->block->ir);
    if (web.members.count != 2 || !LLVMIsACmpInst(comparison) || !is_conditional_branch(branch) ||
        LLVMGetCondition(branch) != comparison || LLVMGetNextUse(LLVMGetFirstUse(comparison)))
        return false;
    int own = operand(comparison, 1) == load->instruction;
    bool outcome = LLVMGetSuccessor(branch, 0) == store->block->ir;
    LLVMBasicBlockRef join = LLVMGetSuccessor(branch, outcome);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(store->block->ir);
    if (LLVMGetSuccessor(branch, !outcome) != store->block->ir ||
        !is_behind_edge(nest, branch, outcome, store->block->ir) || LLVMGetNumSuccessors(end) != 1 ||
        LLVMGetSuccessor(end, 0) != join ||
        !is_same_value(nest, operand(store->instruction, 0), operand(comparison, !own)))
        return false;
    EACH_PHI (phi, join)
        if (incoming_from(phi, store->block->ir) != incoming_from(phi, load->block->ir))
            return false;
    EACH_INSTRUCTION (instruction, store->block->ir)
        if (instruction != store->instruction && instruction != end && bridge_has_side_effects(instruction))
            return false;
    return is_extreme_test(comparison, own, outcome, reduction) &&
           !takes_unordered(*reduction, LLVMTypeOf(load->instruction));
}

/* Whether `store` puts back what `load` has read, with one value folded in. */
static bool is_update(Nest *nest, const Access *load, const Access *store, Reduction *reduction)
{
    if (opcode(load->instruction) != LLVMLoad || opcode(store->instruction) != LLVMStore ||
        accessed_type(load->instruction) != accessed_type(store->instruction) ||
        load->block->loop != store->block->loop || !poly_equal(load->offset, store->offset))
        return false;
    Web web = web_from(nest, load->instruction, nest->root);
    LLVMValueRef stored = operand(store->instruction, 0);
    if (!in_web(&web, stored))
        return is_guarded_extreme(nest, load, store, reduction);
    if (web.members.count == 3 && is_extreme_intrinsic(stored, reduction))
        return operand(stored, 0) != operand(stored, 1);
    *reduction = (Reduction){.op = arithmetic_of(&web, load->instruction, store->instruction)};
    return reduction->op != OP_NONE;
}

/* Whether two accesses of one block are to different fields of one element, such as the parts of a complex number. */
static bool are_other_fields(const Access *a, const Access *b)
{
    int64_t gap, size;
    return a->block == b->block && a->base == b->base && poly_differ_by_constant(a->offset, b->offset, &gap) &&
           poly_equal(a->size, b->size) && poly_is_constant(a->size, &size) && (gap >= size || gap <= -size);
}

/* Moves the access after `load` that may be to its element up beside it. */
static void pair_up(Access **load, Access **end)
{
    Access **partner = load + 1;
    while (partner < end && are_other_fields(*load, *partner))
        partner++;
    for (; partner < end && partner > load + 1; partner--) {
        Access *passed = partner[-1];
        partner[-1] = *partner;
        *partner = passed;
    }
}

bool is_reduction_array(Nest *nest, Copy *copy)
{
    Map members = {0};
    Accesses accesses = {0};
    EACH (reference, copy->references)
        map_mark(nest->arena, &members, reference);
    EACH (access, nest->accesses)
        if (map_get(&members, access->reference))
            PUSH(nest->arena, accesses, access);

    /* The loads and stores of a field must alternate: an update between a load and its store could be of the same
     * element. */
    Reduction common = {0};
    LLVMTypeRef element = NULL;
    for (int i = 0; i < accesses.count; i += 2) {
        Reduction own;
        pair_up(&accesses.items[i], accesses.items + accesses.count);
        if (i + 1 == accesses.count || !is_update(nest, accesses.items[i], accesses.items[i + 1], &own))
            return false;
        LLVMTypeRef type = accessed_type(accesses.items[i]->instruction);
        int64_t size = store_size(nest->program->module, type);
        if (size > 8 || (size & (size - 1)) ||
            (i && (type != element || own.op != common.op || own.predicate != common.predicate)))
            return false;
        EACH_TERM (term, accesses.items[i]->offset)
            if (term->coefficient % size)
                return false;
        common = own;
        element = type;
    }
    if (is_inexact(common, element) && nest->program->options.strict_floating_point)
        return false;
    copy->reduction = common;
    copy->element = element;
    return true;
}

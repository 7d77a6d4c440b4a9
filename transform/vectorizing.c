#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/intervals.h"
#include "analysis/relations.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"
#include "transform/inner_loops.h"
#include "transform/kernel.h"

/* Whether every access of an innermost loop stays put or moves by less than a cache line. Only then do vectors pay. */
static bool is_dense(Nest *nest, const Loop *loop)
{
    EACH (access, nest->accesses) {
        const Poly *slope,
            *rest = access->block->loop == loop && access->offset
                        ? poly_divide(nest->arena, access->offset, poly_symbol(nest->arena, loop->counter), &slope)
                        : NULL;
        int64_t step;
        if (access->block->loop == loop && (!rest || poly_scope(rest) == loop || access->base->scope == loop ||
                                            !poly_is_constant(slope, &step) || step > 64 || step < -64))
            return false;
    }
    return !loop->children.count;
}

static void allow_reordering(Instance *instance, const Web *web)
{
    EACH (member, web->members) {
        LLVMValueRef copy = bridge_mapped(instance->mapping, member);
        if (LLVMIsAInstruction(copy) && LLVMCanValueUseFastMathFlags(copy))
            LLVMSetFastMathFlags(copy, LLVMGetFastMathFlags(copy) | LLVMFastMathAllowReassoc);
    }
}

/* Lets LLVM vectorize the floating-point sums and products of a loop, whether they are kept in registers or memory. */
static void reorder_sums(Instance *instance, Loop *loop)
{
    Nest *nest = instance->kernel->nest;
    EACH_PHI (phi, loop->header->ir) {
        Web web = web_from(nest, phi, loop);
        if (in_web(&web, next_value(loop, phi)) &&
            is_inexact((Reduction){.op = arithmetic_of(&web, phi, NULL)}, LLVMTypeOf(phi)))
            allow_reordering(instance, &web);
    }
    EACH (load, nest->accesses) {
        if (load->block->loop != loop || opcode(load->instruction) != LLVMLoad || poly_scope(load->offset) == loop)
            continue;
        Web web = web_from(nest, load->instruction, loop);
        EACH (store, nest->accesses)
            if (store->instruction == LAST(web.members) && store->writes && store->base == load->base &&
                poly_equal(store->offset, load->offset) &&
                is_inexact((Reduction){.op = arithmetic_of(&web, load->instruction, store->instruction)},
                           LLVMTypeOf(load->instruction)))
                allow_reordering(instance, &web);
    }
}

/* LLVM vectorizes `if (x > m) m = x` only without NaNs and signed zeros. A block's `m` starts from infinity and is
 * never NaN, so it is enough to turn a NaN `x` into that infinity, where `x` is known not to be a negative zero. */
static void simplify_extreme(Instance *instance, const Scalar *scalar)
{
    Builder *builder = instance->arithmetic.builder;
    LLVMTypeRef type = LLVMTypeOf(scalar->phi);
    Choice choice;
    if (!scalar->update || !is_floating(type) || LLVMTypeOf(scalar->update) != type ||
        takes_unordered(scalar->reduction, type) || !is_choice(instance->kernel->nest, scalar->update, &choice) ||
        choice.condition != scalar->comparison)
        return;
    int own = in_web(&scalar->web, operand(scalar->comparison, 1));
    LLVMValueRef comparison = copy_of(instance, scalar->comparison), candidate = operand(comparison, !own);
    if (LLVMTypeOf(candidate) != type || !bridge_never_negative_zero(builder->module, candidate))
        return;
    build_before(builder, comparison);
    LLVMValueRef is_number = LLVMBuildFCmp(builder->ir, LLVMRealORD, candidate, candidate, "");
    LLVMValueRef arguments[] = {operand(comparison, own), LLVMBuildSelect(builder->ir, is_number, candidate,
                                                                          identity_of(scalar->reduction, type), "")};
    LLVMValueRef extreme =
        build_intrinsic(builder, scalar->reduction.op == OP_MAX ? "llvm.maxnum" : "llvm.minnum", type, arguments, 2);
    LLVMSetFastMathFlags(extreme, LLVMFastMathNoNaNs | LLVMFastMathNoSignedZeros);
    LLVMReplaceAllUsesWith(copy_of(instance, scalar->update), extreme);
}

/* A call of sqrt may set errno and so stays scalar; the instruction does not, and a flag remembers for it. */
static void inline_root(Instance *instance, LLVMValueRef call)
{
    Builder *builder = instance->arithmetic.builder;
    LLVMValueRef argument = operand(call, 0), flag = instance->kernel->bad_root;
    build_before(builder, call);
    LLVMValueRef is_bad = LLVMBuildFCmp(builder->ir, LLVMRealOLT, argument, LLVMConstNull(LLVMTypeOf(argument)), "");
    LLVMBuildStore(builder->ir,
                   LLVMBuildOr(builder->ir, LLVMBuildLoad2(builder->ir, LLVMTypeOf(is_bad), flag, ""), is_bad, ""),
                   flag);
    LLVMReplaceAllUsesWith(call, build_intrinsic(builder, "llvm.sqrt", LLVMTypeOf(argument), &argument, 1));
    LLVMInstructionEraseFromParent(call);
}

static void state_loop_facts(Instance *instance, Loop *loop)
{
    Kernel *kernel = instance->kernel;
    Nest *nest = kernel->nest;
    bool is_inner = loop != instance->statement->loop;
    if (is_inner && !loop->children.count && is_free_of_conflicts(nest, loop))
        mark_independent(kernel, copy_of(instance, LLVMGetBasicBlockTerminator(loop->latch->ir)));
    if ((is_inner || !kernel->plan->cut) && !nest->program->options.strict_floating_point &&
        !is_kept_sequential(loop) && is_dense(nest, loop))
        reorder_sums(instance, loop);
}

void state_facts(Instance *instance)
{
    Kernel *kernel = instance->kernel;
    Nest *nest = kernel->nest;
    const Statement *statement = instance->statement;
    EACH (access, nest->accesses) {
        LLVMValueRef copy = bridge_mapped(instance->mapping, access->instruction);
        bool is_own = is_in_statement(instance, access->block);
        if (!LLVMIsAInstruction(copy) || block_of(copy) == current_block(kernel->entry) || !access->block->loop ||
            (kernel->plan->cut && !is_own))
            continue;
        if (access->operand >= 0 && is_own)
            rewrite_address(instance, access, copy);
        state_access(instance, access, copy);
    }
    EACH (loop, nest->loops)
        if (is_in_statement(instance, loop->header) && !loop->header->is_excluded)
            state_loop_facts(instance, loop);
    if (statement->wave_length || statement->is_jammed)
        prefetch_ahead(instance);
    EACH (web, statement->sums)
        allow_reordering(instance, &web);
    EACH (scalar, statement->scalars)
        simplify_extreme(instance, scalar);
    EACH (call, nest->errno_setters)
        if (kernel->bad_root && is_in_statement(instance, block_around(nest, call)) &&
            LLVMIsAInstruction(copy_of(instance, call)))
            inline_root(instance, copy_of(instance, call));
}

#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/intervals.h"
#include "analysis/overlap.h"
#include "analysis/relations.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"
#include "transform/kernel.h"

#include <llvm-c/DebugInfo.h>

typedef LIST(LLVMMetadataRef) MetadataList;

static LLVMMetadataRef node_of(const Builder *builder, LLVMMetadataRef *operands, int count)
{
    return LLVMMDNodeInContext2(builder->context, operands, (size_t)count);
}

/* A scope, or with no `domain` a domain of scopes: a node that has itself as its first operand. */
static LLVMMetadataRef scope_for(Kernel *kernel, const void *key, LLVMMetadataRef domain)
{
    LLVMMetadataRef scope = map_get(&kernel->metadata, key);
    if (!scope) {
        LLVMMetadataRef self = LLVMTemporaryMDNode(kernel->builder->context, NULL, 0);
        scope = node_of(kernel->builder, (LLVMMetadataRef[]){self, domain}, domain ? 2 : 1);
        LLVMMetadataReplaceAllUsesWith(self, scope);
        map_put(kernel->nest->arena, &kernel->metadata, key, scope);
    }
    return scope;
}

static LLVMMetadataRef access_group(Kernel *kernel)
{
    if (!kernel->access_group)
        kernel->access_group = bridge_distinct_node(kernel->builder->context);
    return kernel->access_group;
}

static void set_metadata(const Builder *builder, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node)
{
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), LLVMMetadataAsValue(builder->context, node));
}

/* Each written object is a scope, and every access to another object stays out of it. */
static void state_separation(Kernel *kernel, const Reference *reference, LLVMValueRef copy)
{
    Nest *nest = kernel->nest;
    const Object *own = reference->object;
    if (own->is_local || own->is_unknown)
        return;
    LLVMMetadataRef domain = scope_for(kernel, kernel, NULL);
    MetadataList others = {0};
    EACH (object, nest->objects)
        if (object->is_written && !object->is_local && object != own && !may_coincide(nest, object, own))
            PUSH(nest->arena, others, scope_for(kernel, object, domain));
    set_metadata(kernel->builder, copy, "noalias", node_of(kernel->builder, others.items, others.count));
    set_metadata(kernel->builder, copy, "alias.scope",
                 node_of(kernel->builder, (LLVMMetadataRef[]){scope_for(kernel, own, domain)}, 1));
}

void mark_if_independent(Kernel *kernel, const Loop *loop, LLVMValueRef back_edge)
{
    if (!is_free_of_conflicts(kernel->nest, loop))
        return;
    static const char name[] = "llvm.loop.parallel_accesses";
    LLVMMetadataRef property[] = {LLVMMDStringInContext2(kernel->builder->context, name, sizeof name - 1),
                                  access_group(kernel)};
    bridge_add_loop_property(back_edge, node_of(kernel->builder, property, COUNT(property)));
}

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

void state_facts(Instance *instance)
{
    Kernel *kernel = instance->kernel;
    Nest *nest = kernel->nest;
    EACH (access, nest->accesses) {
        LLVMValueRef copy = bridge_mapped(instance->mapping, access->instruction);
        if (!LLVMIsAInstruction(copy) || block_of(copy) == current_block(kernel->entry) || !access->block->loop)
            continue;
        if (access->operand >= 0 && is_within(access->block->loop, instance->statement->loop))
            rewrite_address(instance, access, copy);
        if (!is_call(copy))
            state_separation(kernel, access->reference, copy);
        set_metadata(kernel->builder, copy, "llvm.access.group", access_group(kernel));
    }
    EACH (loop, nest->loops) {
        if (!is_within(loop, instance->statement->loop) || loop->header->is_excluded)
            continue;
        if (loop != instance->statement->loop && !loop->children.count)
            mark_if_independent(kernel, loop, copy_of(instance, LLVMGetBasicBlockTerminator(loop->latch->ir)));
        if (!nest->program->options.strict_floating_point && !is_kept_sequential(loop) && is_dense(nest, loop))
            reorder_sums(instance, loop);
    }
    EACH (scalar, nest->scalars)
        simplify_extreme(instance, scalar);
    EACH (call, nest->errno_setters)
        if (kernel->bad_root)
            inline_root(instance, copy_of(instance, call));
}

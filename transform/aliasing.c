/* Tells LLVM which of a kernel's accesses never meet. */
#include "analysis/overlap.h"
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

static void add_scope(Kernel *kernel, MetadataList *scopes, const void *key)
{
    PUSH(kernel->nest->arena, *scopes, scope_for(kernel, key, scope_for(kernel, kernel, NULL)));
}

static void join_group(Kernel *kernel, LLVMValueRef instruction)
{
    set_metadata(kernel->builder, instruction, "llvm.access.group", access_group(kernel));
}

/* Each written array is a scope, and every access to another array stays out of it. `object` may be NULL. */
static MetadataList scopes_beside(Kernel *kernel, const void *array, const Object *object)
{
    const Cut *cut = kernel->plan->cut;
    MetadataList others = {0};
    EACH (other, kernel->nest->objects)
        if (other->is_written && !other->is_local && other != array &&
            !(object && may_coincide(kernel->nest, other, object)))
            add_scope(kernel, &others, other);
    for (int i = 0; cut && i < cut->temporaries.count; i++)
        if (cut->temporaries.items[i] != array)
            add_scope(kernel, &others, cut->temporaries.items[i]);
    if (kernel->plan->panel_bytes && array != kernel->plan)
        add_scope(kernel, &others, kernel->plan);
    return others;
}

static void set_scopes(Kernel *kernel, LLVMValueRef instruction, MetadataList own, MetadataList others)
{
    set_metadata(kernel->builder, instruction, "alias.scope", node_of(kernel->builder, own.items, own.count));
    set_metadata(kernel->builder, instruction, "noalias", node_of(kernel->builder, others.items, others.count));
}

void state_separation(Kernel *kernel, const void *array, LLVMValueRef instruction)
{
    MetadataList own = {0};
    add_scope(kernel, &own, array);
    set_scopes(kernel, instruction, own, scopes_beside(kernel, array, NULL));
    join_group(kernel, instruction);
}

/* An isolated accumulator has a scope in a domain of its own, so that it can stay in a register. */
static void isolate(Instance *instance, const Access *access, MetadataList *own, MetadataList *others)
{
    Kernel *kernel = instance->kernel;
    const Accumulator *accumulator = &instance->statement->accumulator;
    if (!instance->statement->is_isolated || !accumulator->store || instance->statement->contraction)
        return;
    bool is_accumulator = access == accumulator->store || access->instruction == accumulator->before;
    PUSH(kernel->nest->arena, *(is_accumulator ? own : others),
         scope_for(kernel, &instance->counters, scope_for(kernel, instance, NULL)));
}

/* A device has a faster way to memory that nothing writes meanwhile. */
static bool stays_unwritten(Nest *nest, const Object *object)
{
    EACH (other, nest->objects)
        if (other->is_written && !other->is_local && (other == object || may_coincide(nest, other, object)))
            return false;
    return !object->is_local;
}

void state_access(Instance *instance, const Access *access, LLVMValueRef copy)
{
    Kernel *kernel = instance->kernel;
    const Cut *cut = kernel->plan->cut;
    const Object *object = access->reference->object;
    const void *expansion = cut ? map_get(&cut->temporary_for, access->reference) : NULL;
    MetadataList own = {0}, others = {0};
    if (expansion || (!is_call(copy) && !object->is_local && !object->is_unknown)) {
        add_scope(kernel, &own, expansion ? expansion : object);
        others = scopes_beside(kernel, expansion ? expansion : object, expansion ? NULL : object);
        isolate(instance, access, &own, &others);
    }
    if (expansion)
        assume_least_alignment(kernel->builder, copy);
    if (kernel->is_for_device && opcode(copy) == LLVMLoad && stays_unwritten(kernel->nest, object))
        attach_mark(copy, "invariant.load");
    /* What the source promised with `restrict` holds only in the source's order. */
    if (own.count || cut)
        set_scopes(kernel, copy, own, others);
    join_group(kernel, copy);
}

void mark_independent(Kernel *kernel, LLVMValueRef back_edge)
{
    add_loop_property(kernel->builder, back_edge, "llvm.loop.parallel_accesses", access_group(kernel));
}

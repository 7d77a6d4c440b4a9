#include "transform/atomic_updates.h"
#include "analysis/webs.h"

/* The order of two zeros would show in a floating-point extreme. */
int atomic_operation(const Copy *copy)
{
    Reduction reduction = copy->reduction;
    bool is_signed = reduction.predicate >= LLVMIntSGT;
    if (is_floating(copy->element))
        return reduction.op == OP_SUM ? LLVMAtomicRMWBinOpFAdd : -1;
    const int operations[] = {[OP_SUM] = LLVMAtomicRMWBinOpAdd,
                              [OP_PRODUCT] = -1,
                              [OP_AND] = LLVMAtomicRMWBinOpAnd,
                              [OP_OR] = LLVMAtomicRMWBinOpOr,
                              [OP_XOR] = LLVMAtomicRMWBinOpXor,
                              [OP_MIN] = is_signed ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin,
                              [OP_MAX] = is_signed ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax};
    return operations[reduction.op];
}

/* An update works on the identity, and what it would store is folded into the array. */
void fold_atomically(Instance *instance)
{
    Builder *builder = instance->arithmetic.builder;
    Nest *nest = instance->kernel->nest;
    EACH (access, nest->accesses) {
        const Copy *copy = access->reference->copy;
        if (!copy || !copy->reduction.op || !is_in_statement(instance, access->block))
            continue;
        LLVMValueRef own = copy_of(instance, access->instruction);
        build_before(builder, own);
        if (access->writes) {
            LLVMBuildAtomicRMW(builder->ir, (LLVMAtomicRMWBinOp)atomic_operation(copy), accessed_pointer(own),
                               operand(own, 0), LLVMAtomicOrderingMonotonic, false);
        } else {
            Web web = web_from(nest, access->instruction, nest->root);
            EACH (member, web.members)
                if (integer_width(member) && LLVMIsAInstruction(copy_of(instance, member)))
                    bridge_drop_poison_flags(copy_of(instance, member));
            LLVMReplaceAllUsesWith(own, identity_of(copy->reduction, copy->element));
        }
        LLVMInstructionEraseFromParent(own);
    }
}

/* Reductions and private copies that rest on an assertion. */
#include "analysis/assertions.h"

#include "analysis/guards.h"
#include "analysis/names.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/values.h"
#include "analysis/webs.h"

/* The IR tells whether an integer has a sign only where it is compared or promoted. Returns whether the reduction is
 * known. */
static bool choose_reduction(Reduction *reduction, Operator op, LLVMTypeRef type, const Web *web)
{
    *reduction = (Reduction){.op = op};
    bool is_integer = LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    if (op != OP_MIN && op != OP_MAX)
        return is_integer || (is_floating(type) && (op == OP_SUM || op == OP_PRODUCT));
    if (is_floating(type))
        reduction->predicate = op == OP_MAX ? LLVMRealOGT : LLVMRealOLT;
    bool signs[2] = {false, false};
    EACH (member, web->members) {
        bool is_direct = opcode(member) == LLVMICmp && !LLVMIsABinaryOperator(operand(member, 0)) &&
                         !LLVMIsABinaryOperator(operand(member, 1));
        reduction->subtracts |= is_integer && LLVMIsABinaryOperator(member) && LLVMTypeOf(member) == type;
        if (is_integer && is_direct && LLVMGetICmpPredicate(member) >= LLVMIntUGT &&
            LLVMTypeOf(operand(member, 0)) == type)
            signs[!is_unsigned_predicate(LLVMGetICmpPredicate(member))] = true;
        bool is_promoted = is_integer && LLVMGetIntTypeWidth(type) < 32 && LLVMIsACastInst(member) &&
                           LLVMTypeOf(operand(member, 0)) == type;
        if (is_promoted && (opcode(member) == LLVMSExt || opcode(member) == LLVMZExt))
            signs[opcode(member) == LLVMSExt] = true;
        signs[0] |= calls_intrinsic(member, "llvm.umax") || calls_intrinsic(member, "llvm.umin");
        signs[1] |= calls_intrinsic(member, "llvm.smax") || calls_intrinsic(member, "llvm.smin");
    }
    if (is_integer && signs[0] != signs[1])
        reduction->predicate =
            signs[0] ? (op == OP_MAX ? LLVMIntUGT : LLVMIntULT) : (op == OP_MAX ? LLVMIntSGT : LLVMIntSLT);
    return reduction->predicate != 0;
}

/* Whether a partial result would show: in memory, in another variable, or in which iteration sets one last. */
static bool is_observed(const Nest *nest, const Scalar *scalar)
{
    bool is_compared = false, has_last_value = false;
    EACH (member, scalar->web.members) {
        if (opcode(member) == LLVMStore || (member != scalar->phi && loop_carrying(nest, member) == nest->root))
            return true;
        is_compared |= LLVMIsACmpInst(member) != NULL;
    }
    EACH (other, nest->scalars)
        has_last_value |= other->kind == SCALAR_LAST;
    return is_compared && has_last_value;
}

static bool may_reorder(const Nest *nest, Reduction reduction, LLVMTypeRef type)
{
    return !nest->program->options.strict_floating_point || !is_inexact(reduction, type);
}

bool is_asserted_reduction(Nest *nest, Scalar *scalar)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    LLVMTypeRef type = LLVMTypeOf(scalar->phi);
    LLVMValueRef store = result_of(nest, scalar->phi);
    Reduction reduction;
    EACH (assertion, all)
        if (assertion->kind == ASSERT_REDUCTION && !nest->keeps_conflicts && store &&
            is_result_for(nest->program, nest->extract, assertion, store) && !is_observed(nest, scalar) &&
            choose_reduction(&reduction, assertion->op, type, &scalar->web) && may_reorder(nest, reduction, type)) {
            *scalar = (Scalar){scalar->phi, SCALAR_REDUCTION, scalar->web, .reduction = reduction};
            return rest_on(nest, assertion);
        }
    return false;
}

bool is_reduced_by_directive(const Nest *nest, const Scalar *scalar)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    LLVMValueRef store = scalar->kind == SCALAR_REDUCTION ? result_of(nest, scalar->phi) : NULL;
    EACH (assertion, all)
        if (store && assertion->is_directive && assertion->kind == ASSERT_REDUCTION &&
            assertion->op == scalar->reduction.op && is_result_for(nest->program, nest->extract, assertion, store))
            return !nest->program->options.strict_floating_point;
    return false;
}

static bool reduce_elements(Nest *nest, Copy *copy, Operator op)
{
    LLVMTypeRef element = NULL;
    Reduction reduction = {0}, own;
    EACH (reference, copy->references)
        EACH (access, reference->accesses) {
            if (is_call(access->instruction) || (element && accessed_type(access->instruction) != element))
                return false;
            element = accessed_type(access->instruction);
            int64_t size = store_size(nest->program->module, element);
            EACH_TERM (term, access->offset)
                if (term->coefficient % size)
                    return false;
            if (size > 8 || (size & (size - 1)))
                return false;
            Web web = web_from(nest, access->instruction, nest->root);
            if (choose_reduction(&own, op, element, &web))
                reduction = own;
            if (own.subtracts)
                return false;
        }
    if (!reduction.op || !may_reorder(nest, reduction, element))
        return false;
    copy->reduction = reduction;
    copy->element = element;
    return true;
}

bool is_asserted_copy(Nest *nest, Copy *copy, int guard_count)
{
    withdraw_guards(nest, guard_count);
    const Assertion *reduction = assertion_about(nest, ASSERT_REDUCTION, copy->object);
    copy->copies_in = copy->is_live_after = false;
    if (reduction)
        return reduce_elements(nest, copy, reduction->op) && rest_on(nest, reduction);
    return rest_on(nest, assertion_about(nest, ASSERT_PRIVATE, copy->object));
}

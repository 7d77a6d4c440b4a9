/* The operators of reduction clauses, and the reductions that no clause can state. */
#include "analysis/structure.h"
#include "analysis/webs.h"
#include "bridge/fortran.h"
#include "transform/printout/variables.h"

const char *operator_name(Operator op)
{
    return (const char *[]){NULL, "sum", "product", "and", "or", "xor", "min", "max"}[op];
}

/* Whether the extract has turned `x = x && test` into a bitwise operation. */
static bool is_logical(const Nest *nest, const Scalar *scalar)
{
    LLVMValueRef next = next_value(nest->root, scalar->phi);
    return (opcode(next) == LLVMAnd || opcode(next) == LLVMOr) && opcode(operand(next, 1)) == LLVMFreeze;
}

void check_reduction(Printout *printout, const char *name, Reduction reduction, BridgeType type)
{
    bool is_extreme = reduction.op == OP_MIN || reduction.op == OP_MAX;
    bool compares_signed = reduction.predicate >= LLVMIntSGT,
         compares_unsigned = !compares_signed && reduction.predicate >= LLVMIntUGT;
    if (type.kind == BRIDGE_POINTER || (type.kind == BRIDGE_BOOLEAN && reduction.op <= OP_PRODUCT) ||
        (is_extreme &&
         ((type.kind == BRIDGE_UNSIGNED && compares_signed) || (type.kind == BRIDGE_SIGNED && compares_unsigned))))
        refuse_variable(printout, name, "is reduced as another type than its own, which no clause can say");
}

void describe_extreme(Variable *variable, Reduction reduction, LLVMTypeRef type, LLVMValueRef start)
{
    LLVMBool is_rounded;
    variable->drops_nan = reduction.intrinsic;
    variable->may_start_unbounded |=
        (reduction.op == OP_MIN || reduction.op == OP_MAX) && is_floating(type) &&
        !(LLVMIsAConstantFP(start) && __builtin_isfinite(LLVMConstRealGetDouble(start, &is_rounded)));
}

const char *reduction_of(Printout *printout, const Scalar *scalar, const char *name, BridgeType type)
{
    check_reduction(printout, name, scalar->reduction, type);
    /* Fortran leaves it to the compiler what `max` and `min` make of a NaN. */
    if (takes_unordered(scalar->reduction, LLVMTypeOf(scalar->phi)) &&
        !bridge_is_fortran(printout->nest->extract->host) &&
        !(scalar->comparison && LLVMGetFastMathFlags(scalar->comparison) & LLVMFastMathNoNaNs))
        refuse_variable(printout, name,
                        "takes a NaN and drops it again, which a reduction clause does not; use `fmax` or `fmin`, or "
                        "give the old value last, as in `x > most ? x : most`");
    if (is_logical(printout->nest, scalar))
        return scalar->reduction.op == OP_AND ? "all" : "any";
    return operator_name(scalar->reduction.op);
}

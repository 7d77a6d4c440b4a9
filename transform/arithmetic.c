#include "transform/arithmetic.h"

#include "analysis/counting.h"
#include "analysis/intervals.h"

LLVMValueRef build_operation(Arithmetic *arithmetic, LLVMOpcode code, LLVMValueRef a, LLVMValueRef b)
{
    Builder *builder = arithmetic->builder;
    LLVMValueRef neutral = constant_word(builder, code == LLVMMul);
    if (a == neutral || b == neutral)
        return a == neutral ? b : a;
    if (!arithmetic->overflow)
        return LLVMBuildBinOp(builder->ir, code, a, b, "");
    const char *name = code == LLVMAdd ? "llvm.sadd.with.overflow" : "llvm.smul.with.overflow";
    LLVMValueRef both = build_intrinsic(builder, name, builder->word, (LLVMValueRef[]){a, b}, 2);
    arithmetic->overflow =
        LLVMBuildOr(builder->ir, arithmetic->overflow, LLVMBuildExtractValue(builder->ir, both, 1, ""), "");
    return LLVMBuildExtractValue(builder->ir, both, 0, "");
}

LLVMValueRef build_extreme(Builder *builder, bool is_maximum, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(builder, is_maximum ? "llvm.smax" : "llvm.smin", builder->word, (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef build_floor_division(Builder *builder, LLVMValueRef dividend, LLVMValueRef divisor)
{
    int64_t constant;
    if (!is_integer_constant(divisor, &constant) || constant <= 0)
        divisor = build_extreme(builder, true, divisor, constant_word(builder, 1));
    else if (!(constant & (constant - 1)))
        return LLVMBuildAShr(builder->ir, dividend, constant_word(builder, __builtin_ctzll((uint64_t)constant)), "");
    /* With s all ones for a negative dividend, the floor is s ^ ((s ^ dividend) / divisor). */
    LLVMValueRef sign = LLVMBuildAShr(builder->ir, dividend, constant_word(builder, 63), "");
    LLVMValueRef quotient = LLVMBuildUDiv(builder->ir, LLVMBuildXor(builder->ir, sign, dividend, ""), divisor, "");
    return LLVMBuildXor(builder->ir, sign, quotient, "");
}

LLVMValueRef build_symbol(Arithmetic *arithmetic, Symbol *symbol)
{
    Builder *builder = arithmetic->builder;
    if (symbol->kind == SYMBOL_PRODUCT || symbol->kind == SYMBOL_ADDRESS)
        return build_poly(arithmetic, symbol->argument);
    if (symbol->kind == SYMBOL_QUOTIENT) {
        LLVMValueRef dividend = build_poly(arithmetic, symbol->argument);
        return build_floor_division(builder, dividend, build_poly(arithmetic, symbol->divisor));
    }
    LLVMValueRef value = arithmetic->leaf(arithmetic, symbol);
    return is_pointer(value) ? LLVMBuildPtrToInt(builder->ir, value, builder->word, "")
                             : LLVMBuildIntCast2(builder->ir, value, builder->word, !symbol->is_unsigned, "");
}

static LLVMValueRef build_terms(Arithmetic *arithmetic, const Poly *poly)
{
    LLVMValueRef sum = constant_word(arithmetic->builder, 0);
    EACH_TERM (term, poly) {
        LLVMValueRef product = constant_word(arithmetic->builder, 1);
        for (int i = 0; i < term->degree; i++)
            product = build_operation(arithmetic, LLVMMul, product, build_symbol(arithmetic, term->factors[i]));
        product = build_operation(arithmetic, LLVMMul, product, constant_word(arithmetic->builder, term->coefficient));
        sum = build_operation(arithmetic, LLVMAdd, sum, product);
    }
    return sum;
}

/* Each counter is multiplied once, by a coefficient that can leave the loops. The constant comes last, so that
 * neighbouring elements share the rest. */
LLVMValueRef build_poly(Arithmetic *arithmetic, const Poly *poly)
{
    Arena *arena = arithmetic->nest->arena;
    const Poly *fixed;
    VaryingTerms terms = varying_terms(arithmetic->nest, poly_offset(arena, poly, -poly_constant_term(poly)), &fixed);
    LLVMValueRef sum = build_terms(arithmetic, fixed);
    for (int i = terms.count; i-- > 0;) {
        LLVMValueRef coefficient = build_terms(arithmetic, terms.items[i].coefficient);
        LLVMValueRef monomial = build_terms(arithmetic, poly_term(arena, terms.items[i].monomial));
        sum = build_operation(arithmetic, LLVMAdd, sum, build_operation(arithmetic, LLVMMul, monomial, coefficient));
    }
    return build_operation(arithmetic, LLVMAdd, sum, constant_word(arithmetic->builder, poly_constant_term(poly)));
}

LLVMValueRef build_induction(Arithmetic *arithmetic, LLVMValueRef phi, LLVMValueRef start, const Poly *counter)
{
    Builder *builder = arithmetic->builder;
    LLVMValueRef overflow = arithmetic->overflow;
    /* A constant step may wrap around as it does in the loop. A growing one is halved, and so must not. */
    bool may_wrap = step_of(arithmetic->nest, phi) != NULL;
    arithmetic->overflow = may_wrap ? NULL : overflow;
    LLVMValueRef advance = build_poly(arithmetic, progress_of(arithmetic->nest, phi, counter));
    arithmetic->overflow = may_wrap ? overflow : arithmetic->overflow;
    if (is_pointer(start))
        return offset_pointer(builder, start, advance);
    return LLVMBuildAdd(builder->ir, start, LLVMBuildTrunc(builder->ir, advance, LLVMTypeOf(start), ""), "");
}

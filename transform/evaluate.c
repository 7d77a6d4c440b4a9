#include "transform/evaluate.h"

#include "analysis/footprint.h"
#include "analysis/places.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "runtime/abi.h"
#include "transform/announcing.h"
#include "transform/extract.h"
#include "transform/inspector.h"
#include "transform/lower.h"

#include <stddef.h>

/* What an estimate takes for an integer that it cannot safely load. */
enum { GUESSED_INTEGER = 64 };

/* The operations that it takes to see whether an index has come before. */
enum { MARK_COST = 10 };

static bool is_dereferenceable(Nest *nest, LLVMValueRef base, int64_t offset, int64_t size)
{
    base = calls_intrinsic(base, "llvm.threadlocal.address") ? operand(base, 0) : host_value(nest, base);
    return offset >= 0 && (uint64_t)(offset + size) <= bridge_dereferenceable_bytes(nest->program->module, base);
}

static LLVMValueRef load_actual(Evaluator *evaluator, LLVMTypeRef type, LLVMValueRef address)
{
    Builder *builder = evaluator->arithmetic.builder;
    if (evaluator->announces)
        call_in_span(builder, "heddle_get_actual",
                     (LLVMValueRef[]){address, constant_word(builder, store_size(builder->module, type))}, 2);
    return LLVMBuildFreeze(builder->ir, load_at(builder, type, address, 0), "");
}

/* Loads from `address` if `is_certain` or, failing that, a probe allows it. */
static LLVMValueRef load_safely(Evaluator *evaluator, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef is_certain)
{
    Builder *builder = evaluator->arithmetic.builder;
    evaluator->probe_count += is_certain == constant_truth(builder, false);
    LLVMValueRef is_safe = LLVMBuildAnd(builder->ir, is_certain, evaluator->all_loaded, "");
    if (evaluator->refusal) {
        LLVMBasicBlockRef before = current_block(builder),
                          after = begin_if(builder, LLVMBuildNot(builder->ir, is_safe, ""));
        LLVMValueRef size = constant_word(builder, store_size(builder->module, type));
        LLVMValueRef answer =
            call_external(builder, "heddle_readable", builder->word, (LLVMValueRef[]){address, size}, 2);
        answer = LLVMBuildIsNotNull(builder->ir, answer, "");
        LLVMBasicBlockRef probed = current_block(builder);
        end_if(builder, after);
        is_safe = build_phi(builder, constant_truth(builder, true), before, answer, probed);
    }
    evaluator->all_loaded = LLVMBuildAnd(builder->ir, evaluator->all_loaded, is_safe, "");
    LLVMBasicBlockRef before = current_block(builder), after = begin_if(builder, is_safe);
    LLVMValueRef loaded = load_actual(evaluator, type, address);
    LLVMBasicBlockRef loading = current_block(builder);
    end_if(builder, after);
    bool guesses =
        !evaluator->refusal && LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) >= 8;
    return build_phi(builder, guesses ? LLVMConstInt(type, GUESSED_INTEGER, false) : LLVMConstNull(type), before,
                     loaded, loading);
}

static LLVMValueRef evaluate_load(Evaluator *evaluator, LLVMValueRef load)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    int64_t offset;
    LLVMValueRef base = bridge_strip_constant_offset(builder->module, accessed_pointer(load), &offset);
    LLVMValueRef address;
    if (block_around(nest, load) == nest->entry) {
        address = evaluate_value(evaluator, accessed_pointer(load));
    } else {
        const Poly *bytes;
        Symbol *start = split_pointer(nest, symbol_for(nest, load, false)->argument, &bytes);
        LLVMValueRef overflow = evaluator->arithmetic.overflow, pointer = evaluate_value(evaluator, start->value);
        evaluator->arithmetic.overflow = NULL;
        address = offset_pointer(builder, pointer, build_poly(&evaluator->arithmetic, bytes));
        evaluator->arithmetic.overflow = overflow;
    }
    if (is_dereferenceable(nest, base, offset, store_size(builder->module, LLVMTypeOf(load))))
        return load_actual(evaluator, LLVMTypeOf(load), address);
    LLVMValueRef is_certain =
        block_around(nest, load) == nest->entry
            ? constant_truth(builder, evaluator->refusal && is_always_touched(load) && !nest->error_exits.count)
            : evaluate_test(evaluator, runs_for_certain(nest, load));
    return load_safely(evaluator, LLVMTypeOf(load), address, is_certain);
}

LLVMValueRef harmless_divisor(Builder *builder, LLVMValueRef division, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef traps = LLVMBuildIsNull(builder->ir, divisor, "");
    if (opcode(division) == LLVMSDiv || opcode(division) == LLVMSRem) {
        LLVMValueRef is_own_negation =
            LLVMBuildICmp(builder->ir, LLVMIntEQ, dividend, LLVMBuildNeg(builder->ir, dividend, ""), "");
        LLVMValueRef negates = LLVMBuildICmp(builder->ir, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
        traps = LLVMBuildOr(builder->ir, traps, LLVMBuildAnd(builder->ir, is_own_negation, negates, ""), "");
    }
    return LLVMBuildSelect(builder->ir, traps, LLVMBuildNeg(builder->ir, LLVMConstAllOnes(type), ""), divisor, "");
}

/* The analysis believes an instruction that says it does not wrap around, which it may where the nest would skip it. */
static void note_wrapping(Arithmetic *arithmetic, LLVMValueRef value, LLVMValueRef *operands, LLVMValueRef result)
{
    LLVMBuilderRef ir = arithmetic->builder->ir;
    LLVMOpcode code = opcode(value);
    if (!arithmetic->overflow || !integer_width(value) || (code != LLVMAdd && code != LLVMSub && code != LLVMMul) ||
        !LLVMGetNSW(value))
        return;
    LLVMTypeRef wide = LLVMIntTypeInContext(arithmetic->builder->context, 2 * (unsigned)integer_width(value));
    LLVMValueRef left = LLVMBuildSExt(ir, operands[0], wide, ""), right = LLVMBuildSExt(ir, operands[1], wide, "");
    LLVMValueRef exact = LLVMBuildBinOp(ir, code, left, right, "");
    LLVMValueRef wraps = LLVMBuildICmp(ir, LLVMIntNE, exact, LLVMBuildSExt(ir, result, wide, ""), "");
    arithmetic->overflow = LLVMBuildOr(ir, arithmetic->overflow, wraps, "");
}

static LLVMValueRef evaluate_instruction(Evaluator *evaluator, LLVMValueRef value)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    Choice choice;
    if (opcode(value) == LLVMLoad) {
        LLVMValueRef first = symbol_for(nest, value, false)->value;
        return first == value ? evaluate_load(evaluator, value) : evaluate_value(evaluator, first);
    }
    if (opcode(value) == LLVMPHI) {
        if (!is_choice(nest, value, &choice))
            return evaluate_value(evaluator, operand(value, 0));
        LLVMValueRef condition = evaluate_value(evaluator, choice.condition),
                     taken = evaluate_value(evaluator, choice.values[1]);
        return LLVMBuildSelect(builder->ir, condition, taken, evaluate_value(evaluator, choice.values[0]), "");
    }
    LLVMValueRef *operands = NEW_ARRAY(nest->arena, LLVMValueRef, LLVMGetNumOperands(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        operands[i] = evaluate_value(evaluator, operand(value, i));
    if (is_division(value))
        operands[1] = harmless_divisor(builder, value, operands[0], operands[1]);
    LLVMValueRef copy = build_copy(builder, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, (unsigned)i, operands[i]);
    bridge_drop_poison_flags(copy);
    note_wrapping(&evaluator->arithmetic, value, operands, copy);
    return LLVMBuildFreeze(builder->ir, copy, "");
}

LLVMValueRef evaluate_value(Evaluator *evaluator, LLVMValueRef value)
{
    LLVMValueRef known =
        LLVMIsAInstruction(value) || LLVMIsAArgument(value) ? map_get(&evaluator->values, value) : value;
    if (!known) {
        known = evaluate_instruction(evaluator, value);
        map_put(evaluator->arithmetic.nest->arena, &evaluator->values, value, known);
    }
    return known;
}

static LLVMValueRef evaluate_leaf(Arithmetic *arithmetic, Symbol *symbol)
{
    Evaluator *evaluator = (Evaluator *)arithmetic;
    return symbol->value ? evaluate_value(evaluator, symbol->value) : map_get(&evaluator->values, symbol);
}

Evaluator *evaluator_new(Nest *nest, Builder *builder, LLVMBasicBlockRef refusal)
{
    Evaluator *evaluator = NEW(nest->arena, Evaluator);
    *evaluator =
        (Evaluator){.arithmetic = {builder, nest, evaluate_leaf, refusal ? constant_truth(builder, false) : NULL},
                    .refusal = refusal,
                    .all_loaded = constant_truth(builder, true)};
    /* An input may be uninitialized where the loop would not use it. */
    for (unsigned i = 0; i < LLVMCountParams(builder->function); i++)
        map_put(nest->arena, &evaluator->values, LLVMGetParam(nest->extract->function, i),
                LLVMBuildFreeze(builder->ir, LLVMGetParam(builder->function, i), ""));
    return evaluator;
}

void insist(Evaluator *evaluator, LLVMValueRef condition)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef passes =
        LLVMBuildAnd(builder->ir, condition, LLVMBuildNot(builder->ir, evaluator->arithmetic.overflow, ""), "");
    LLVMBasicBlockRef next = new_block(builder, "passed");
    LLVMBuildCondBr(builder->ir, passes, next, evaluator->refusal);
    build_in(builder, next);
    evaluator->arithmetic.overflow = constant_truth(builder, false);
}

void insist_on_answer(Evaluator *evaluator, const char *function, LLVMValueRef *arguments, int count)
{
    Builder *builder = evaluator->arithmetic.builder;
    insist(evaluator, constant_truth(builder, true));
    insist(evaluator,
           LLVMBuildIsNotNull(builder->ir, call_external(builder, function, builder->word, arguments, count), ""));
}

void insist_on_worth(Evaluator *evaluator, LLVMValueRef work, LLVMValueRef cost)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef pays = LLVMBuildICmp(builder->ir, LLVMIntSLE, cost,
                                      build_floor_division(builder, work, constant_word(builder, WORK_PER_GUARD)), "");
    /* A refusal ends the span, which costs more than any guard. */
    if (evaluator->announces)
        pays = LLVMBuildOr(builder->ir, pays, build_is_in_span(builder), "");
    insist(evaluator, LLVMBuildOr(builder->ir, pays, LLVMBuildIsNull(builder->ir, load_work_floor(builder), ""), ""));
}

void store_interval(Evaluator *evaluator, LLVMValueRef record, int64_t offset, Interval interval)
{
    Builder *builder = evaluator->arithmetic.builder;
    store_at(builder, record, offset, evaluate_formula(evaluator, interval.low));
    LLVMValueRef end = build_operation(&evaluator->arithmetic, LLVMAdd, evaluate_formula(evaluator, interval.high),
                                       constant_word(builder, 1));
    store_at(builder, record, offset + (int64_t)sizeof(int64_t), end);
}

static void insist_on_work_per_index(Evaluator *evaluator)
{
    Nest *nest = evaluator->arithmetic.nest;
    const Poly *cost =
        poly_scale(nest->arena, poly_subtract(nest->arena, nest->root->end, nest->root->first), MARK_COST);
    LLVMValueRef work = evaluate_formula(evaluator, estimate_work(nest, NULL));
    insist_on_worth(evaluator, work, build_poly(&evaluator->arithmetic, cost));
}

/* The record with the two extremes that a scan has found. */
static LLVMValueRef evaluate_scan(Evaluator *evaluator, const Scan *scan)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef extremes = map_get(&evaluator->values, scan);
    if (extremes)
        return extremes;
    if (scan->must_differ)
        insist_on_work_per_index(evaluator);
    int64_t width = store_size(builder->module, LLVMTypeOf(scan->load->value));
    LLVMValueRef range = build_record(builder, sizeof(HeddleRange));
    store_interval(evaluator, range, offsetof(HeddleRange, begin), scan->offsets);
    store_at(builder, range, offsetof(HeddleRange, stride),
             constant_word(builder, scan->stride ? scan->stride : width));
    int64_t flags = (scan->load->is_unsigned ? HEDDLE_SCAN_UNSIGNED : 0) | (scan->must_rise ? HEDDLE_SCAN_RISING : 0);
    LLVMValueRef base = evaluate_value(evaluator, scan->base->value), exists = evaluate_test(evaluator, scan->exists);
    LLVMValueRef all_flags =
        LLVMBuildSelect(builder->ir, LLVMBuildAnd(builder->ir, exists, evaluator->all_loaded, ""),
                        constant_word(builder, flags | HEDDLE_SCAN_EXISTS), constant_word(builder, flags), "");
    extremes = build_record(builder, 2 * sizeof(int64_t));
    LLVMValueRef arguments[] = {base, range, constant_word(builder, width), all_flags, extremes};
    insist_on_answer(evaluator,
                     evaluator->scanner     ? evaluator->scanner
                     : evaluator->announces ? "heddle_scan_actual"
                                            : "heddle_scan",
                     arguments, COUNT(arguments));
    if (scan->must_differ)
        insist_on_answer(evaluator, "heddle_distinct", (LLVMValueRef[]){base, range, arguments[2], extremes}, 4);
    map_put(builder->arena, &evaluator->values, scan, extremes);
    return extremes;
}

LLVMValueRef evaluate_formula(Evaluator *evaluator, const Formula *formula)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef value = map_get(&evaluator->values, formula);
    if (value)
        return value;
    if (formula->poly) {
        value = build_poly(&evaluator->arithmetic, formula->poly);
    } else if (formula->scan || formula->rehearsal) {
        LLVMValueRef extremes =
            formula->scan ? evaluate_scan(evaluator, formula->scan) : evaluate_rehearsal(evaluator, formula->rehearsal);
        value = load_at(builder, builder->word, extremes, formula->kind == FORMULA_SCAN_MAX ? sizeof(int64_t) : 0);
    } else {
        LLVMValueRef a = evaluate_formula(evaluator, formula->left), b = evaluate_formula(evaluator, formula->right);
        if (formula->kind == FORMULA_SUM || formula->kind == FORMULA_PRODUCT)
            value = build_operation(&evaluator->arithmetic, formula->kind == FORMULA_SUM ? LLVMAdd : LLVMMul, a, b);
        else if (formula->kind == FORMULA_SHIFT)
            value = LLVMBuildAShr(builder->ir, a, b, "");
        else if (formula->kind == FORMULA_QUOTIENT)
            value = build_floor_division(builder, a, b);
        else
            value = build_extreme(builder, formula->kind == FORMULA_MAX, a, b);
    }
    map_put(builder->arena, &evaluator->values, formula, value);
    return value;
}

LLVMValueRef evaluate_test(Evaluator *evaluator, const Formula *test)
{
    Builder *builder = evaluator->arithmetic.builder;
    return LLVMBuildICmp(builder->ir, LLVMIntSGE, evaluate_formula(evaluator, test), constant_word(builder, 0), "");
}

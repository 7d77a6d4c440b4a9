#include "analysis/values.h"

#include "analysis/counting.h"
#include "analysis/expectations.h"
#include "analysis/guards.h"
#include "analysis/places.h"
#include "analysis/sets.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

#include <stdlib.h>

/* Arithmetic with larger multipliers than these is a hash, and meant to wrap around. */
#define LARGEST_INDEX_MULTIPLIER (INT64_C(1) << 24)
#define LARGEST_OFFSET_MULTIPLIER (INT64_C(1) << 40)

typedef struct KnownReading {
    struct KnownReading *next;
    Reading reading;
    Use use;
    const Poly *poly;
} KnownReading;

static bool has_multiplier_above(const Poly *poly, int64_t limit)
{
    EACH_TERM (term, poly)
        if (term->degree && llabs(term->coefficient) > limit)
            return true;
    return false;
}

const Poly *fit_integer(Nest *nest, const Poly *poly, int width, Reading reading, Use use)
{
    Arena *arena = nest->arena;
    int64_t constant;
    if (!poly || reading == READ_MODULAR)
        return poly;
    bool is_hash = has_multiplier_above(poly, width == 64 ? LARGEST_OFFSET_MULTIPLIER : LARGEST_INDEX_MULTIPLIER);
    if (is_hash || (width > 62 && width != 64))
        return NULL;
    int64_t least = reading == READ_UNSIGNED ? 0 : width == 64 ? -INT64_MAX : -(INT64_C(1) << (width - 1));
    int64_t greatest = width == 64 ? INT64_MAX : least + ((INT64_C(1) << width) - 1);
    bool wraps_often = width <= 16;
    if (!poly_is_constant(poly, &constant) || width == 64) {
        Claim claim = {poly, least, greatest, GUARD_NO_WRAP, use.may_assume && !wraps_often};
        if (establish(nest, claim, use.block))
            return poly;
        if (!wraps_often)
            return NULL;
    }
    const Poly *modulus = poly_constant(arena, greatest - least + 1);
    const Poly *laps = quotient_of(nest, poly_offset(arena, poly, -least), modulus);
    return poly_subtract(arena, poly, poly_multiply(arena, laps, modulus));
}

static const Poly *read_arithmetic(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    Arena *arena = nest->arena;
    bool is_exact = opcode(value) == LLVMOr || (reading == READ_SIGNED ? LLVMGetNSW(value) : LLVMGetNUW(value));
    Reading inner = is_exact ? reading : READ_MODULAR;
    const Poly *a = read_value(nest, operand(value, 0), inner, use), *result = NULL;
    int64_t shift;
    if (opcode(value) == LLVMShl) {
        if (is_integer_constant(operand(value, 1), &shift) && shift >= 0 && shift < 62)
            result = poly_scale(arena, a, INT64_C(1) << shift);
    } else {
        const Poly *b = read_value(nest, operand(value, 1), inner, use);
        result = opcode(value) == LLVMMul   ? poly_multiply(arena, a, b)
                 : opcode(value) == LLVMSub ? poly_subtract(arena, a, b)
                                            : poly_add(arena, a, b);
    }
    return is_exact ? result : fit_integer(nest, result, integer_width(value), reading, use);
}

/* `~x` is `-1 - x`. NULL for any other exclusive or. */
static const Poly *read_complement(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    int64_t mask;
    if (integer_width(value) == 1 || !is_integer_constant(operand(value, 1), &mask) || mask != -1)
        return NULL;
    const Poly *plain = read_value(nest, operand(value, 0), reading == READ_SIGNED ? reading : READ_MODULAR, use);
    const Poly *complement = poly_subtract(nest->arena, poly_constant(nest->arena, -1), plain);
    return reading == READ_SIGNED ? complement : fit_integer(nest, complement, integer_width(value), reading, use);
}

/* Whether it only adds counters and fixed values, as `i + colour` does, and so is hardly ever negative. */
static bool is_plain_sum(const Poly *poly)
{
    EACH_TERM (term, poly)
        if (term->coefficient < 0 || term->degree > 1)
            return false;
    return poly_scope(poly) && !poly_has_symbol(poly, is_opaque, NULL);
}

/* A launcher computes a fixed value whether or not its block runs, and guards take the facts of its symbol for granted.
 * So these are read in the entry block, where `t % 2` is not yet known to stand behind `t >= 0`. */
static Block *block_for_facts(Nest *nest, LLVMValueRef value)
{
    Block *own = block_around(nest, value);
    return own->loop && !scope_of(nest, value) ? nest->entry : own;
}

/* A signed division of a dividend that may be negative rounds towards zero, which no quotient symbol does. */
static const Poly *read_truncation(Nest *nest, LLVMValueRef value, const Poly *dividend, int64_t divisor)
{
    Arena *arena = nest->arena;
    Symbol *symbol = symbol_for(nest, value, false);
    const Poly *result = poly_symbol(arena, symbol), *zero = poly_constant(arena, 0);
    const Poly *rest = result;
    if (opcode(value) == LLVMSDiv) {
        rest = poly_subtract(arena, dividend, poly_scale(arena, result, divisor));
    } else {
        symbol->least = 1 - divisor;
        symbol->greatest = divisor - 1;
    }
    if (!symbol->facts && (opcode(value) == LLVMSDiv || !poly_has_symbol(dividend, is_opaque, NULL))) {
        const Condition *rising = condition_at_least(arena, dividend, zero, 0);
        const Condition *above = condition_and(arena, condition_at_least(arena, rest, zero, 0),
                                               condition_at_least(arena, zero, rest, 1 - divisor));
        const Condition *below = condition_and(arena, condition_at_least(arena, zero, rest, 0),
                                               condition_at_least(arena, rest, zero, 1 - divisor));
        symbol->facts = condition_or(arena, condition_and(arena, rising, above),
                                     condition_and(arena, condition_not(arena, rising), below));
    }
    return result;
}

/* A remainder that is the same throughout the nest stays in one piece, or the two terms of a buffer's number `t % 2`
 * would be taken for two strides. */
static const Poly *read_fixed_rest(Nest *nest, LLVMValueRef value, const Poly *rest, int64_t divisor)
{
    Symbol *symbol = symbol_for(nest, value, false);
    const Poly *result = poly_symbol(nest->arena, symbol);
    symbol->least = 0;
    symbol->greatest = divisor - 1;
    if (!symbol->facts)
        symbol->facts = condition_equal(nest->arena, result, rest);
    return result;
}

/* The remainder of an index that lies within one or two periods of a fixed length, as `(i + n - 1) % n` does. NULL for
 * any other. */
static const Poly *read_wrapped(Nest *nest, LLVMValueRef value, Block *block)
{
    enum { MOST_LAPS = 2 };
    Arena *arena = nest->arena;
    Reading reading = opcode(value) == LLVMSRem ? READ_SIGNED : READ_UNSIGNED;
    const Poly *period = scope_of(nest, value) && !scope_of(nest, operand(value, 1))
                             ? read_value(nest, operand(value, 1), READ_SIGNED, (Use){block, false})
                             : NULL;
    const Poly *index = period ? read_value(nest, operand(value, 0), reading, (Use){block, false}) : NULL;
    if (!index || !poly_scope(index) || poly_has_symbol(index, is_opaque, NULL))
        return NULL;
    Place *place = place_of(nest, block);
    const Poly *zero = poly_constant(arena, 0);
    for (int laps = 0; laps < MOST_LAPS && index; laps++) {
        const Poly *later = poly_subtract(arena, index, period);
        const Condition *is_first_lap = condition_at_least(arena, zero, later, 1);
        if (!laps && !is_proved(nest, condition_at_least(arena, index, zero, 0), place))
            return NULL;
        if (is_proved(nest, is_first_lap, place))
            return index;
        if (is_proved(nest, condition_not(arena, is_first_lap), place)) {
            index = later;
            continue;
        }
        if (!is_proved(nest, condition_at_least(arena, period, later, 1), place))
            return NULL;
        Symbol *symbol = symbol_for(nest, value, false);
        const Poly *result = poly_symbol(arena, symbol);
        if (!symbol->facts)
            symbol->facts = condition_or(
                arena, condition_and(arena, is_first_lap, condition_equal(arena, result, index)),
                condition_and(arena, condition_not(arena, is_first_lap), condition_equal(arena, result, later)));
        return result;
    }
    return NULL;
}

/* Divisions, remainders, right shifts and masks, mostly by constants. The result is the signed value. */
static const Poly *read_division(Nest *nest, LLVMValueRef value, Block *block)
{
    Arena *arena = nest->arena;
    LLVMOpcode code = opcode(value);
    int64_t divisor;
    if (!LLVMIsAConstant(operand(value, 1)))
        return code == LLVMSRem || code == LLVMURem ? read_wrapped(nest, value, block) : NULL;
    if (!is_integer_constant(operand(value, 1), &divisor) || divisor <= 0 || divisor > INT32_MAX)
        return NULL;
    if (code == LLVMLShr || code == LLVMAShr)
        divisor = divisor < 62 ? INT64_C(1) << divisor : 0;
    if (code == LLVMAnd)
        divisor = (divisor & (divisor + 1)) ? 0 : divisor + 1;
    int width = integer_width(value);
    if (divisor < 2 || width < 1)
        return NULL;
    bool is_signed = code == LLVMSDiv || code == LLVMSRem || code == LLVMAShr;
    Reading reading = code == LLVMAnd ? READ_MODULAR : is_signed ? READ_SIGNED : READ_UNSIGNED;
    const Poly *dividend = read_value(nest, operand(value, 0), reading, (Use){block, false});
    bool wants_rest = code == LLVMSRem || code == LLVMURem || code == LLVMAnd;
    if (!dividend || has_multiplier_above(dividend, LARGEST_INDEX_MULTIPLIER)) {
        Symbol *symbol = symbol_for(nest, value, false);
        symbol->least = !is_signed ? 0 : wants_rest ? 1 - divisor : symbol->least;
        symbol->greatest = wants_rest  ? divisor - 1
                           : is_signed ? symbol->greatest
                                       : (int64_t)((UINT64_MAX >> (64 - width)) / (uint64_t)divisor);
        return poly_symbol(arena, symbol);
    }
    Block *anywhere = block_for_facts(nest, value);
    bool truncates = is_signed && code != LLVMAShr && !(divisor == 2 && poly_is_even(arena, dividend));
    Claim not_negative = {dividend, 0, INT64_MAX, GUARD_BOUNDS, wants_rest && is_plain_sum(dividend)};
    if (truncates && !establish(nest, not_negative, block))
        return block == anywhere ? read_truncation(nest, value, dividend, divisor)
                                 : read_division(nest, value, anywhere);
    const Poly *quotient = quotient_of(nest, dividend, poly_constant(arena, divisor));
    if (!wants_rest)
        return quotient;
    const Poly *rest = poly_subtract(arena, dividend, poly_scale(arena, quotient, divisor));
    bool is_one_piece = rest && rest->count > 1 && anywhere == nest->entry &&
                        poly_equal(dividend, read_value(nest, operand(value, 0), reading, (Use){anywhere, false})) &&
                        (!truncates || establish(nest, not_negative, anywhere));
    return is_one_piece ? read_fixed_rest(nest, value, rest, divisor) : rest;
}

/* A symbol whose facts say which of two values it is, as for a minimum or a clamped index. */
static const Poly *read_choice(Nest *nest, LLVMValueRef value)
{
    Arena *arena = nest->arena;
    Block *block = block_for_facts(nest, value);
    Symbol *symbol = symbol_for(nest, value, false);
    const Poly *result = poly_symbol(arena, symbol), *arms[2];
    const Condition *condition;
    Choice choice = {0};
    bool is_minimum = calls_intrinsic(value, "llvm.smin."), is_maximum = calls_intrinsic(value, "llvm.smax.");
    if (symbol->facts || (!is_minimum && !is_maximum && !is_choice(nest, value, &choice)))
        return result;
    for (int side = 0; side < 2; side++) {
        LLVMValueRef arm = is_call(value) ? operand(value, side) : choice.values[side];
        arms[side] = read_value(nest, arm, READ_SIGNED, (Use){block, false});
    }
    if (is_call(value))
        condition = condition_at_least(arena, arms[is_maximum], arms[is_minimum], 0);
    else
        condition = read_condition(nest, choice.condition, block);
    symbol->facts =
        condition_or(arena, condition_and(arena, condition, condition_equal(arena, result, arms[1])),
                     condition_and(arena, condition_not(arena, condition), condition_equal(arena, result, arms[0])));
    return result;
}

const Poly *read_offset(Nest *nest, LLVMValueRef gep, Use use)
{
    LLVMValueRef indices[MAX_SUBSCRIPTS];
    int64_t scales[MAX_SUBSCRIPTS], constant;
    int count = is_pointer(gep) ? bridge_split_offset(gep, &constant, indices, scales, MAX_SUBSCRIPTS) : -1;
    const Poly *offset = count < 0 ? NULL : poly_constant(nest->arena, constant);
    for (int i = 0; i < count; i++) {
        /* Addresses wrap around at 64 bits too, and with small multipliers never from one valid address to another. */
        const Poly *index = integer_width(indices[i]) == 64 ? read_value(nest, indices[i], READ_MODULAR, use) : NULL;
        if (!index || has_multiplier_above(index, LARGEST_OFFSET_MULTIPLIER))
            index = integer_width(indices[i]) == 64 ? poly_symbol(nest->arena, symbol_for(nest, indices[i], false))
                                                    : read_value(nest, indices[i], READ_SIGNED, use);
        offset = poly_add(nest->arena, offset, poly_scale(nest->arena, index, scales[i]));
    }
    return offset;
}

static const Poly *read_constant(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    int64_t constant;
    if (is_integer_constant(value, &constant))
        return fit_integer(nest, poly_constant(nest->arena, constant), integer_width(value), reading, use);
    if (!is_pointer(value))
        return NULL;
    LLVMValueRef base = bridge_strip_constant_offset(nest->program->module, value, &constant);
    return poly_offset(nest->arena, poly_symbol(nest->arena, symbol_for(nest, base, false)), constant);
}

/* The reading that follows from how `value` is computed, or NULL. */
static const Poly *read_definition(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    int width = integer_width(value);
    const Poly *as_signed = NULL;
    Block *here = !LLVMIsAInstruction(value) ? use.block
                  : use.block == nest->entry ? block_for_facts(nest, value)
                                             : block_around(nest, value);
    switch (opcode(value)) {
    case LLVMOr:
        return LLVMGetIsDisjoint(value) ? read_arithmetic(nest, value, reading, use) : NULL;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
        return read_arithmetic(nest, value, reading, use);
    case LLVMXor:
        return read_complement(nest, value, reading, use);
    case LLVMTrunc:
        return fit_integer(nest, read_value(nest, operand(value, 0), READ_MODULAR, use), width, reading, use);
    case LLVMZExt:
        return read_value(nest, operand(value, 0), READ_UNSIGNED, use);
    case LLVMGetElementPtr:
        return poly_add(nest->arena, read_value(nest, operand(value, 0), READ_MODULAR, use),
                        read_offset(nest, value, use));
    case LLVMPtrToInt:
        return width == 64 ? as_integer(nest, read_value(nest, operand(value, 0), READ_MODULAR, use)) : NULL;
    case LLVMSExt:
        as_signed = read_value(nest, operand(value, 0), READ_SIGNED, use);
        break;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMAShr:
    case LLVMLShr:
    case LLVMAnd:
        as_signed = read_division(nest, value, here);
        break;
    case LLVMPHI:
        if (loop_carrying(nest, value))
            return read_induction(nest, value, reading, use);
        if (LLVMCountIncoming(value) == 1)
            return here == nest->entry ? read_value(nest, operand(value, 0), reading, use)
                                       : read_exit_value(nest, value, reading, use);
        /* fall through */
    case LLVMSelect:
    case LLVMCall:
        as_signed = width > 1 ? read_choice(nest, value) : NULL;
        break;
    default:
        return LLVMIsAConstant(value) ? read_constant(nest, value, reading, use) : NULL;
    }
    return reading == READ_UNSIGNED ? fit_integer(nest, as_signed, width, reading, use) : as_signed;
}

static const Poly *read_as_it_comes(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    int width = integer_width(value);
    if (reading == READ_UNSIGNED && (width == 64 || (width > 16 && !scope_of(nest, value)))) {
        /* One symbol for both readings keeps `i * n` tied to `j < n`. */
        const Poly *same =
            fit_integer(nest, poly_symbol(nest->arena, symbol_for(nest, value, false)), width, reading, use);
        if (same || width == 64)
            return same;
    }
    return poly_symbol(nest->arena, symbol_for(nest, value, reading == READ_UNSIGNED));
}

const Poly *read_value(Nest *nest, LLVMValueRef value, Reading reading, Use use)
{
    if (is_pointer(value))
        reading = READ_MODULAR;
    else if (!integer_width(value) || integer_width(value) > 64)
        return NULL;
    for (KnownReading *known = map_get(&nest->readings, value); known; known = known->next)
        if (known->reading == reading && known->use.block == use.block && known->use.may_assume == use.may_assume)
            return known->poly;

    const Poly *poly = read_expected(nest, value);
    if (++nest->depth_of_reading < DEEPEST_READING && !poly)
        poly = read_definition(nest, value, reading, use);
    if (!poly)
        poly = read_as_it_comes(nest, value, reading, use);
    nest->depth_of_reading--;
    KnownReading *known = NEW(nest->arena, KnownReading);
    *known = (KnownReading){map_get(&nest->readings, value), reading, use, poly};
    map_put(nest->arena, &nest->readings, value, known);
    return poly;
}

const Poly *read_pointer(Nest *nest, LLVMValueRef pointer, Block *block)
{
    return read_value(nest, pointer, READ_MODULAR, (Use){block, true});
}

bool is_unsigned_predicate(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntUGT || predicate == LLVMIntUGE || predicate == LLVMIntULT || predicate == LLVMIntULE;
}

const Poly *margin_of(Arena *arena, LLVMIntPredicate predicate, const Poly *a, const Poly *b)
{
    bool is_above =
        predicate == LLVMIntUGT || predicate == LLVMIntUGE || predicate == LLVMIntSGT || predicate == LLVMIntSGE;
    bool is_strict =
        predicate == LLVMIntUGT || predicate == LLVMIntULT || predicate == LLVMIntSGT || predicate == LLVMIntSLT;
    return poly_offset(arena, is_above ? poly_subtract(arena, a, b) : poly_subtract(arena, b, a), is_strict ? -1 : 0);
}

static const Condition *read_comparison(Nest *nest, LLVMValueRef comparison, Block *block)
{
    Arena *arena = nest->arena;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    LLVMValueRef left = operand(comparison, 0), right = operand(comparison, 1);
    const Condition *equal;
    if (is_equality && opcode(left) == LLVMZExt && integer_width(operand(left, 0)) == 1 && LLVMIsAConstant(right) &&
        LLVMIsNull(right)) {
        equal = condition_not(arena, read_condition(nest, operand(left, 0), block));
    } else {
        Reading reading = is_unsigned_predicate(predicate) ? READ_UNSIGNED : READ_SIGNED;
        const Poly *a = as_integer(nest, read_value(nest, left, reading, (Use){block, false}));
        const Poly *b = as_integer(nest, read_value(nest, right, reading, (Use){block, false}));
        if (!is_equality)
            return condition_at_least(arena, margin_of(arena, predicate, a, b), poly_constant(arena, 0), 0);
        equal = condition_equal(arena, a, b);
    }
    return predicate == LLVMIntEQ ? equal : condition_not(arena, equal);
}

static const Condition *read_logic(Nest *nest, LLVMValueRef truth, Block *block, int *room)
{
    Arena *arena = nest->arena;
    Choice choice;
    int64_t constant;
    if (is_integer_constant(truth, &constant))
        return condition_constant(arena, constant != 0);
    if (--*room < 0)
        return condition_unknown();
    if (opcode(truth) == LLVMICmp)
        return read_comparison(nest, truth, block);
    if (opcode(truth) == LLVMXor && is_integer_constant(operand(truth, 1), &constant) && constant)
        return condition_not(arena, read_logic(nest, operand(truth, 0), block, room));
    if (opcode(truth) == LLVMAnd || opcode(truth) == LLVMOr) {
        const Condition *a = read_logic(nest, operand(truth, 0), block, room);
        const Condition *b = read_logic(nest, operand(truth, 1), block, room);
        return opcode(truth) == LLVMAnd ? condition_and(arena, a, b) : condition_or(arena, a, b);
    }
    if (is_choice(nest, truth, &choice)) {
        const Condition *test = read_logic(nest, choice.condition, block, room);
        const Condition *taken = condition_and(arena, test, read_logic(nest, choice.values[1], block, room));
        const Condition *other = read_logic(nest, choice.values[0], block, room);
        return condition_or(arena, taken, condition_and(arena, condition_not(arena, test), other));
    }
    if (scope_of(nest, truth))
        return condition_unknown();
    return condition_at_least(arena, poly_symbol(arena, symbol_for(nest, truth, true)), poly_constant(arena, 1), 0);
}

const Condition *read_condition(Nest *nest, LLVMValueRef truth, Block *block)
{
    int room = 12;
    return read_logic(nest, truth, block, &room);
}

#include "analysis/counting.h"

#include "analysis/guards.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

#include <stdlib.h>

typedef struct {
    const Poly *step, *growth; /* an iteration adds step + growth * counter; `growth` is NULL for 0 */
    bool never_wraps;          /* as a signed number, by the flags of its instructions */
} Induction;

static bool varies_in(Nest *nest, LLVMValueRef value, const Loop *loop)
{
    return is_within(scope_of(nest, value), loop);
}

static bool is_integer_cast(LLVMValueRef value)
{
    return opcode(value) == LLVMTrunc || opcode(value) == LLVMSExt || opcode(value) == LLVMZExt;
}

static const Induction *induction_of(Nest *nest, LLVMValueRef phi);

/* The number of complete iterations, if it is never negative. */
static const Poly *trips_of(Nest *nest, Loop *loop, bool may_assume)
{
    count_loop(nest, loop);
    const Poly *trips = leaves_early(loop) ? NULL : poly_subtract(nest->arena, loop->end, loop->first);
    Claim claim = {trips, 0, INT64_MAX, GUARD_BOUNDS, trips && may_assume && !poly_scope(trips)};
    return trips && establish(nest, claim, loop->preheader) ? trips : NULL;
}

/* `value - phi`, where `value` comes from `phi` by additions of what does not change in its loop. */
static const Poly *advance(Nest *nest, LLVMValueRef value, LLVMValueRef phi, Induction *induction, int *room)
{
    Arena *arena = nest->arena;
    Loop *loop = loop_carrying(nest, phi);
    if (value == phi)
        return poly_constant(arena, 0);
    if (--*room < 0 || !LLVMIsAInstruction(value) || !is_within(block_around(nest, value)->loop, loop))
        return NULL;
    Use use = {block_around(nest, value), true};
    if (is_integer_cast(value)) {
        induction->never_wraps = false;
        return integer_width(value) < integer_width(phi) ? NULL
                                                         : advance(nest, operand(value, 0), phi, induction, room);
    }
    if (opcode(value) == LLVMAdd || opcode(value) == LLVMSub) {
        int fixed = varies_in(nest, operand(value, 1), loop) ? 0 : 1;
        if (varies_in(nest, operand(value, fixed), loop) || (opcode(value) == LLVMSub && fixed == 0))
            return NULL;
        const Poly *before = advance(nest, operand(value, !fixed), phi, induction, room);
        induction->never_wraps &= LLVMGetNSW(value);
        Reading reading = LLVMGetNSW(value) ? READ_SIGNED : READ_MODULAR;
        const Poly *step = before ? read_value(nest, operand(value, fixed), reading, use) : NULL;
        return opcode(value) == LLVMAdd ? poly_add(arena, before, step) : poly_subtract(arena, before, step);
    }
    if (opcode(value) == LLVMGetElementPtr) {
        const Poly *before = advance(nest, operand(value, 0), phi, induction, room);
        return before ? poly_add(arena, before, read_offset(nest, value, use)) : NULL;
    }
    if (opcode(value) != LLVMPHI || loop_carrying(nest, value))
        return NULL;
    Loop *inner = loop_carrying(nest, LLVMGetIncomingValue(value, 0));
    if (LLVMCountIncoming(value) == 1 && inner && inner->parent == use.block->loop) {
        LLVMValueRef inner_phi = LLVMGetIncomingValue(value, 0);
        const Poly *before = advance(nest, initial_value(inner, inner_phi), phi, induction, room);
        const Induction *lap = before ? induction_of(nest, inner_phi) : NULL;
        if (!lap || !lap->step || lap->growth)
            return NULL;
        induction->never_wraps &= lap->never_wraps;
        return poly_add(arena, before, poly_multiply(arena, lap->step, trips_of(nest, inner, true)));
    }
    const Poly *common = advance(nest, LLVMGetIncomingValue(value, 0), phi, induction, room);
    for (unsigned i = 1; common && i < LLVMCountIncoming(value); i++)
        if (!poly_equal(common, advance(nest, LLVMGetIncomingValue(value, i), phi, induction, room)))
            return NULL;
    return common;
}

/* Splits `poly` into the returned rest and `*slope` times the loop's counter, neither of which changes in the loop. */
static const Poly *split_line(Nest *nest, const Loop *loop, const Poly *poly, const Poly **slope)
{
    const Poly *rest = poly ? poly_divide(nest->arena, poly, poly_symbol(nest->arena, loop->counter), slope) : NULL;
    bool is_line =
        rest && (*slope)->count && !is_within(poly_scope(rest), loop) && !is_within(poly_scope(*slope), loop);
    return is_line ? rest : NULL;
}

static const Induction *induction_of(Nest *nest, LLVMValueRef phi)
{
    Induction *induction = map_get(&nest->steps, phi);
    if (induction)
        return induction;
    induction = NEW(nest->arena, Induction);
    map_put(nest->arena, &nest->steps, phi, induction);
    int width = integer_width(phi), room = 200;
    if (!is_pointer(phi) && (width < 8 || width > 64))
        return induction;
    Loop *loop = loop_carrying(nest, phi);
    Induction found = {.never_wraps = true};
    found.step = advance(nest, next_value(loop, phi), phi, &found, &room);
    int64_t constant;
    if (width && !found.never_wraps && poly_is_constant(found.step, &constant))
        found.step = fit_integer(nest, found.step, width, READ_SIGNED, (Use){loop->preheader, false});
    if (found.step && poly_scope(found.step) == loop) {
        /* Reached from a loop around it, it may have no counter yet. */
        count_loop(nest, loop);
        found.step = split_line(nest, loop, found.step, &found.growth);
    }
    if (found.step && !is_within(poly_scope(found.step), loop))
        *induction = found;
    return induction;
}

const Poly *step_of(Nest *nest, LLVMValueRef phi)
{
    count_loop(nest, loop_carrying(nest, phi));
    return induction_of(nest, phi)->growth ? NULL : induction_of(nest, phi)->step;
}

/* 0 + 1 + ... + (count - 1) */
static const Poly *triangle(Nest *nest, const Poly *count)
{
    Arena *arena = nest->arena;
    return quotient_of(nest, poly_multiply(arena, count, poly_offset(arena, count, -1)), poly_constant(arena, 2));
}

const Poly *progress_of(Nest *nest, LLVMValueRef phi, const Poly *counter)
{
    Arena *arena = nest->arena;
    Loop *loop = loop_carrying(nest, phi);
    count_loop(nest, loop);
    const Induction *induction = induction_of(nest, phi);
    const Poly *progress = poly_multiply(arena, induction->step, poly_subtract(arena, counter, loop->first));
    if (!progress || !induction->growth)
        return progress;
    const Poly *counters = poly_subtract(arena, triangle(nest, counter), triangle(nest, loop->first));
    return poly_add(arena, progress, poly_multiply(arena, induction->growth, counters));
}

const Poly *read_induction(Nest *nest, LLVMValueRef phi, Reading reading, Use use)
{
    Arena *arena = nest->arena;
    Loop *loop = loop_carrying(nest, phi);
    count_loop(nest, loop);
    const Poly *progress = progress_of(nest, phi, poly_symbol(arena, loop->counter));
    if (!progress)
        return NULL;
    bool is_exact = reading == READ_SIGNED && induction_of(nest, phi)->never_wraps;
    Use at_start = {loop->preheader, use.may_assume};
    const Poly *start = read_value(nest, initial_value(loop, phi), reading, at_start);
    const Poly *value = poly_add(arena, start, progress);
    return is_exact ? value : fit_integer(nest, value, integer_width(phi), reading, use);
}

static bool is_other_than_counter_of(const Symbol *symbol, const void *loop)
{
    return is_within(symbol->scope, loop) && symbol != ((const Loop *)loop)->counter;
}

const Poly *read_exit_value(Nest *nest, LLVMValueRef phi, Reading reading, Use use)
{
    Block *from = block_for(nest, LLVMGetIncomingBlock(phi, 0));
    Loop *loop = from->loop, *own = block_around(nest, phi)->loop;
    const Poly *value = read_value(nest, LLVMGetIncomingValue(phi, 0), reading, (Use){from, use.may_assume});
    if (!value || depth_of(poly_scope(value)) <= depth_of(own))
        return value;
    if (loop->parent != own || poly_has_symbol(value, is_other_than_counter_of, loop) ||
        !trips_of(nest, loop, use.may_assume))
        return NULL;
    return poly_substitute(nest->arena, value, loop->counter, loop->end);
}

bool leaves_early(const Loop *loop)
{
    return !loop->end || loop->exits.count > 1;
}

/* Whether the loop makes a fixed number of steps from a start such as `i * m`. That is no affine bound, but counted
 * from zero, the loop has it in its subscripts as a stride. */
static bool starts_row(Nest *nest, Loop *loop, const Poly *start, LLVMValueRef bound)
{
    bool has_product = false;
    for (int i = 0; start && i < start->count; i++)
        has_product |= start->terms[i].degree > 1 && poly_scope(poly_term(nest->arena, start->terms[i]));
    if (!has_product || poly_has_symbol(start, is_opaque, NULL) || varies_in(nest, bound, loop))
        return false;
    const Poly *end = read_value(nest, bound, READ_MODULAR, (Use){loop->preheader, false});
    const Poly *length = poly_subtract(nest->arena, end, start);
    return length && !poly_scope(length);
}

/* Where a variable that the exit test reads steps by one, the counter is that variable, or its negation. That keeps
 * distances and triangular bounds as the source has them. */
static const Poly *choose_first(Nest *nest, Loop *loop, LLVMValueRef tested, LLVMValueRef bound)
{
    while (is_integer_cast(tested) || opcode(tested) == LLVMAdd || opcode(tested) == LLVMSub)
        tested = operand(tested, 0);
    int64_t step;
    if (loop_carrying(nest, tested) != loop || integer_width(tested) < 32)
        return NULL;
    LLVMValueRef next = next_value(loop, tested);
    if ((opcode(next) != LLVMAdd && opcode(next) != LLVMSub) || operand(next, 0) != tested ||
        !is_integer_constant(operand(next, 1), &step) || (step != 1 && step != -1))
        return NULL;
    int direction = (step == 1) == (opcode(next) == LLVMAdd) ? 1 : -1;
    LLVMValueRef start = initial_value(loop, tested);
    Reading reading = LLVMGetNSW(next) ? READ_SIGNED : scope_of(nest, start) ? READ_UNSIGNED : READ_MODULAR;
    const Poly *first = read_value(nest, start, reading, (Use){loop->preheader, true});
    return starts_row(nest, loop, first, bound) ? NULL : poly_scale(nest->arena, first, direction);
}

/* The end of a loop that runs while `a != b`: the first counter value at which they meet, wrap-around included. */
static const Poly *end_of_inequality(Nest *nest, Loop *loop, LLVMValueRef a, LLVMValueRef b, Use use)
{
    Arena *arena = nest->arena;
    Use before = {loop->preheader, true};
    const Poly *goal = read_value(nest, b, READ_MODULAR, use), *slope;
    if ((opcode(a) == LLVMZExt || opcode(a) == LLVMSExt) && !varies_in(nest, b, loop)) {
        Reading reading = opcode(a) == LLVMZExt ? READ_UNSIGNED : READ_SIGNED;
        const Poly *exact = read_value(nest, b, READ_SIGNED, before);
        if (poly_equal(exact, fit_integer(nest, exact, integer_width(operand(a, 0)), reading, before)))
            a = operand(a, 0);
    }
    const Poly *gap = as_integer(nest, poly_subtract(arena, goal, read_value(nest, a, READ_MODULAR, use)));
    int64_t step;
    if (!split_line(nest, loop, gap, &slope) || !poly_is_constant(slope, &step))
        return NULL;
    gap = poly_scale(arena, poly_substitute(arena, gap, loop->counter, loop->first), step < 0 ? 1 : -1);
    gap = fit_integer(nest, gap, is_pointer(a) ? 64 : integer_width(a), READ_UNSIGNED, before);
    const Poly *trips = quotient_of(nest, gap, poly_constant(arena, llabs(step)));
    const Poly *excess = poly_subtract(arena, gap, poly_scale(arena, trips, llabs(step)));
    if (!excess || !establish(nest, (Claim){excess, 0, 0, GUARD_BOUNDS, true}, loop->preheader))
        return NULL;
    return poly_add(arena, loop->first, trips);
}

static const Poly *end_of_comparison(Nest *nest, Loop *loop, LLVMValueRef test, bool stays_if, Block *block)
{
    Arena *arena = nest->arena;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    Use use = {block, true};
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        int moving = !varies_in(nest, operand(test, 0), loop);
        return (predicate == LLVMIntNE) == stays_if
                   ? end_of_inequality(nest, loop, operand(test, moving), operand(test, !moving), use)
                   : NULL;
    }
    Reading reading = is_unsigned_predicate(predicate) ? READ_UNSIGNED : READ_SIGNED;
    const Poly *a = read_value(nest, operand(test, 0), reading, use);
    const Poly *margin =
        as_integer(nest, margin_of(arena, predicate, a, read_value(nest, operand(test, 1), reading, use)));
    if (!stays_if)
        margin = poly_offset(arena, poly_scale(arena, margin, -1), -1);
    const Poly *slope, *rest = split_line(nest, loop, margin, &slope);
    const Poly *step = rest ? poly_scale(arena, slope, -1) : NULL;
    if (!step || !establish(nest, (Claim){step, 1, INT64_MAX, GUARD_BOUNDS, !poly_scope(step)}, loop->preheader))
        return NULL;
    return poly_offset(arena, quotient_of(nest, rest, step), 1);
}

/* The comparison by which `exit` leaves, if every iteration makes it. */
static LLVMValueRef exit_test(const Nest *nest, const Loop *loop, Exit exit)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(exit.from->ir);
    bool is_regular = exit.from->loop == loop && is_conditional_branch(branch) &&
                      bridge_dominates(nest->flow, exit.from->ir, loop->latch->ir);
    return is_regular ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
}

void count_loop(Nest *nest, Loop *loop)
{
    if (loop->state != LOOP_NEW)
        return;
    if (loop->parent)
        count_loop(nest, loop->parent);
    if (loop->state != LOOP_NEW)
        return;
    loop->state = LOOP_BEING_COUNTED;
    loop->counter = new_counter(nest, loop);
    const Poly *first = NULL;
    EACH (exit, loop->exits)
        for (int side = 0; side < 2 && !first && exit_test(nest, loop, exit); side++)
            first = choose_first(nest, loop, operand(exit_test(nest, loop, exit), side),
                                 operand(exit_test(nest, loop, exit), !side));
    loop->first = first ? first : poly_constant(nest->arena, 0);

    EACH (exit, loop->exits) {
        LLVMValueRef test = exit_test(nest, loop, exit);
        if (loop->end || !test || is_retracted(nest, loop->header->ir))
            continue;
        bool stays_if = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(exit.from->ir), 0) != exit.to;
        loop->end = end_of_comparison(nest, loop, test, stays_if, exit.from);
        loop->exiting = loop->end ? exit.from : NULL;
    }
    rely_on(nest, loop->first);
    rely_on(nest, loop->end);
    loop->state = LOOP_READY;
    keep_promises(nest, loop);
}

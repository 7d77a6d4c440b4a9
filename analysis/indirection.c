#include "analysis/indirection.h"

#include "analysis/counting.h"
#include "analysis/guards.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

enum { MOST_CHOICES = 32 };

static bool is_no_counter(const Symbol *symbol, const void *unused)
{
    (void)unused;
    return symbol->scope && symbol->kind != SYMBOL_COUNTER;
}

/* Whether `block` runs in each complete iteration of `loop`, or in each pass. */
static bool is_unconditional(Nest *nest, Block *block, Loop *loop)
{
    Place *place = place_of(nest, block);
    return !leaves_early(loop) && place->loop == loop && place->parent == place_of(nest, loop->preheader);
}

const Formula *reads_both_ends(Nest *nest, LLVMValueRef load, const Poly *offset)
{
    bool is_box = !nest->error_exits.count && !poly_has_symbol(offset, is_no_counter, NULL);
    for (Block *block = block_around(nest, load); is_box && block->loop; block = block->loop->preheader) {
        Loop *loop = block->loop;
        is_box = is_unconditional(nest, block, loop) &&
                 (!loop->parent || !poly_scope(offset) || !is_within(poly_scope(offset), loop) ||
                  (!poly_scope(loop->first) && !poly_scope(loop->end)));
    }
    return is_box ? runs_for_certain(nest, load) : formula_constant(nest->arena, -1);
}

static Symbol *lone_load(const Poly *poly)
{
    bool is_lone = poly && poly->count == 1 && poly->terms[0].degree == 1 && poly->terms[0].coefficient == 1;
    return is_lone && poly->terms[0].factors[0]->kind == SYMBOL_LOAD ? poly->terms[0].factors[0] : NULL;
}

Scan *scan_at(Nest *nest, const Symbol *load, Place *place)
{
    const Poly *offset;
    Scan *scan = NEW(nest->arena, Scan);
    scan->load = load;
    scan->base = split_pointer(nest, load->argument, &offset);
    int width = integer_width(load->value);
    if (!scan->base || scan->base->scope || (width != 8 && width != 16 && width != 32 && width != 64))
        return NULL;
    scan->offsets = interval_of(nest, offset, place);
    scan->stride = stride_of(offset);
    scan->exists = reads_both_ends(nest, load->value, offset);
    return interval_is_bounded(scan->offsets) ? scan : NULL;
}

static Scan *new_scan(Nest *nest, const Symbol *load)
{
    return load->is_scattered ? NULL : scan_at(nest, load, place_of(nest, block_around(nest, load->value)));
}

Symbol *row_start(Nest *nest, const Loop *loop, int64_t *gap)
{
    Arena *arena = nest->arena;
    Symbol *first = lone_load(loop->first), *end = lone_load(loop->end), *counter = nest->root->counter;
    bool is_row =
        first && end && first->is_unsigned == end->is_unsigned && LLVMTypeOf(first->value) == LLVMTypeOf(end->value) &&
        poly_differ_by_constant(end->argument, first->argument, gap) && *gap > 0 &&
        poly_equal(poly_substitute(arena, first->argument, counter, poly_offset(arena, poly_symbol(arena, counter), 1)),
                   end->argument);
    return is_row ? first : NULL;
}

/* In compressed rows, `for (k = start[i]; k < start[i + 1]; k++)`, rising starts leave no gap between the rows. So a
 * load of `index[k]` reads everything from the first start to the last, and that is safe to scan. */
static void follow_compressed_rows(Nest *nest, Scan *scan)
{
    Arena *arena = nest->arena;
    Block *block = block_around(nest, scan->load->value);
    Loop *loop = block->loop;
    const Poly *offset, *slope, *start_offset;
    int64_t gap, stride;
    Symbol *first = row_start(nest, loop, &gap);
    if (loop->parent != nest->root || !first || !is_unconditional(nest, block, loop) ||
        place_of(nest, block) == loop->header->place)
        return;
    split_pointer(nest, scan->load->argument, &offset);
    const Poly *rest = poly_divide(arena, offset, poly_symbol(arena, loop->counter), &slope);
    Scan *starts = new_scan(nest, first);
    if (!starts || !rest || poly_scope(rest) || !poly_is_constant(slope, &stride) || stride <= 0 ||
        !is_unconditional(nest, loop->preheader, nest->root))
        return;
    split_pointer(nest, first->argument, &start_offset);
    starts->offsets = interval_of(nest, start_offset, place_of(nest, loop->preheader));
    starts->offsets.high = formula_offset(arena, starts->offsets.high, gap);
    starts->must_rise = true;
    starts->exists = runs_for_certain(nest, LLVMGetBasicBlockTerminator(loop->preheader->ir));
    const Formula *ends[2] = {formula_scan(arena, FORMULA_SCAN_MIN, starts),
                              formula_offset(arena, formula_scan(arena, FORMULA_SCAN_MAX, starts), -1)};
    for (int i = 0; i < 2; i++)
        ends[i] = formula_add(arena, formula_multiply(arena, ends[i], formula_constant(arena, stride)),
                              formula_poly(arena, rest));
    scan->offsets = (Interval){ends[0], ends[1]};
    scan->exists = nest->error_exits.count ? formula_constant(arena, -1) : starts->exists;
}

static Interval scanned_interval(Nest *nest, const Symbol *load)
{
    Scan *scan = new_scan(nest, load);
    if (!scan)
        return (Interval){0};
    follow_compressed_rows(nest, scan);
    return (Interval){formula_scan(nest->arena, FORMULA_SCAN_MIN, scan),
                      formula_scan(nest->arena, FORMULA_SCAN_MAX, scan)};
}

static Interval interval_of_value(Nest *nest, LLVMValueRef value, Reading reading, Block *block)
{
    return interval_of(nest, read_value(nest, value, reading, (Use){block, false}), place_of(nest, block));
}

static Interval interval_of_division(Nest *nest, LLVMValueRef value)
{
    Arena *arena = nest->arena;
    Block *block = block_around(nest, value);
    bool is_signed = opcode(value) == LLVMSRem || opcode(value) == LLVMSDiv;
    const Formula *zero = formula_constant(arena, 0);
    Interval divisor = interval_of_value(nest, operand(value, 1), READ_SIGNED, block);
    if (opcode(value) == LLVMURem) {
        /* A divisor that is negative as a signed number is huge, and then bounds nothing. */
        const Poly *exact = read_value(nest, operand(value, 1), READ_UNSIGNED, (Use){block, true});
        return (Interval){zero, formula_offset(arena, interval_of(nest, exact, place_of(nest, block)).high, -1)};
    }
    Interval dividend = interval_of_value(nest, operand(value, 0), is_signed ? READ_SIGNED : READ_UNSIGNED, block);
    const Formula *falling = formula_min(arena, dividend.low, zero);
    if (opcode(value) == LLVMSRem) {
        const Formula *largest =
            formula_offset(arena, formula_max(arena, divisor.high, formula_subtract(arena, zero, divisor.low)), -1);
        const Formula *least = formula_subtract(arena, zero, largest);
        return (Interval){falling && least ? formula_max(arena, falling, least) : least, largest};
    }
    const Poly *exact = read_value(nest, operand(value, 1), READ_SIGNED, (Use){block, false});
    if (!exact || poly_scope(exact) || !interval_is_bounded(dividend) ||
        !establish(nest, (Claim){exact, 1, INT64_MAX, GUARD_BOUNDS, true}, block))
        return (Interval){0};
    const Formula *by = formula_poly(arena, exact);
    return (Interval){formula_quotient(arena, falling, by),
                      formula_quotient(arena, formula_max(arena, dividend.high, zero), by)};
}

/* Right shifts and masks whose second operand is fixed, but no constant. */
static Interval interval_of_bits(Nest *nest, const Symbol *symbol)
{
    Arena *arena = nest->arena;
    LLVMValueRef value = symbol->value;
    Block *block = block_around(nest, value);
    int fixed = opcode(value) != LLVMAnd || !scope_of(nest, operand(value, 1));
    Reading reading = symbol->is_unsigned ? READ_UNSIGNED : READ_SIGNED;
    const Poly *bits = read_value(nest, operand(value, fixed), READ_SIGNED, (Use){block, false});
    if (!bits || poly_scope(bits))
        return (Interval){0};
    rely_on(nest, bits);
    const Formula *by = formula_poly(arena, bits);
    if (opcode(value) == LLVMAnd)
        return assume_no_wrap(nest, by) ? (Interval){formula_constant(arena, 0), by} : (Interval){0};
    /* A shift for the other signedness does the same to what is not negative. */
    bool is_own = (opcode(value) == LLVMLShr) == symbol->is_unsigned;
    Interval whole = interval_of_value(nest, operand(value, 0), is_own ? reading : READ_SIGNED, block);
    if (!interval_is_bounded(whole) || (!is_own && !assume_no_wrap(nest, whole.low)))
        return (Interval){0};
    return (Interval){formula_shift(arena, whole.low, by), formula_shift(arena, whole.high, by)};
}

/* The hull of the values that flow into a group of phis and selects, each under the conditions of its own edge. */
static Interval interval_of_choices(Nest *nest, const Symbol *symbol)
{
    Reading reading = symbol->is_unsigned ? READ_UNSIGNED : READ_SIGNED;
    Values choices = {0};
    Map seen = {0};
    Interval hull = {0};
    bool is_first = true;
    PUSH(nest->arena, choices, symbol->value);
    map_mark(nest->arena, &seen, symbol->value);
    for (int i = 0; i < choices.count; i++) {
        LLVMValueRef choice = choices.items[i];
        bool is_phi = opcode(choice) == LLVMPHI;
        for (int k = !is_phi; k < LLVMGetNumOperands(choice); k++) {
            LLVMValueRef value = operand(choice, k);
            Block *block = block_around(nest, choice);
            Block *from = is_phi ? block_for(nest, LLVMGetIncomingBlock(choice, (unsigned)k)) : block;
            bool is_further_choice =
                opcode(value) == LLVMSelect ||
                (opcode(value) == LLVMPHI && !(loop_carrying(nest, value) && step_of(nest, value)));
            if (is_further_choice && scope_of(nest, value)) {
                if (map_mark(nest->arena, &seen, value))
                    PUSH(nest->arena, choices, value);
                continue;
            }
            const Poly *poly =
                choices.count > MOST_CHOICES ? NULL : read_value(nest, value, reading, (Use){from, false});
            rely_on(nest, poly);
            Interval own = interval_of(nest, poly, is_phi ? place_of_edge(nest, from, block) : place_of(nest, block));
            hull = is_first ? own : interval_hull(nest->arena, hull, own);
            is_first = false;
        }
    }
    return hull;
}

static Interval find_interval(Nest *nest, Symbol *symbol)
{
    Arena *arena = nest->arena;
    if (symbol->kind == SYMBOL_LOAD)
        return scanned_interval(nest, symbol);
    if (symbol->kind != SYMBOL_VALUE || !integer_width(symbol->value))
        return (Interval){0};
    if (opcode(symbol->value) == LLVMPHI || opcode(symbol->value) == LLVMSelect)
        return interval_of_choices(nest, symbol);
    if (opcode(symbol->value) == LLVMAnd || opcode(symbol->value) == LLVMAShr || opcode(symbol->value) == LLVMLShr)
        return interval_of_bits(nest, symbol);
    if (!is_division(symbol->value))
        return (Interval){0};
    Interval interval = interval_of_division(nest, symbol->value);
    bool is_signed = opcode(symbol->value) == LLVMSRem || opcode(symbol->value) == LLVMSDiv;
    if (is_signed != symbol->is_unsigned || integer_width(symbol->value) == 64)
        return interval;
    /* Read with the other signedness, a result keeps its value only between zero and the sign bit. */
    const Formula *room =
        is_signed ? interval.low : formula_subtract(arena, formula_constant(arena, symbol->greatest), interval.high);
    return assume_no_wrap(nest, room) ? interval : (Interval){0};
}

Interval interval_from_definition(Nest *nest, Symbol *symbol)
{
    if (symbol->is_being_bounded)
        return (Interval){0};
    if (!symbol->interval) {
        symbol->is_being_bounded = true;
        Interval *interval = NEW(nest->arena, Interval);
        *interval = find_interval(nest, symbol);
        symbol->is_being_bounded = false;
        symbol->interval = interval;
    }
    return *symbol->interval;
}

#include "analysis/rehearsals.h"

#include "analysis/intervals.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/sets.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

const Exit *emergency_exit(const Nest *nest, const Loop *loop)
{
    for (const Exit *exit = loop->exits.items; exit != loop->exits.items + loop->exits.count; exit++)
        if (exit->from->loop == loop && is_conditional_branch(LLVMGetBasicBlockTerminator(exit->from->ir)) &&
            bridge_dominates(nest->flow, exit->from->ir, loop->latch->ir))
            return exit;
    return NULL;
}

/* Adds the values behind the symbols of `poly`; fails if it has the root's counter. An inner counter starts from what
 * its loop's exit test reads, which the slice of the access's block has already. */
static bool slice_symbols(Nest *nest, Slice *slice, const Poly *poly)
{
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++) {
            const Symbol *symbol = term->factors[i];
            if (!symbol->scope)
                continue;
            if (symbol->value)
                slice_value(nest, slice, symbol->value);
            else if (symbol->kind == SYMBOL_COUNTER
                         ? symbol->scope == nest->root
                         : !slice_symbols(nest, slice, symbol->argument) ||
                               (symbol->divisor && !slice_symbols(nest, slice, symbol->divisor)))
                return false;
        }
    return true;
}

/* Whether the slice is arithmetic on fixed values alone, and with `is_steady` the same in every iteration. */
static bool is_computable(Nest *nest, const Slice *slice, bool is_steady)
{
    EACH (input, slice->inputs)
        if (store_size(nest->program->module, LLVMTypeOf(input)) > (int64_t)sizeof(int64_t))
            return false;
    EACH (member, slice->members) {
        Loop *loop = block_around(nest, member)->loop;
        bool is_control = opcode(member) == LLVMBr || opcode(member) == LLVMSwitch || opcode(member) == LLVMPHI;
        if (!is_control && !is_division(member) && (bridge_touches_memory(member) || !bridge_is_speculatable(member)))
            return false;
        if (is_steady && loop_carrying(nest, member) == nest->root)
            return false;
        if (loop && loop != nest->root && !emergency_exit(nest, loop))
            return false;
    }
    return true;
}

static bool slice_reference(Nest *nest, Rehearsal *rehearsal, const Reference *reference)
{
    const Poly *step;
    const Poly *rest =
        poly_divide(nest->arena, reference->offset, poly_symbol(nest->arena, nest->root->counter), &step);
    if (!rest || poly_scope(step) || (rehearsal->step && !poly_equal(step, rehearsal->step)) ||
        reference->block->order <= nest->root->header->order)
        return false;
    rehearsal->step = step;
    slice_block(nest, &rehearsal->slice, reference->block);
    EACH (access, reference->accesses) {
        if (LLVMIsAMemIntrinsic(access->instruction))
            slice_value(nest, &rehearsal->slice, operand(access->instruction, 2));
        else if (!poly_is_constant(access->size, &(int64_t){0}))
            return false;
    }
    return slice_symbols(nest, &rehearsal->slice, rest);
}

static Rehearsal *find_rehearsal(Nest *nest, const Object *object)
{
    if (nest->keeps_conflicts || object->table || object->is_unknown || object->base->scope || !nest->root->end ||
        nest->root->exiting != nest->root->header || nest->root->exits.count != 1 || !object->references.count)
        return NULL;
    Rehearsal *rehearsal = NEW(nest->arena, Rehearsal);
    *rehearsal = (Rehearsal){.object = object, .slice.is_of_one_iteration = true};
    EACH (reference, object->references)
        if (!slice_reference(nest, rehearsal, reference))
            return NULL;
    if (!is_computable(nest, &rehearsal->slice, true))
        return NULL;
    /* The pointers themselves may use the root's counter: their polynomials show that it only adds the step. */
    slice_value(nest, &rehearsal->slice, object->base->value);
    EACH (reference, object->references)
        EACH (access, reference->accesses)
            slice_value(nest, &rehearsal->slice, operand(access->instruction, access->operand));
    return is_computable(nest, &rehearsal->slice, false) ? rehearsal : NULL;
}

static Rehearsal *rehearsal_of(Nest *nest, const Object *object)
{
    if (!map_get(&nest->rehearsals, object))
        map_put(nest->arena, &nest->rehearsals, object, find_rehearsal(nest, object));
    return map_get(&nest->rehearsals, object);
}

static Interval bytes_of_first_iteration(Arena *arena, const Rehearsal *rehearsal)
{
    return (Interval){formula_rehearsed(arena, FORMULA_SCAN_MIN, rehearsal),
                      formula_rehearsed(arena, FORMULA_SCAN_MAX, rehearsal)};
}

Interval rehearsed_bytes(Nest *nest, const Object *object)
{
    Arena *arena = nest->arena;
    const Rehearsal *rehearsal = rehearsal_of(nest, object);
    if (!rehearsal)
        return (Interval){0};
    const Poly *steps = poly_offset(arena, poly_subtract(arena, nest->root->end, nest->root->first), -1);
    const Formula *way = formula_poly(arena, poly_multiply(arena, rehearsal->step, steps)),
                  *zero = formula_constant(arena, 0);
    Interval first = bytes_of_first_iteration(arena, rehearsal);
    return (Interval){formula_add(arena, first.low, formula_min(arena, way, zero)),
                      formula_add(arena, first.high, formula_max(arena, way, zero))};
}

/* Where the subscripts could be followed, their verdict stands. */
static bool is_obscure(const Object *object)
{
    EACH (reference, object->references)
        if (reference->offset && poly_has_symbol(reference->offset, is_opaque, NULL))
            return true;
    return false;
}

static bool guard_stretches(Nest *nest, const Rehearsal *rehearsal)
{
    Arena *arena = nest->arena;
    Interval first = bytes_of_first_iteration(arena, rehearsal);
    const Formula *step = formula_max(arena, formula_poly(arena, rehearsal->step),
                                      formula_poly(arena, poly_scale(arena, rehearsal->step, -1)));
    const Formula *room =
        formula_offset(arena, formula_subtract(arena, step, formula_subtract(arena, first.high, first.low)), -1);
    const char *text = arena_format(arena, "a rehearsal shows that each iteration keeps to its own part of `%s`",
                                    object_name(nest, rehearsal->object));
    if (room)
        PUSH(arena, nest->guards, (Guard){GUARD_INDEPENDENCE, room, text});
    return room != NULL;
}

/* All iterations write the same bytes, so the last one leaves all that may be read later. */
static bool give_scratch_copies(Nest *nest, Object *object, Rehearsal *rehearsal)
{
    Arena *arena = nest->arena;
    EACH (reference, object->references)
        EACH (access, reference->accesses)
            if (is_call(access->instruction) && !LLVMIsAMemIntrinsic(access->instruction))
                return false;
    if (!object->references.items[0]->writes)
        return false;
    rehearsal->must_write_first = true;
    Copy *copy = NEW(arena, Copy);
    *copy = (Copy){.object = object,
                   .references = object->references,
                   .bytes = bytes_of_first_iteration(arena, rehearsal),
                   .is_live_after = is_read_after_loop(nest, object, true)};
    EACH (reference, object->references)
        reference->copy = copy;
    PUSH(arena, nest->copies, copy);
    const char *text = arena_format(arena, "a rehearsal shows that each iteration writes what it reads of `%s`",
                                    object_name(nest, object));
    PUSH(arena, nest->guards, (Guard){GUARD_INDEPENDENCE, formula_evaluates(arena, copy->bytes.low), text});
    return true;
}

static bool settle(Nest *nest, Object *object, Rehearsal *rehearsal)
{
    return rehearsal->step->count ? guard_stretches(nest, rehearsal) : give_scratch_copies(nest, object, rehearsal);
}

bool resolve_by_rehearsal(Nest *nest, Object *object)
{
    EACH (reference, object->references)
        if (reference->copy)
            return false;
    Rehearsal *rehearsal = is_obscure(object) ? rehearsal_of(nest, object) : NULL;
    return rehearsal && settle(nest, object, rehearsal);
}

/* Such a symbol doubles or halves, say, from one pass of an inner loop to the next. */
static bool is_carried(const Symbol *symbol, const void *nest)
{
    return symbol->kind == SYMBOL_VALUE && loop_carrying(nest, symbol->value);
}

static bool needs_rehearsal(Nest *nest, const Object *object)
{
    EACH (reference, object->references)
        if (object->is_written && reference->offset && poly_has_symbol(reference->offset, is_carried, nest))
            return rehearsal_of(nest, object) != NULL;
    return false;
}

/* Whether no term of the offset looks larger than the root's, so that iterations are unlikely to interleave. */
static bool is_led_by_root(Nest *nest, const Reference *reference, const Poly *step)
{
    const Poly *fixed;
    VaryingTerms terms = varying_terms(nest, reference->offset, &fixed);
    EACH (term, terms) {
        const Term *own = &term.coefficient->terms[0], *roots = &step->terms[0];
        if (own->degree > roots->degree ||
            (own->degree == roots->degree && llabs(own->coefficient) > llabs(roots->coefficient)))
            return false;
    }
    return true;
}

static bool suits_rehearsal(Nest *nest, const Object *object, const Rehearsal *rehearsal)
{
    if (!rehearsal->step->count)
        return is_obscure(object);
    bool is_loose = is_obscure(object);
    EACH (reference, object->references) {
        if (!is_led_by_root(nest, reference, rehearsal->step))
            return false;
        is_loose |= !place_is_exact(nest, place_of(nest, reference->block));
    }
    return is_loose;
}

void rehearse_irregular_objects(Nest *nest)
{
    bool is_needed = false;
    EACH (object, nest->objects)
        is_needed = is_needed || needs_rehearsal(nest, object);
    EACH (object, nest->objects) {
        Rehearsal *rehearsal = is_needed && object->is_written && !object->is_cell ? rehearsal_of(nest, object) : NULL;
        object->is_rehearsed = rehearsal && suits_rehearsal(nest, object, rehearsal) && settle(nest, object, rehearsal);
    }
}

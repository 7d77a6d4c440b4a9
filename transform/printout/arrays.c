/* The clauses of memory that each thread has a copy of, whole or as an array section. */
#include "analysis/counting.h"
#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/symbols.h"
#include "transform/printout/variables.h"

static bool share_origin(LLVMValueRef a, LLVMValueRef b)
{
    enum { MOST_ORIGINS = 16 };
    LLVMValueRef own[MOST_ORIGINS], other[MOST_ORIGINS];
    Values own_list = {own, bridge_underlying_objects(a, own, MOST_ORIGINS)};
    int count = bridge_underlying_objects(b, other, MOST_ORIGINS);
    bool is_shared = own_list.count < 0 || count < 0;
    for (int i = 0; i < count && !is_shared; i++)
        is_shared = is_among(&own_list, other[i]);
    return is_shared;
}

Strings names_for(Printout *printout, const Object *object)
{
    Speller *speller = &printout->speller;
    LLVMValueRef base = host_value(printout->nest, object->base->value);
    Strings names = {0};
    strings_add_once(printout->arena, &names,
                     stored_variable(speller, opcode(base) == LLVMLoad ? accessed_pointer(base) : base).text);
    EACH (binding, speller->bindings->all)
        if (!binding.is_storage && binding.value && is_pointer(binding.value) && share_origin(binding.value, base))
            strings_add_once(printout->arena, &names, mention_of(speller, binding.variable).name);
    return names;
}

Variable variable_for(Printout *printout, const Object *object, Spelled *spelled)
{
    Speller *speller = &printout->speller;
    Nest *nest = printout->nest;
    LLVMValueRef base = host_value(nest, object->base->value);
    *spelled = stored_variable(speller, base);
    if (!spelled->text) {
        Speller trial = *speller;
        *spelled = spell_pointer(&trial, base);
        if (spelled->variable.name && !trial.failure)
            *speller = trial;
    }
    Variable variable = {spelled->variable};
    variable.is_named_by_callees =
        map_get(&printout->callees.globals, opcode(base) == LLVMLoad ? accessed_pointer(base) : base);
    variable.aliases = names_for(printout, object);
    printout->needs_original |= is_kept_apart(nest, object) || nest->exclusions.count;
    if (!variable.mention.name)
        refuse_variable(printout, object_name(nest, object),
                        "needs a copy for each thread, and a clause names only whole variables and sections of arrays");
    return variable;
}

BridgeType scalar_type_of(Spelled variable)
{
    BridgeType type = bridge_type(variable.type);
    if (!variable.is_storage)
        return bridge_type(type.element);
    while (type.kind == BRIDGE_ARRAY)
        type = bridge_type(type.element);
    return type;
}

void copy_whole(Printout *printout, const Object *object, Spelled spelled, Variable *variable)
{
    BridgeType type = bridge_type(spelled.type);
    int64_t size = object_size(printout->nest, object) ? object_size(printout->nest, object) : (int64_t)type.size;
    variable->is_array = type.kind == BRIDGE_ARRAY || !spelled.type;
    variable->has_varying_size = !size;
    printout->stack_bytes += size ? size : MOST_VARYING_BYTES / 4;
    if (!spelled.is_storage)
        refuse_variable(
            printout, spelled.text,
            "is scratch behind a pointer, and a private clause takes only variables; declare an array in the loop");
    else if (size > MOST_STACK_BYTES || (!size && !LLVMIsAAllocaInst(host_value(printout->nest, object->base->value))))
        refuse_variable(printout, spelled.text,
                        "is too large for the stack of each thread, where a clause would put its copies");
    else if (!size)
        strings_add_once(printout->arena, &printout->speller.conditions,
                         arena_format(printout->arena, "sizeof %s <= %d", spelled.text, MOST_VARYING_BYTES / 4));
    printout->needs_original |= !size;
}

void reduce_section(Printout *printout, Spelled spelled, Interval bytes, Variable *variable)
{
    Speller *speller = &printout->speller;
    Arena *arena = printout->arena;
    int64_t unit = element_size(spelled), constant;
    const Formula *low = simplified(speller, bytes.low),
                  *end = simplified(speller, formula_offset(arena, bytes.high, 1));
    const Formula *first = in_units(arena, low, unit, false), *after = in_units(arena, end, unit, false);
    if (!after && unit)
        after = formula_quotient(arena, end, formula_constant(arena, unit));
    const Formula *length = formula_subtract(arena, after, first);
    if (!length || !unit || unit != (int64_t)scalar_type_of(spelled).size) {
        refuse_variable(printout, spelled.text, "is reduced in a part that no array section describes");
        return;
    }
    spell_test(speller, first);
    if (length->poly) {
        spell_test(speller, formula_offset(arena, length, -1));
        spell_test(speller, formula_subtract(arena, formula_constant(arena, MOST_VARYING_BYTES / unit), length));
    }
    const char *from = spell_formula(speller, first, true), *count = spell_formula(speller, length, true);
    if (!length->poly)
        strings_add_once(arena, &speller->conditions,
                         arena_format(arena, "%s >= 1 && %s <= %d", count, count, (int)(MOST_VARYING_BYTES / unit)));
    variable->section = arena_format(arena, "[%s:%s]", from, count);
    variable->has_varying_size = !formula_is_constant(length, &constant);
    printout->stack_bytes += variable->has_varying_size ? MOST_VARYING_BYTES : constant * unit;
}

/* Whether every iteration of the loops around it makes the access, at subscripts of their counters. If so, adds the
 * conditions that there are iterations. */
static bool is_always_made(Printout *printout, const Reference *reference)
{
    Nest *nest = printout->nest;
    const Block *block = reference->block;
    bool is_made = reference->offset != NULL;
    for (int i = 0; is_made && i < reference->offset->count; i++) {
        int varying = 0;
        const Term *term = &reference->offset->terms[i];
        for (int k = 0; k < term->degree; k++)
            varying += !term->factors[k]->scope ? 0 : term->factors[k]->kind == SYMBOL_COUNTER ? 1 : 2;
        is_made = varying <= 1;
    }
    for (const Loop *loop = block->loop; is_made && loop; block = loop->preheader, loop = loop->parent) {
        is_made = !leaves_early(loop) && !poly_scope(loop->first) && !poly_scope(loop->end) &&
                  bridge_dominates(nest->flow, block->ir, loop->latch->ir);
        if (is_made)
            spell_test(
                &printout->speller,
                formula_poly(printout->arena,
                             poly_offset(printout->arena, poly_subtract(printout->arena, loop->end, loop->first), -1)));
    }
    return is_made;
}

static Interval existing_bytes(Printout *printout, const Copy *copy)
{
    Arena *arena = printout->arena;
    Speller before = printout->speller;
    bool is_exact = true;
    EACH (reference, copy->references)
        is_exact = is_exact && is_always_made(printout, reference);
    if (is_exact)
        return copy->bytes;
    printout->speller = before;
    return (Interval){formula_constant(arena, 0),
                      formula_poly(arena, poly_offset(arena, object_extent(printout->nest, copy->object), -1))};
}

static void describe_reduction_array(Printout *printout, const Copy *copy, Spelled spelled, Variable *variable)
{
    BridgeType element = scalar_type_of(spelled);
    variable->reduction = operator_name(copy->reduction.op);
    variable->is_array = true;
    check_reduction(printout, spelled.text, copy->reduction, element);
    describe_extreme(variable, copy->reduction, copy->element, NULL);
    if (element.kind == BRIDGE_RECORD || (element.kind == BRIDGE_FLOATING) != is_floating(copy->element) ||
        (int64_t)element.size != store_size(printout->nest->program->module, copy->element) ||
        copy->references.count != copy->object->references.count) {
        refuse_variable(printout, spelled.text, "is reduced in a part that no array section describes");
    } else if (spelled.is_storage) {
        copy_whole(printout, copy->object, spelled, variable);
    } else {
        Interval bytes = existing_bytes(printout, copy);
        if (!interval_is_bounded(bytes))
            refuse_variable(printout, spelled.text,
                            "is reduced, and a clause needs its length, which is not known here");
        reduce_section(printout, spelled, bytes, variable);
        printout->needs_original = true;
    }
}

void describe_copies(Printout *printout, const Object *object)
{
    Spelled spelled;
    Variable variable = variable_for(printout, object, &spelled);
    if (!variable.mention.name)
        return;
    const Copy *reduced = NULL;
    bool is_shared = false;
    EACH (reference, object->references) {
        const Copy *copy = reference->copy;
        is_shared |= !copy && reference->writes;
        reduced = copy && copy->reduction.op ? copy : reduced;
        variable.copies_in |= !copy || copy->copies_in || copy->is_live_after;
        variable.last = copy && copy->is_live_after ? LAST_ALWAYS : variable.last;
    }
    if (reduced) {
        variable.copies_in = false;
        variable.last = LAST_NONE;
        describe_reduction_array(printout, reduced, spelled, &variable);
    } else if (is_shared) {
        refuse_variable(printout, spelled.text,
                        "is scratch only in part, and a private clause takes only whole variables");
    } else {
        copy_whole(printout, object, spelled, &variable);
    }
    add_variable(printout, variable);
}

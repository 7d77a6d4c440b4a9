#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "transform/printout.h"

#include <string.h>

bool is_kept_apart(const Nest *nest, const Object *object)
{
    EACH (separation, nest->separations)
        if (separation.first == object || separation.second == object)
            return true;
    return false;
}

/* Drops what takes a pass over memory from a minimum or a maximum, which weakens the bound or the test. */
static const Formula *without_scans(const Formula *formula, FormulaKind choice)
{
    if (!formula || !formula->has_scan || formula->kind != choice)
        return formula;
    const Formula *left = without_scans(formula->left, choice), *right = without_scans(formula->right, choice);
    return left->has_scan ? right : left;
}

/* The arguments of HEDDLE_APART for one object: its address, its first element and the one after its last. */
static const char *spell_section(Speller *speller, const Object *object, Spelled pointer)
{
    Arena *arena = speller->arena;
    const Formula *low = simplified(speller, without_scans(with_tables_read(speller, object->bytes.low), FORMULA_MAX));
    const Formula *end = simplified(
        speller, formula_offset(arena, without_scans(with_tables_read(speller, object->bytes.high), FORMULA_MIN), 1));
    const Formula *first = in_units(arena, low, element_size(pointer), false);
    const Formula *last = in_units(arena, end, element_size(pointer), true);
    bool in_bytes = !first || !last;
    const char *from = spell_formula(speller, in_bytes ? low : first, false);
    return arena_format(arena, "%s, %s, %s", spell_address(speller, pointer, in_bytes), from,
                        spell_formula(speller, in_bytes ? end : last, false));
}

static void spell_separation(Printout *printout, Separation separation)
{
    Speller *speller = &printout->speller;
    Arena *arena = speller->arena;
    const Object *rows = separation.first->table ? separation.first : separation.second;
    if (rows->table) {
        cannot_spell(speller, arena_format(arena,
                                           "a pass over the rows of `%s` to see that they do not overlap, which no "
                                           "condition can make" ASSERT_INSTEAD,
                                           object_name(speller->nest, rows)));
        return;
    }
    Spelled first = spell_pointer(speller, separation.first->base->value);
    Spelled second = spell_pointer(speller, separation.second->base->value);
    const char *section = spell_section(speller, separation.first, first);
    const char *apart =
        arena_format(arena, "HEDDLE_APART(%s, %s)", section, spell_section(speller, separation.second, second));
    LLVMMetadataRef element = bridge_type(bridge_type(first.type).element).bare;
    bool are_alike = element && !first.is_storage && !second.is_storage &&
                     element == bridge_type(bridge_type(second.type).element).bare;
    if (separation.may_coincide)
        apart = arena_format(arena, "(%s == %s || %s)", spell_address(speller, first, !are_alike),
                             spell_address(speller, second, !are_alike), apart);
    strings_add_once(arena, &speller->conditions, apart);
    json_object *entry = append_object(printout->plan, "separations");
    add_text(entry, "condition", apart);
    add_text(entry, "first", first.text);
    add_text(entry, "second", second.text);
    add_truth(entry, "may_coincide", separation.may_coincide);
}

/* If the unsigned bound of a loop that steps by one looks negative, the loop runs for centuries in any case. */
static void assume_it_ends(Speller *speller)
{
    const Loop *root = speller->nest->root;
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(root->exiting->ir));
    int64_t first;
    if (LLVMGetICmpPredicate(test) == LLVMIntULT && integer_width(operand(test, 1)) == 64 &&
        poly_is_constant(root->first, &first) && first >= 0 && first <= INT32_MAX && root->end->count == 1 &&
        root->end->terms[0].degree == 1 && root->end->terms[0].coefficient == 1 &&
        root->end->terms[0].factors[0]->value == operand(test, 1) &&
        loop_carrying(speller->nest, operand(test, 0)) == root)
        PUSH(speller->arena, speller->known, (Fact){root->end});
}

static bool lies_within_variable(const Nest *nest, const Object *object)
{
    int64_t low, high;
    return formula_is_constant(object->bytes.low, &low) && formula_is_constant(object->bytes.high, &high) && low >= 0 &&
           high < object_size(nest, object);
}

void spell_guards(Printout *printout)
{
    Speller *speller = &printout->speller;
    Nest *nest = printout->nest;
    if (nest->error_slice.count)
        cannot_spell(speller,
                     "a pass over the iterations to see that none takes an error path, which no condition can make");
    EACH (object, nest->probed)
        if (!lies_within_variable(nest, object))
            obstruct(printout, arena_format(printout->arena,
                                            "threads would read elements of `%s` that the loop skips, and "
                                            "no condition can tell that they exist",
                                            object_name(nest, object)));
    assume_it_ends(speller);
    EACH (exclusion, nest->exclusions) {
        const char *test = spell_integer(speller, LLVMGetCondition(exclusion.branch), true);
        strings_add_once(printout->arena, &speller->conditions,
                         exclusion.side ? arena_format(printout->arena, "!%s", test) : test);
    }
    EACH (guard, nest->guards)
        spell_test(speller, without_scans(with_tables_read(speller, guard.holds), FORMULA_MAX));
    EACH (separation, nest->separations)
        spell_separation(printout, separation);
}

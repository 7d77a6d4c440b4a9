#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "transform/printout/printout.h"

#include <string.h>

bool is_kept_apart(const Nest *nest, const Object *object)
{
    EACH (separation, nest->separations)
        if (separation.first == object || separation.second == object)
            return true;
    return false;
}

/* Drops what takes a pass over memory from a minimum or a maximum, which weakens the bound. A test cannot do without,
 * since the pass itself may be what fails. */
static const Formula *without_scans(const Formula *formula, FormulaKind choice)
{
    if (!formula || !formula->has_scan || formula->kind != choice)
        return formula;
    const Formula *left = without_scans(formula->left, choice), *right = without_scans(formula->right, choice);
    return left->has_scan ? right : left;
}

/* The first element that the object's references touch, and the one after the last. They count bytes if `unit` does
 * not divide them, and it is then set to 0. */
static const char *spell_ends(Speller *speller, const Object *object, int64_t *unit)
{
    Arena *arena = speller->arena;
    const Formula *low = simplified(speller, without_scans(with_tables_read(speller, object->bytes.low), FORMULA_MAX));
    const Formula *end = simplified(
        speller, formula_offset(arena, without_scans(with_tables_read(speller, object->bytes.high), FORMULA_MIN), 1));
    const Formula *first = in_units(arena, low, *unit, false), *last = in_units(arena, end, *unit, true);
    *unit = first && last ? *unit : 0;
    const char *from = spell_formula(speller, *unit ? first : low, false);
    return arena_format(arena, "%s, %s", from, spell_formula(speller, *unit ? last : end, false));
}

/* The arguments of HEDDLE_APART for one object. */
static const char *spell_section(Speller *speller, const Object *object, Spelled pointer)
{
    int64_t unit = element_size(pointer);
    const char *ends = spell_ends(speller, object, &unit);
    return arena_format(speller->arena, "%s, %s", spell_address(speller, pointer, !unit), ends);
}

/* One side of heddle_rows_apart. The condition reads the table, so the loop must be certain to. */
static const char *spell_rows(Speller *speller, const Object *object, Spelled table)
{
    Arena *arena = speller->arena;
    if (!object->table)
        return arena_format(arena, "HEDDLE_ROW(%s)", spell_section(speller, object, table));
    const char *name = object_name(speller->nest, object);
    if (!speller->nest->root->children.count)
        return cannot_spell(
            speller,
            arena_format(arena, "a pass over the rows of `%s`, which takes as long as the loop" ASSERT_INSTEAD, name));
    const Formula *exist = formula_constant(arena, 0);
    Interval entries = table_entries(speller->nest, object, 1, &exist);
    BridgeType row = bridge_type(bridge_type(table.type).element);
    int64_t unit = (int64_t)bridge_type(row.element).size, certainty;
    bool is_plain = table_count(object) == 1 && row.kind == BRIDGE_POINTER && element_size(table) == sizeof(void *) &&
                    object->table_stride == sizeof(void *) &&
                    (!table.is_storage || bridge_type(table.type).kind == BRIDGE_ARRAY) && exist &&
                    !(formula_is_constant(exist, &certainty) && certainty < 0);
    if (is_plain)
        spell_test(speller, exist);
    const char *ends = is_plain ? spell_ends(speller, object, &unit) : NULL;
    if (!is_plain || !unit)
        return cannot_spell(speller, arena_format(arena,
                                                  "a pass over the rows of `%s`, which a condition makes only in one "
                                                  "table, and only where the loop surely reads that" ASSERT_INSTEAD,
                                                  name));
    const Formula *first = in_units(arena, simplified(speller, entries.low), sizeof(void *), false);
    const Formula *last = in_units(arena, simplified(speller, entries.high), sizeof(void *), false);
    const char *from = spell_formula(speller, first, true);
    return arena_format(arena, "HEDDLE_ROWS(%s, %s, %s, %s)", table.text, from,
                        spell_formula(speller, formula_offset(arena, last, 1), true), ends);
}

/* Whether another test implies that the object's rows are apart from each other. */
static bool is_tested_with_other(const Nest *nest, const Object *object)
{
    EACH (separation, nest->separations)
        if (separation.first == object && separation.second != object && !separation.may_coincide)
            return true;
    return false;
}

static void spell_separation(Printout *printout, Separation separation)
{
    Speller *speller = &printout->speller;
    Arena *arena = speller->arena;
    bool has_rows = separation.first->table || separation.second->table,
         is_alone = separation.first == separation.second;
    if (is_alone && is_tested_with_other(speller->nest, separation.first))
        return;
    Spelled first = spell_pointer(speller, separation.first->base->value);
    Spelled second = spell_pointer(speller, separation.second->base->value);
    const char *(*spell)(Speller *, const Object *, Spelled) = has_rows ? spell_rows : spell_section;
    const char *section = spell(speller, separation.first, first);
    const char *apart = arena_format(arena, "%s(%s, %s)", has_rows ? "heddle_rows_apart" : "HEDDLE_APART", section,
                                     is_alone ? "HEDDLE_NO_ROWS" : spell(speller, separation.second, second));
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

static bool is_address(const Symbol *symbol, const void *context)
{
    (void)context;
    return symbol->kind == SYMBOL_ADDRESS;
}

static bool ends_with_test_of_addresses(const Formula *test)
{
    return test->kind == FORMULA_MAX && test->right->poly && poly_has_symbol(test->right->poly, is_address, NULL);
}

/* Where working in place takes a long test, asks instead that the output lies above the input or below it. */
static const Formula *without_long_alternative(Arena *arena, const Formula *test)
{
    enum { LONGEST_ALTERNATIVE = 3 };
    bool is_long = ends_with_test_of_addresses(test) && ends_with_test_of_addresses(test->left) &&
                   test->left->left->size > LONGEST_ALTERNATIVE;
    return is_long ? formula_max(arena, test->left->right, test->right) : test;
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
        spell_test(speller, with_tables_read(speller, without_long_alternative(printout->arena, guard.holds)));
    EACH (separation, nest->separations)
        spell_separation(printout, separation);
}

#include "analysis/spelling.h"

#include <stdlib.h>
#include <string.h>

static const char *spell_quotient(Speller *speller, const Formula *dividend, const Formula *divisor)
{
    int64_t constant;
    if (!formula_is_constant(divisor, &constant))
        spell_test(speller, formula_offset(speller->arena, divisor, -1));
    const char *above = spell_formula(speller, dividend, true);
    return arena_format(speller->arena, "HEDDLE_FLOOR(%s, %s)", above, spell_formula(speller, divisor, true));
}

static const char *spell_symbol(Speller *speller, const Symbol *symbol)
{
    Arena *arena = speller->arena;
    if (symbol->scope)
        return cannot_spell(speller, "a value that changes within the loop");
    if (symbol->kind == SYMBOL_QUOTIENT)
        return spell_quotient(speller, formula_poly(arena, symbol->argument), formula_poly(arena, symbol->divisor));
    if (symbol->kind == SYMBOL_PRODUCT)
        return arena_format(arena, "(%s)", spell_formula(speller, formula_poly(arena, symbol->argument), true));
    LLVMValueRef value = symbol->kind == SYMBOL_ADDRESS ? lone_symbol(symbol->argument)->value : symbol->value;
    if (is_pointer(value))
        return arena_format(arena, "(long)%s", spell_address(speller, spell_pointer(speller, value), false));
    return spell_integer(speller, value, symbol->is_unsigned);
}

/* `type` is "long" or "double", and the term gets it unless it is NULL. */
static const char *spell_term(Speller *speller, const Term *term, const char *type)
{
    Arena *arena = speller->arena;
    unsigned long long size =
        term->coefficient < 0 ? -(unsigned long long)term->coefficient : (unsigned long long)term->coefficient;
    Strings factors = {0};
    if (size != 1 || !term->degree)
        PUSH(arena, factors, arena_format(arena, "%llu%s", size, !type ? "" : *type == 'l' ? "L" : ".0"));
    for (int i = term->degree - 1; i >= 0; i--) {
        const char *text = spell_symbol(speller, term->factors[i]);
        bool has_type = !type || factors.count || (*type == 'l' && strncmp(text, "(long)", strlen("(long)")) == 0);
        PUSH(arena, factors, has_type ? text : arena_format(arena, "(%s)%s", type, text));
    }
    return strings_join(arena, &factors, " * ");
}

/* Each product has the type, and so has the sum from its second term on. */
static const char *spell_poly(Speller *speller, const Poly *poly, const char *type)
{
    const char *text = poly->count ? "" : "0";
    bool is_offset = lone_symbol(poly) && poly->count == 2 && poly->terms[0].coefficient == 1;
    for (int i = 0; i < poly->count; i++) {
        const Term *term = &poly->terms[i];
        bool is_product = term->degree > 1 || (term->degree && llabs(term->coefficient) != 1);
        bool is_alone = poly->count == 1 && (term->coefficient > 0 || !term->degree);
        bool needs_type = is_product || (is_offset ? i == 1 : i == 0 && !is_alone);
        text =
            arena_format(speller->arena, "%s%s%s", text, term->coefficient < 0 ? (i ? " - " : "-") : (i ? " + " : ""),
                         spell_term(speller, term, needs_type ? type : NULL));
    }
    return text;
}

static const char *spell_as(Speller *speller, const Formula *formula, const char *type);

/* An `unsigned` that stands alone would make its partner unsigned too. */
static const char *spell_operand(Speller *speller, const Formula *formula, const char *type)
{
    const Symbol *symbol = formula->poly && formula->poly->count == 1 ? lone_symbol(formula->poly) : NULL;
    const char *text = spell_as(speller, formula, type);
    bool is_unsigned = symbol && symbol->is_unsigned && symbol->value && integer_width(symbol->value) == 32;
    return is_unsigned && *text != '-' ? arena_format(speller->arena, "(long)%s", text) : text;
}

static const char *spell_as(Speller *speller, const Formula *formula, const char *type)
{
    Arena *arena = speller->arena;
    if (formula->poly)
        return spell_poly(speller, formula->poly, type);
    if (formula->rehearsal)
        return cannot_spell(speller, "a trial run of the subscripts, which no condition can make" ASSERT_INSTEAD);
    if (formula->scan)
        return cannot_spell(
            speller, arena_format(arena, "a pass over the indices in `%s`, which no condition can make" ASSERT_INSTEAD,
                                  spell_pointer(speller, formula->scan->base->value).text));
    if (formula->kind == FORMULA_QUOTIENT)
        return spell_quotient(speller, formula->left, formula->right);
    const char *own = formula->kind == FORMULA_SHIFT ? "long" : type;
    const char *left = formula->kind == FORMULA_SHIFT ? spell_formula(speller, formula->left, true)
                                                      : spell_operand(speller, formula->left, own);
    const char *right = spell_operand(speller, formula->right, own);
    if (formula->kind == FORMULA_MIN || formula->kind == FORMULA_MAX)
        return arena_format(arena, "HEDDLE_%s(%s, %s)", formula->kind == FORMULA_MIN ? "MIN" : "MAX", left, right);
    int64_t constant;
    if (formula->kind != FORMULA_SHIFT && !formula->left->poly && formula_is_constant(formula->right, &constant) &&
        constant != INT64_MIN) {
        const char *size = spell_term(speller, &(Term){constant}, own);
        if (formula->kind == FORMULA_SUM)
            return arena_format(arena, "(%s %c %s)", left, constant < 0 ? '-' : '+', size);
        return arena_format(arena, "(%s%s * %s)", constant < 0 ? "-" : "", size, left);
    }
    return arena_format(arena, "((%s)(%s) %s (%s))", own, left,
                        formula->kind == FORMULA_SUM       ? "+"
                        : formula->kind == FORMULA_PRODUCT ? "*"
                                                           : ">>",
                        right);
}

static void add_condition(Speller *speller, const char *text)
{
    strings_add_once(speller->arena, &speller->conditions, text);
}

static const char *stays_long(Speller *speller, const Formula *formula)
{
    return arena_format(speller->arena, "HEDDLE_FITS(%s)", spell_as(speller, formula, "double"));
}

const char *spell_formula(Speller *speller, const Formula *formula, bool is_integer)
{
    if (!formula)
        return cannot_spell(speller, "a formula that is too large");
    if (is_integer && !fits_in_long(speller, formula))
        add_condition(speller, stays_long(speller, formula));
    return spell_as(speller, formula, is_integer || fits_in_long(speller, formula) ? "long" : "double");
}

/* `poly >= 0`, with each term on the side where it is positive. */
static const char *spell_inequality(Speller *speller, const Poly *poly)
{
    Arena *arena = speller->arena;
    int64_t constant = poly_constant_term(poly);
    const Poly *sides[2] = {poly_constant(arena, 0), poly_constant(arena, 0)};
    EACH_TERM (term, poly)
        if (term->degree)
            sides[term->coefficient < 0] = poly_add(arena, sides[term->coefficient < 0], poly_term(arena, *term));
    const Formula *left = formula_poly(arena, sides[0]);
    const Formula *right = formula_poly(arena, poly_scale(arena, poly_offset(arena, sides[1], constant), -1));
    const char *sign = ">=";
    if (!sides[0]->count) {
        left = formula_poly(arena, poly_scale(arena, sides[1], -1));
        right = formula_constant(arena, constant);
        sign = "<=";
    } else if (sides[1]->count && constant == -1) {
        right = formula_poly(arena, poly_scale(arena, sides[1], -1));
        sign = ">";
    }
    if (!left || !right)
        return cannot_spell(speller, "a formula that is too large");
    bool is_limit = formula_is_constant(right, &constant) && constant >= 0;
    const char *type = fits_in_long(speller, left) ? "long" : "double";
    const char *text = is_limit ? spell_as(speller, left, type) : spell_operand(speller, left, type);
    return arena_format(arena, "%s %s %s", text, sign,
                        spell_operand(speller, right, fits_in_long(speller, right) ? "long" : "double"));
}

/* NULL if the test is known to hold. */
static const char *spell_alternatives(Speller *speller, const Formula *test)
{
    Arena *arena = speller->arena;
    int64_t constant;
    if (test->poly)
        return is_known(speller, test->poly) ? NULL : spell_inequality(speller, test->poly);
    if (test->kind != FORMULA_MIN && test->kind != FORMULA_MAX)
        return arena_format(arena, "%s >= 0", spell_formula(speller, test, false));
    /* This asks only that the other operand can be computed without overflow. */
    if (test->kind == FORMULA_MAX && formula_is_constant(test->right, &constant) && constant >= 0)
        return fits_in_long(speller, test->left) && !test->has_scan ? NULL : stays_long(speller, test->left);
    const char *left = spell_alternatives(speller, test->left), *right = spell_alternatives(speller, test->right);
    if (!left || !right)
        return test->kind == FORMULA_MAX ? NULL : left ? left : right;
    return arena_format(arena, "(%s %s %s)", left, test->kind == FORMULA_MAX ? "||" : "&&", right);
}

/* Adds a fact's condition, in place of one that differs only by a weaker constant. */
static void add_fact(Speller *speller, const Poly *fact, const char *text)
{
    Arena *arena = speller->arena;
    const char *weaker = "";
    int64_t difference;
    EACH (known, speller->known)
        if (known.text && poly_differ_by_constant(known.poly, fact, &difference) && difference > 0)
            weaker = known.text;
    /* Trials share the list's items. */
    Strings conditions = {0};
    EACH (condition, speller->conditions)
        strings_add_once(arena, &conditions,
                         text && lone_symbol(fact) && strcmp(condition, weaker) == 0 ? text : condition);
    strings_add_once(arena, &conditions, text);
    speller->conditions = conditions;
    PUSH(arena, speller->known, (Fact){fact, text});
}

static void spell_parts(Speller *speller, const Formula *test)
{
    if (test && (test->kind == FORMULA_SUM || test->kind == FORMULA_PRODUCT))
        test = simplified(speller, test);
    if (!test || speller->failure) {
        cannot_spell(speller, "a formula that is too large");
    } else if (test->kind == FORMULA_MIN) {
        spell_parts(speller, test->left);
        spell_parts(speller, test->right);
    } else if (!test->poly) {
        add_condition(speller, spell_alternatives(speller, test));
    } else if (is_impossible(speller, test->poly)) {
        cannot_spell(speller, "a condition that never holds");
    } else {
        add_fact(speller, test->poly, spell_alternatives(speller, test));
    }
}

void spell_test(Speller *speller, const Formula *test)
{
    spell_parts(speller, plain_test(speller->arena, test));
}

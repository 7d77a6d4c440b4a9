/* No condition is written for a guard. But most only test what Fortran demands of a program anyway: that subscripts
 * stay within their bounds, and that a variable which changes has no second name. The text tells those from the rest.
 */
#include "rewrite/annotation/fortran/internal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_OFFSET = 1 << 20 };

bool read_offset(const char *subscript, const char *counter, int *offset)
{
    const char *rest = after_prefix(subscript, counter);
    if (!rest || (*rest && *rest != '+' && *rest != '-'))
        return false;
    char *end;
    long value = strtol(rest, &end, 10);
    *offset = (int)value;
    return !*end && labs(value) < LARGEST_OFFSET;
}

static bool is_number(const char *text)
{
    return !text[strspn(text, "0123456789+-*/() \t")];
}

/* Whether the name is a macro that may stand for more than a number. */
static bool may_hide_names(const DoChoice *choice, const FortranReference *reference)
{
    const FortranSource *source = choice->file->source;
    for (int i = 0; !reference->symbol && i < source->lines.count; i++) {
        const char *name = macro_defined_by(source, i);
        if (name && strcasecmp(leading_name(choice->arena, name), reference->name) == 0 &&
            !is_number(name + name_length(name)))
            return true;
    }
    return false;
}

static bool may_have_second_name(const DoChoice *choice, const FortranReference *reference)
{
    const FortranSymbol *symbol = reference->symbol;
    bool may = symbol &&
               (is_fortran_pointer(symbol) || symbol->is_equivalenced ||
                (has_fortran_attribute(symbol, "TARGET") && (symbol->is_dummy || is_true_at(choice->plan, "calls"))));
    EACH (component, reference->components)
        may |= has_pointer_component(choice->file->global, component);
    return may;
}

static bool takes_only_scalars(const FortranSymbol *procedure)
{
    EACH (scope, procedure->scope->children) {
        if (strcmp(scope->name, procedure->name) != 0)
            continue;
        EACH (symbol, scope->symbols)
            if (symbol->is_dummy && (symbol->rank || after_any_prefix(symbol->type, "TYPE CLASS")))
                return false;
        return true;
    }
    return false;
}

/* A procedure may take an element, but no section, as the start of an array. */
static bool may_reach_beyond(const FortranReference *reference)
{
    EACH (subscript, reference->subscripts)
        if (strchr(subscript, ':'))
            return false;
    return reference->callee && !takes_only_scalars(reference->callee);
}

/* Whether all uses of the array have the same subscript in some dimension, and that tells the loop's iterations apart.
 */
static bool is_sliced_by(const DoChoice *choice, const FortranSymbol *array, const FortranLoop *loop)
{
    for (int dimension = 0; dimension < array->rank; dimension++) {
        const char *common = NULL;
        bool is_sliced = true;
        EACH (reference, choice->references) {
            if (reference.symbol != array || reference.is_inquired)
                continue;
            const char *own = dimension < reference.subscripts.count ? reference.subscripts.items[dimension] : "";
            common = common ? common : own;
            is_sliced &=
                strcmp(own, common) == 0 && read_offset(own, loop->counter, &(int){0}) && !may_reach_beyond(&reference);
        }
        if (is_sliced)
            return true;
    }
    return false;
}

/* The loop of the nest around `statement` that has the name as its counter, or NULL. */
static const FortranLoop *loop_counted_by(const DoChoice *choice, const FortranStatement *statement, const char *name)
{
    for (const FortranLoop *loop = statement->loop; loop != choice->loop->parent; loop = loop->parent)
        if (loop->counter && strcmp(loop->counter, name) == 0)
            return loop;
    return NULL;
}

/* The forms in which a subscript cannot run through rows of its own making, as `i + n * j` does. */
enum { HAS_NO_FACTOR = 1, HAS_ONE_COUNTER = 2 };

static unsigned form_of(const DoChoice *choice, const FortranStatement *statement, const char *expression);

/* Whether the counter goes in steps of one, or with `in_any_steps` of a number, between ends without factors. */
static bool runs_evenly(const DoChoice *choice, const FortranLoop *loop, bool in_any_steps)
{
    const char *step = loop->step ? loop->step + (*loop->step == '-') : "1";
    const FortranStatement *outside = loop == choice->loop ? NULL : loop->parent->head;
    return (in_any_steps ? is_number(step) : strcmp(step, "1") == 0) &&
           (!outside || form_of(choice, outside, loop->start) & form_of(choice, outside, loop->bound) & HAS_NO_FACTOR);
}

static unsigned form_of(const DoChoice *choice, const FortranStatement *statement, const char *expression)
{
    FortranReferences names = references_in_expression(choice->arena, choice->scope, expression);
    unsigned form = HAS_NO_FACTOR | (names.count <= 1 ? HAS_ONE_COUNTER : 0);
    EACH (name, names) {
        const FortranLoop *loop = loop_counted_by(choice, statement, name.name);
        if (!loop && (has_varying_value(choice, &name) || is_procedure(name.symbol)))
            return 0;
        if (!loop || !runs_evenly(choice, loop, true))
            form &= ~(unsigned)HAS_ONE_COUNTER;
        if (loop && (strchr(expression, '*') || !runs_evenly(choice, loop, false)))
            form &= ~(unsigned)HAS_NO_FACTOR;
    }
    return form;
}

/* Whether the only rows that the analysis can have found in the array are those that it is declared with. */
static bool has_only_declared_rows(const DoChoice *choice, const FortranSymbol *array)
{
    bool is_plain = true;
    for (int dimension = 0; dimension < array->rank; dimension++) {
        unsigned form = HAS_NO_FACTOR | HAS_ONE_COUNTER;
        EACH (reference, choice->references)
            if (reference.symbol == array && dimension < reference.subscripts.count)
                form &= form_of(choice, reference.statement, reference.subscripts.items[dimension]);
        is_plain &= form != 0;
    }
    EACH (reference, choice->references) {
        if (reference.symbol != array)
            continue;
        is_plain &= !reference.callee || (!array->rank && !after_any_prefix(array->type, "TYPE CLASS")) ||
                    takes_only_scalars(reference.callee);
        EACH (subscript, reference.component_subscripts)
            is_plain &= (form_of(choice, reference.statement, subscript) & HAS_NO_FACTOR) != 0;
    }
    return is_plain;
}

/* Whether the guards on subscripts hold in a program that keeps to its bounds, or the loop does not need them. */
static bool is_independent_anyway(const DoChoice *choice, const FortranLoop *loop)
{
    bool has_only_bounds = !*text_at(choice->plan, "guard_of_independence");
    bool is_independent = !choice->writes_unnamed;
    EACH (copy, choice->copies)
        is_independent &= has_only_declared_rows(choice, copy.symbol);
    EACH (array, choice->written)
        is_independent &=
            is_sliced_by(choice, array, loop) || (has_only_bounds && has_only_declared_rows(choice, array));
    return is_independent;
}

const char *check_guards(DoChoice *choice)
{
    const char *overlap = text_at(choice->plan, "guard_of_overlap"), *failed = NULL;
    const char *subscripts = text_at(choice->plan, "guard_of_independence");
    subscripts = *subscripts ? subscripts : text_at(choice->plan, "guard_of_bounds");
    EACH (reference, choice->references) {
        bool is_opaque = (*overlap || *subscripts) && may_hide_names(choice, &reference);
        if (*overlap && (is_opaque || may_have_second_name(choice, &reference)))
            failed = overlap;
        else if (is_opaque)
            failed = subscripts;
    }
    int depth = 0;
    while (depth < choice->band.count && (!*subscripts || is_independent_anyway(choice, choice->band.items[depth])))
        depth++;
    choice->band.count = depth;
    failed = failed || depth ? failed : subscripts;
    return failed ? arena_format(choice->arena, "it is parallel only if %s, and Heddle writes no such test in Fortran",
                                 failed)
                  : NULL;
}

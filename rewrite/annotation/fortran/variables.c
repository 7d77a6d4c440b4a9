/* Finds the variables that the names of a plan mean, and checks that the plan accounts for all that the text assigns.
 */
#include "rewrite/annotation/fortran/internal.h"

#include <string.h>

const DoCopy *do_copy_of(const DoChoice *choice, const FortranSymbol *symbol)
{
    for (int i = 0; i < choice->copies.count; i++)
        if (choice->copies.items[i].symbol == symbol)
            return &choice->copies.items[i];
    return NULL;
}

bool is_among_symbols(const FortranSymbols *symbols, const FortranSymbol *symbol)
{
    EACH (other, *symbols)
        if (other == symbol)
            return true;
    return false;
}

/* Whether it is a variable that a `block` inside the loop declares. */
static bool is_declared_inside(const DoChoice *choice, const FortranSymbol *symbol)
{
    const FortranScope *scope = choice->scope;
    while (scope && scope != symbol->scope)
        scope = scope->parent;
    return !scope && symbol->is_variable && symbol->scope->is_block && !has_fortran_attribute(symbol, "SAVE");
}

static const FortranSymbol *counter_of(const DoChoice *choice)
{
    return find_fortran_symbol(choice->scope, choice->loop->counter);
}

bool varies_in(const DoChoice *choice, const FortranSymbol *symbol)
{
    return symbol == counter_of(choice) || do_copy_of(choice, symbol) || is_among_symbols(&choice->written, symbol) ||
           is_declared_inside(choice, symbol);
}

static bool are_other_components(const FortranReference *a, const FortranReference *b)
{
    for (int i = 0; i < a->components.count && i < b->components.count; i++)
        if (strcmp(a->components.items[i], b->components.items[i]) != 0)
            return true;
    return false;
}

bool has_varying_value(const DoChoice *choice, const FortranReference *reference)
{
    const FortranSymbol *symbol = reference->symbol;
    if (!is_among_symbols(&choice->written, symbol))
        return symbol && varies_in(choice, symbol);
    bool may_change = choice->writes_unnamed || !reference->components.count;
    EACH (other, choice->references)
        may_change |=
            other.symbol == symbol && (other.is_assigned || other.callee) && !are_other_components(reference, &other);
    return may_change && !reference->is_inquired;
}

/* The loop's first use of the variable that a name of the plan is, or is a part of; one from outside the loop if there
 * is any. What has no name is described in words. */
static const FortranReference *reference_named(const DoChoice *choice, json_object *planned)
{
    const char *text = text_at(planned, "name"), *name = strchr(text, ' ') ? "" : leading_name(choice->arena, text);
    const FortranReference *inner = NULL;
    for (int i = 0; i < choice->references.count; i++) {
        const FortranReference *reference = &choice->references.items[i];
        if (!reference->symbol || !reference->symbol->is_variable || strcmp(reference->symbol->name, name) != 0)
            continue;
        if (!is_declared_inside(choice, reference->symbol))
            return reference;
        inner = reference;
    }
    return inner;
}

static bool has_namesake(const DoChoice *choice, const FortranSymbol *symbol)
{
    EACH (reference, choice->references)
        if (reference.symbol && reference.symbol != symbol && strcmp(reference.symbol->name, symbol->name) == 0)
            return true;
    return false;
}

static bool lies_in(const FortranStatement *statement, const FortranStatement *enclosure)
{
    while (statement && statement->enclosure != enclosure)
        statement = statement->kind == FORTRAN_BRANCH ? construct_of(statement) : statement->enclosure;
    return statement && statement->kind != FORTRAN_BRANCH;
}

/* Whether the loop's first use of the variable sets it, in a block that holds all its others. */
static bool is_set_first(const DoChoice *choice, const FortranReference *first)
{
    bool is_set = first->is_assigned && !first->subscripts.count && !first->components.count &&
                  first->statement->kind != FORTRAN_ACTION && !follows_jump(choice, first->statement, true);
    EACH (other, choice->references)
        if (other.symbol == first->symbol && !(other.statement == first->statement && other.is_assigned))
            is_set &= other.statement != first->statement && lies_in(other.statement, first->statement->enclosure);
    return is_set;
}

static const char *read_last_value(const DoChoice *choice, const FortranReference *first, const char *last,
                                   DoCopy *copy)
{
    Arena *arena = choice->arena;
    if (!*last || only_counts_loops(choice, copy->symbol))
        return NULL;
    bool is_settled = strcmp(last, "if-unset") == 0;
    if (is_settled && !is_set_first(choice, first))
        return arena_format(
            arena, "`%s` is not set before the loop, and may keep a value from one iteration for the next", copy->name);
    copy->keeps_last = !is_settled || is_used_outside_loop(choice, copy->symbol);
    bool is_conditional =
        is_settled ? first->statement->enclosure != choice->loop->head || follows_jump(choice, first->statement, false)
                   : strcmp(last, "always") != 0;
    return copy->keeps_last && is_conditional
               ? arena_format(arena, "`%s` keeps the value of the last iteration that sets it, which no clause does",
                              copy->name)
               : NULL;
}

/* The pieces of a complex number or of a small array come one by one. */
static const char *merge_copy(DoChoice *choice, DoCopy copy)
{
    DoCopy *known = (DoCopy *)do_copy_of(choice, copy.symbol);
    if (!known) {
        PUSH(choice->arena, choice->copies, copy);
        return NULL;
    }
    known->keeps_last |= copy.keeps_last;
    known->copies_in |= copy.copies_in;
    return strcmp(known->reduction, copy.reduction) == 0
               ? NULL
               : arena_format(choice->arena, "`%s` is reduced only in part, and a clause names only whole variables",
                              copy.name);
}

static bool counts_inner_loop(const DoChoice *choice, const FortranSymbol *symbol)
{
    EACH (reference, choice->references)
        if (reference.symbol == symbol && reference.is_assigned && reference.statement->kind == FORTRAN_DO)
            return true;
    return false;
}

static const char *check_copied(const DoChoice *choice, const DoCopy *copy)
{
    const FortranSymbol *symbol = copy->symbol;
    const char *fault = NULL;
    if (is_fortran_pointer(symbol))
        fault = "lies behind a pointer, and a clause would not copy what that points to";
    else if (has_fortran_attribute(symbol, "TARGET") || symbol->is_equivalenced)
        fault = "may have another name, which would miss a thread's copy";
    else if (has_fortran_attribute(symbol, "InNamelist"))
        fault = "is in a namelist, and so can have no copies";
    else if (has_fortran_attribute(symbol, "OPTIONAL") ||
             (symbol->rank && symbol->shape[strlen(symbol->shape) - 1] == '*'))
        fault = "needs a copy for each thread, and may be absent or has no known size";
    else if (*copy->reduction && !after_any_prefix(symbol->type, "INTEGER REAL COMPLEX LOGICAL"))
        fault = "is reduced in a component, and a clause names only whole variables";
    else if (*copy->reduction && after_prefix(symbol->type, "COMPLEX") && strcmp(copy->reduction, "sum") != 0)
        fault = "is reduced as another type than its own, which no clause can say";
    else if (has_namesake(choice, symbol))
        fault = "stands for two variables in it";
    return fault ? arena_format(choice->arena, "`%s` %s", copy->name, fault) : check_other_names(choice, copy);
}

/* Each thread's stack must hold its copies, and a few elements are not worth a copy of a whole array. */
static const char *check_extent(const DoChoice *choice, const DoCopy *copy, json_object *planned)
{
    enum { MOST_BYTES = 1 << 20, MOST_BYTES_FOR_ELEMENTS = 1 << 10 };
    const FortranSymbol *symbol = copy->symbol;
    const char *fault = NULL;
    if (is_true_at(planned, "in_register"))
        return NULL;
    if (after_any_prefix(symbol->type, "TYPE CLASS"))
        fault = "needs copies of a component, and a clause names only whole variables";
    else if (symbol->rank && !is_true_at(planned, "array") &&
             (!symbol->has_constant_shape || symbol->size > MOST_BYTES_FOR_ELEMENTS))
        fault = "needs copies of an element, and a clause names only whole arrays; use a scalar";
    else if (symbol->size > MOST_BYTES ||
             (*copy->reduction && !symbol->has_constant_shape && !is_allocatable_or_pointer(symbol)))
        fault = "may be too large for the stack of each thread, where a clause would put its copies";
    return fault ? arena_format(choice->arena, "`%s` %s", copy->name, fault) : NULL;
}

static const char *add_copy(DoChoice *choice, json_object *planned)
{
    Arena *arena = choice->arena;
    const FortranReference *first = reference_named(choice, planned);
    if (!first || is_true_at(planned, "named_by_callees"))
        return arena_format(arena, "it changes `%s` in a procedure or under another name, which no clause reaches",
                            text_at(planned, "name"));
    if (is_declared_inside(choice, first->symbol))
        return NULL;
    DoCopy copy = {first->symbol,
                   first->name,
                   text_at(planned, "reduction"),
                   text_at(planned, "extreme"),
                   .copies_in = is_true_at(planned, "copies_in"),
                   .counts = counts_inner_loop(choice, first->symbol)};
    const char *reason = read_last_value(choice, first, text_at(planned, "last"), &copy);
    if (reason || (reason = check_copied(choice, &copy)) || (reason = check_extent(choice, &copy, planned)))
        return reason;
    if (copy.symbol == counter_of(choice)) {
        choice->leaves_counter |= copy.keeps_last;
        return NULL;
    }
    return is_true_at(planned, "induction")
               ? arena_format(arena, "`%s` steps along with the counter; compute it from that instead", copy.name)
               : merge_copy(choice, copy);
}

static void add_written(DoChoice *choice)
{
    JsonList written = list_at(choice->arena, choice->plan, "written");
    EACH (object, written) {
        const FortranReference *first = reference_named(choice, object);
        choice->writes_unnamed |= !first || is_true_at(object, "named_by_callees");
        if (first && !is_among_symbols(&choice->written, first->symbol) && !is_declared_inside(choice, first->symbol))
            PUSH(choice->arena, choice->written, first->symbol);
    }
}

static bool may_share_storage(const FortranSymbol *symbol)
{
    return is_fortran_pointer(symbol) || has_fortran_attribute(symbol, "TARGET") || symbol->is_equivalenced;
}

/* The analysis takes a loop's head as read before it, so it has no guard against this. */
static bool may_change_under_other_name(const DoChoice *choice, const FortranReference *reference)
{
    const FortranSymbol *symbol = reference->symbol;
    bool is_shared = may_share_storage(symbol), may = false;
    EACH (component, reference->components)
        is_shared |= has_pointer_component(choice->file->global, component);
    EACH (other, choice->written)
        may |=
            is_shared && other != symbol && (may_share_storage(other) || after_any_prefix(other->type, "TYPE CLASS"));
    may |= choice->writes_unnamed && (is_shared || has_fortran_attribute(symbol, "InCommonBlock"));
    return may && !reference->is_inquired;
}

static const char *check_reference(const DoChoice *choice, const FortranReference *reference)
{
    Arena *arena = choice->arena;
    const FortranSymbol *symbol = reference->symbol;
    const char *name = reference->name;
    if (reference->is_associated)
        return arena_format(arena, "`%s` is another name for a variable, which a clause cannot follow", name);
    if (reference->is_assigned && (!symbol || !varies_in(choice, symbol)))
        return arena_format(arena, "it assigns `%s` in a way that no clause describes", name);
    if (do_copy_of(choice, symbol) && is_among_symbols(&choice->written, symbol))
        return arena_format(arena, "`%s` is scratch only in part, and a private clause takes only whole variables",
                            name);
    if (reference->statement != choice->loop->head || reference->is_assigned || !symbol)
        return NULL;
    if (is_procedure(symbol) && !has_fortran_attribute(symbol, "PURE"))
        return arena_format(arena, "its head calls `%s`, as each thread would do anew", name);
    return has_varying_value(choice, reference) || may_change_under_other_name(choice, reference)
               ? arena_format(arena, "its head uses `%s`, which it may change, and each thread reads that anew", name)
               : NULL;
}

const char *match_do_variables(DoChoice *choice)
{
    JsonList variables = list_at(choice->arena, choice->plan, "variables");
    const char *reason = NULL;
    add_written(choice);
    choice->leaves_counter =
        is_true_at(choice->plan, "leaves_counter") && !only_counts_loops(choice, counter_of(choice));
    EACH (reference, choice->references)
        reason = reason || !reference.is_associated ? reason : check_reference(choice, &reference);
    EACH (planned, variables)
        reason = reason ? reason : add_copy(choice, planned);
    EACH (reference, choice->references)
        reason = reason ? reason : check_reference(choice, &reference);
    return reason ? reason : check_copied(choice, &(DoCopy){counter_of(choice), choice->loop->counter, "", ""});
}

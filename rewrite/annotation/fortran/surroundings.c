/* What the program does outside a loop that bears on its clauses. */
#include "rewrite/annotation/fortran/internal.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static FortranReferences references_of_unit(const DoChoice *choice, const FortranUnit *unit)
{
    DoFile *file = choice->file;
    FortranReferences *known = map_get(&file->references, unit);
    if (!known) {
        known = NEW(choice->arena, FortranReferences);
        *known = references_from(choice->arena, file->source, file->global, unit->first, unit->end);
        map_put(choice->arena, &file->references, unit, known);
    }
    return *known;
}

static bool mentions(const DoChoice *choice, const FortranScope *scope, const char *text, const FortranSymbol *symbol)
{
    FortranReferences names = references_in_expression(choice->arena, scope, text);
    EACH (name, names)
        if (name.symbol == symbol)
            return true;
    return false;
}

static bool is_named_by_macro(const DoChoice *choice, const FortranSymbol *symbol)
{
    const FortranSource *source = choice->file->source;
    for (int i = 0; i < source->lines.count; i++) {
        const char *definition = macro_defined_by(source, i);
        if (!definition)
            continue;
        const char *rest = in_lower_case(choice->arena, definition + name_length(definition));
        const char *body = after_brackets(rest);
        if (mentions(choice, symbol->scope, body, symbol) &&
            !mentions(choice, symbol->scope, arena_format(choice->arena, "%.*s", (int)(body - rest), rest), symbol))
            return true;
    }
    return false;
}

/* As in the bounds of an array that a `block` or a contained procedure has. */
static bool is_named_by_declaration(const DoChoice *choice, const FortranUnit *owner, const FortranSymbol *symbol)
{
    const FortranSource *source = choice->file->source;
    for (int i = owner->first->index; i < owner->end->index; i++) {
        const FortranStatement *statement = source->statements.items[i];
        const FortranScope *scope =
            statement->kind > FORTRAN_BRANCH ? scope_of_statement(source, choice->file->global, statement) : NULL;
        if (scope && scope != symbol->scope && mentions(choice, scope, statement->text, symbol))
            return true;
    }
    return false;
}

/* The unit whose references are all uses of the variable, or NULL if there may be others. */
static const FortranUnit *sole_owner(const DoChoice *choice, const FortranSymbol *symbol)
{
    const FortranScope *scope = symbol->scope;
    while (scope->is_construct)
        scope = scope->parent;
    const FortranUnit *unit = choice->loop->head->unit;
    while (unit && scope_of_unit(choice->file->global, unit) != scope)
        unit = unit->host;
    bool is_seen = scope->is_module || symbol->is_dummy || symbol->is_result ||
                   has_fortran_attribute(symbol, "InCommonBlock") || has_fortran_attribute(symbol, "InNamelist");
    return !unit || is_seen || is_named_by_declaration(choice, unit, symbol) || is_named_by_macro(choice, symbol)
               ? NULL
               : unit;
}

/* Whether the statement reads the variable only in the items of implied DO loops that it counts, as in `(a(i), i = 1,
 * n)`. After a name, such brackets hold arguments. */
static bool counts_implied_loop(const DoChoice *choice, const FortranReference *reference)
{
    Arena *arena = choice->arena;
    char *rest = arena_format(arena, "%s", reference->statement->text);
    const char *control = arena_format(arena, "%s=", reference->name);
    for (char *at = rest; (at = strchr(at + 1, '('));) {
        Strings parts = isalnum((unsigned char)at[-1]) || at[-1] == '_' ? (Strings){0} : split_at_commas(arena, at + 1);
        size_t length = 0;
        EACH (part, parts) {
            if (after_prefix(part, control) && part[strlen(control)] != '=')
                memset(at + 1, ',', length);
            length += strlen(part) + 1;
        }
    }
    return strcmp(rest, reference->statement->text) != 0 &&
           !mentions(choice, reference->symbol->scope, rest, reference->symbol);
}

static bool is_counted(const DoChoice *choice, const FortranReference *reference)
{
    const FortranStatement *statement = reference->statement;
    if (reference->is_assigned || counts_implied_loop(choice, reference))
        return true;
    for (const FortranLoop *loop = statement->loop; loop; loop = loop->parent)
        if (loop->head != statement && loop->counter && strcmp(loop->counter, reference->name) == 0)
            return true;
    return false;
}

bool only_counts_loops(const DoChoice *choice, const FortranSymbol *symbol)
{
    const FortranUnit *owner = sole_owner(choice, symbol);
    FortranReferences all = owner ? references_of_unit(choice, owner) : (FortranReferences){0};
    EACH (reference, all)
        if (reference.symbol == symbol && !is_counted(choice, &reference))
            return false;
    return owner != NULL;
}

bool is_used_outside_loop(const DoChoice *choice, const FortranSymbol *symbol)
{
    const FortranUnit *owner = sole_owner(choice, symbol);
    FortranReferences all = owner ? references_of_unit(choice, owner) : (FortranReferences){0};
    EACH (reference, all)
        if (reference.symbol == symbol && !reference.is_assigned &&
            (reference.statement->index < choice->loop->head->index ||
             reference.statement->index > choice->loop->end->index))
            return true;
    return !owner;
}

/* Marks the procedures inside `host` that the references may lead to. A dummy procedure may be any of them. */
static void mark_called(const DoChoice *choice, const FortranUnit *host, FortranReferences references, Map *called)
{
    EACH (reference, references)
        for (int i = 0; is_procedure(reference.symbol) && i < choice->file->source->units.count; i++) {
            const FortranUnit *unit = choice->file->source->units.items[i];
            bool may_be_meant = strcmp(unit->name, reference.name) == 0 || reference.symbol->is_dummy ||
                                is_fortran_pointer(reference.symbol);
            if (unit->host == host && may_be_meant && map_mark(choice->arena, called, unit))
                mark_called(choice, host, references_of_unit(choice, unit), called);
        }
}

/* The name of the statement function that a statement defines, unless `name` is one of its arguments; or NULL. */
static const char *function_around_name(const DoChoice *choice, const FortranStatement *statement, const char *name)
{
    const char *function = leading_name(choice->arena, statement->text);
    const FortranScope *scope = scope_of_unit(choice->file->global, statement->unit);
    const FortranSymbol *symbol = statement->kind == FORTRAN_ASSIGNMENT ? find_fortran_symbol(scope, function) : NULL;
    if (!symbol || !has_fortran_attribute(symbol, "StmtFunction"))
        return NULL;
    Strings arguments = split_at_commas(choice->arena, statement->text + strlen(function) + 1);
    return strings_contain(&arguments, name) ? NULL : function;
}

const char *check_other_names(const DoChoice *choice, const DoCopy *copy)
{
    const FortranUnit *own = choice->loop->head->unit, *outermost = own;
    if (own->host && own->host->kind != FORTRAN_MODULE && own->host->kind != FORTRAN_SUBMODULE)
        outermost = own->host;
    Map called = {0};
    mark_called(choice, outermost, choice->references, &called);
    FortranReferences all = references_of_unit(choice, outermost);
    EACH (reference, all) {
        if (reference.symbol != copy->symbol)
            continue;
        const FortranUnit *unit = reference.statement->unit;
        const char *user =
            map_get(&called, unit) ? unit->name : function_around_name(choice, reference.statement, reference.name);
        if (user)
            return arena_format(choice->arena, "`%s` uses `%s` too, and would miss a thread's copy", user, copy->name);
    }
    return NULL;
}

static const char *check_threadprivate_names(const DoChoice *choice, const FortranComment *comment)
{
    if (comment->sentinel != SENTINEL_OPENMP || !comment->tokens.count ||
        strcasecmp(comment->tokens.items[0].text, "threadprivate") != 0)
        return NULL;
    bool uses = is_true_at(choice->plan, "unnamed_memory");
    EACH (token, comment->tokens)
        EACH (reference, choice->references)
            uses |= reference.symbol && (*token.text == '/' ? has_fortran_attribute(reference.symbol, "InCommonBlock")
                                                            : strcasecmp(token.text, reference.symbol->name) == 0);
    return uses ? "it may use a `threadprivate` variable, of which each thread would see another" : NULL;
}

/* OpenMP's `min` and `max` start each copy at the largest finite number. */
static const char *check_extremes(const DoChoice *choice, const FortranStatement *statement)
{
    if (statement->kind != FORTRAN_SPECIFICATION || !after_prefix(statement->text, "use") ||
        !strstr(statement->text, "ieee_"))
        return NULL;
    JsonList variables = list_at(choice->arena, choice->plan, "variables");
    EACH (variable, variables)
        if (is_true_at(variable, "may_start_unbounded"))
            return arena_format(choice->arena, "`%s` may start as an infinity or a NaN, which OpenMP's `%s` would lose",
                                text_at(variable, "name"), text_at(variable, "reduction"));
    return NULL;
}

const char *check_program(const DoChoice *choice, DoFiles files)
{
    const char *reason = NULL;
    for (int i = 0; i < files.count && choice->annotator->request->model == MODEL_OPENMP; i++) {
        EACH (comment, files.items[i]->source->comments)
            reason = reason ? reason : check_threadprivate_names(choice, comment);
        EACH (statement, files.items[i]->source->statements)
            reason = reason ? reason : check_extremes(choice, statement);
    }
    return reason;
}

/* Checks the variables that the directives name. */
#include "fortran/dvmh/internal.h"

#include <string.h>

typedef struct {
    FortranDvmh *dvmh;
    const PlacedDirective *placed;
    const Directive *directive;
} Check;

const FortranSymbol *symbol_of(const PlacedDirective *placed, const Mention *mention)
{
    const char *name = mention->name->text;
    bool is_declaration = placed->directive->kind <= DIRECTIVE_INHERIT;
    return !is_declaration && is_named_in_construct(placed->scope, name) ? NULL
                                                                         : find_fortran_symbol(placed->scope, name);
}

static void complain(const Check *check, const Word *name, const char *complaint)
{
    error_at(check->dvmh, check->placed, name, "'%s' %s", as_written(check->dvmh, check->placed, (Expression){name, 1}),
             complaint);
}

static bool has_implicit_types(const FortranSource *source, const FortranUnit *unit)
{
    for (; unit; unit = unit->host)
        for (int i = unit->first->index; i < unit->end->index; i++)
            if (source->statements.items[i]->unit == unit &&
                after_prefix(source->statements.items[i]->text, "implicitnone"))
                return false;
    return true;
}

static bool is_known(const Check *check, const Word *name)
{
    return find_fortran_symbol(check->placed->scope, name->text) ||
           is_named_in_construct(check->placed->scope, name->text);
}

static void check_rank(const Check *check, const Mention *mention, int count)
{
    const FortranSymbol *symbol = symbol_of(check->placed, mention);
    if (symbol && !symbol->rank)
        complain(check, mention->name, "is not an array");
    else if (symbol && count && symbol->rank != count)
        complain(check, mention->name,
                 arena_format(check->dvmh->arena, "has %d dimension%s, but the directive gives %d", symbol->rank,
                              symbol->rank == 1 ? "" : "s", count));
}

static void check_mention(const Check *check, const Mention *mention)
{
    const FortranSymbol *symbol = symbol_of(check->placed, mention);
    bool may_be_implicit = (mention->means_variable || check->directive->kind > DIRECTIVE_PARALLEL) &&
                           !mention->subscripts.count &&
                           has_implicit_types(check->dvmh->source, check->placed->next->unit);
    if (!is_known(check, mention->name) && may_be_implicit && mention != check->directive->subject)
        warning_at(check->dvmh, check->placed, mention->name, "no statement of this program unit has that name");
    else if (!is_known(check, mention->name))
        complain(check, mention->name, "is not declared");
    else if (symbol && !symbol->is_variable && (!*symbol->type || mention->means_variable))
        complain(check, mention->name, "is not a variable");
    else if (mention->subscripts.count || mention == check->directive->subject)
        check_rank(check, mention, mention->subscripts.count);
}

/* Flang checks the rest of those expressions that have an effect. */
static void check_expression(const Check *check, const Expression *expression)
{
    for (const Word *word = expression->first; word != expression->first + expression->count; word++) {
        bool is_call = word + 1 != expression->first + expression->count && *word[1].text == '(';
        if (name_length(word->text) && !is_call && !strchr("%.", *word[-1].text) && !check->dvmh->has_macros &&
            !is_known(check, word))
            complain(check, word, "is not declared");
    }
}

static void declare(const Check *check, const Mention *mention, Map *declarations)
{
    const FortranSymbol *symbol = symbol_of(check->placed, mention);
    if (!symbol)
        return;
    if (symbol->scope != check->placed->scope)
        complain(check, mention->name, "belongs to another program unit, where this directive must stand");
    else if (check->directive->kind == DIRECTIVE_INHERIT && !symbol->is_dummy)
        complain(check, mention->name, "is not a dummy argument");
    else if (map_get(declarations, symbol))
        complain(check, mention->name, "is distributed, aligned or inherited already");
    else
        map_put(check->dvmh->arena, declarations, symbol, check->placed);
}

/* The directives of another file's module are not to be seen. */
static bool is_in_this_file(const FortranDvmh *dvmh, const FortranSymbol *symbol)
{
    EACH (unit, dvmh->source->units)
        if (scope_of_unit(dvmh->global, unit) == symbol->scope)
            return true;
    return false;
}

static void require_distributed(const Check *check, const Mention *mention)
{
    const FortranDvmh *dvmh = check->dvmh;
    const FortranSymbol *symbol = mention ? symbol_of(check->placed, mention) : NULL;
    if (symbol && symbol->rank && !map_get(&dvmh->declarations, symbol) && !map_get(&dvmh->templates, symbol) &&
        is_in_this_file(dvmh, symbol))
        complain(check, mention->name,
                 symbol->is_dummy ? "is not a distributed array; name it in an 'inherit'"
                                  : "is not a distributed array or a template");
}

static void check_mapping(const Check *check)
{
    const Mention *subject = check->directive->subject, *base = check->directive->base;
    require_distributed(check, base);
    if (!subject)
        return;
    if (check->directive->kind >= DIRECTIVE_REDISTRIBUTE)
        require_distributed(check, subject);
    if (base && strcmp(base->name->text, subject->name->text) == 0)
        complain(check, base->name, "cannot be aligned with itself");
    EACH (format, subject->subscripts) {
        const FortranSymbol *values = format.values ? symbol_of(check->placed, format.values) : NULL;
        bool is_weighted = format.kind == SUBSCRIPT_WGTBLOCK;
        if (values && !after_prefix(values->type, is_weighted ? "REAL" : "INTEGER"))
            complain(check, format.values->name,
                     is_weighted ? "must be an array of floating-point weights" : "must be an array of integer sizes");
    }
}

static void check_copied(const Check *check, const Mention *mention, Map *copied)
{
    const FortranSymbol *symbol = symbol_of(check->placed, mention);
    if (!symbol || !symbol->is_variable)
        return;
    bool is_logical = mention->reduction >= REDUCE_AND && mention->reduction <= REDUCE_XOR;
    const char *types = is_logical                        ? "LOGICAL"
                        : mention->reduction < REDUCE_AND ? "INTEGER REAL COMPLEX"
                                                          : "INTEGER REAL";
    if (!map_mark(check->dvmh->arena, copied, symbol))
        complain(check, mention->name, "is named twice as private or reduced");
    else if (map_get(&check->dvmh->declarations, symbol) && !symbol->is_dummy)
        complain(check, mention->name, "is distributed, and so cannot be private or reduced");
    else if (mention->reduction && !after_any_prefix(symbol->type, types))
        complain(check, mention->name,
                 is_logical ? "must be logical for this reduction" : "is no number for this reduction");
    EACH (counter, check->directive->counters)
        if (mention->reduction && strcmp(counter->text, mention->name->text) == 0)
            complain(check, mention->name, "is a counter of the nest, and so cannot be reduced");
}

static void check_operands(const Check *check)
{
    Map copied = {0};
    EACH (mention, check->directive->mentions) {
        check_mention(check, mention);
        if (mention->means_variable)
            check_copied(check, mention, &copied);
    }
    EACH (expression, check->directive->expressions)
        check_expression(check, expression);
    EACH (clause, check->directive->clauses)
        EACH (mention, clause->mentions)
            if (!mention->subscripts.count &&
                (clause->kind == CLAUSE_SHADOW_RENEW || check->directive->kind == DIRECTIVE_INHERIT))
                check_rank(check, mention, 0);
    check_mapping(check);
}

static void note_declarations(const Check *check)
{
    const Directive *directive = check->directive;
    if (directive->kind == DIRECTIVE_ARRAY || directive->kind == DIRECTIVE_TEMPLATE)
        declare(check, directive->subject,
                directive->kind == DIRECTIVE_ARRAY ? &check->dvmh->declarations : &check->dvmh->templates);
    else if (directive->kind == DIRECTIVE_INHERIT)
        EACH (mention, directive->mentions)
            declare(check, mention, &check->dvmh->declarations);
}

void check_fortran_directives(FortranDvmh *dvmh)
{
    EACH (placed, dvmh->directives) {
        placed->scope = scope_of_unit(dvmh->global, placed->next->unit);
        if (!placed->scope) {
            error_at(dvmh, placed, placed->directive->keyword,
                     "Heddle cannot tell which program unit this is in; a macro may hide its first statement");
            return;
        }
        note_declarations(&(Check){dvmh, placed, placed->directive});
    }
    EACH (placed, dvmh->directives)
        check_operands(&(Check){dvmh, placed, placed->directive});
    check_nesting(dvmh);
}

/* Tells statements apart by their first letters, since blanks mean nothing in fixed form. */
#include "fortran/internal.h"

#include <stdlib.h>
#include <string.h>

#define TYPE_KEYWORDS "integer real doubleprecision doublecomplex complex character logical byte unsigned type class"

static const char digits[] = "0123456789";

typedef struct {
    Arena *arena;
    FortranSource *source;
    FortranUnit *unit;
    FortranLoop *loop;
    const FortranStatement *enclosure;
    int nesting; /* of interface blocks and definitions of types */
} Walk;

/* The name in the first statement of a subroutine or function, or NULL. */
static const char *procedure_name(const char *text)
{
    for (const char *rest; text; text = rest) {
        if ((rest = after_any_prefix(text, "subroutine function")))
            return name_length(rest) && (*text == 's' || rest[name_length(rest)] == '(') ? rest : NULL;
        rest = after_any_prefix(text, "recursive non_recursive pure impure elemental simple module " TYPE_KEYWORDS);
        if (rest && *rest == '*')
            rest += 1 + strspn(rest + 1, digits);
        rest = rest ? after_brackets(rest) : NULL;
    }
    return NULL;
}

/* Any statement may start a main program. */
static void begin_unit(Walk *walk, FortranStatement *statement)
{
    const char *text = is_fortran_assignment(statement->text) ? "" : statement->text, *name;
    FortranUnitKind kind = FORTRAN_PROCEDURE;
    if (!walk->unit && (name = after_prefix(text, "module")))
        kind = FORTRAN_MODULE;
    else if ((name = after_prefix(text, "submodule")))
        kind = FORTRAN_SUBMODULE;
    else if ((name = after_prefix(text, "blockdata")))
        kind = FORTRAN_DATA;
    else if (!(name = after_prefix(text, "moduleprocedure")) && !(name = procedure_name(text)))
        kind = FORTRAN_PROGRAM;
    name = kind == FORTRAN_PROGRAM ? after_prefix(text, "program") : name;
    FortranUnit *unit = NEW(walk->arena, FortranUnit);
    *unit = (FortranUnit){kind, name ? leading_name(walk->arena, after_brackets(name)) : "", walk->unit, statement};
    PUSH(walk->arena, walk->source->units, unit);
    walk->unit = unit;
    statement->kind = name ? FORTRAN_UNIT : FORTRAN_ACTION;
}

/* Whether the text is the keyword, with at most one pair of brackets after it. */
static bool is_only(const char *text, const char *keywords)
{
    const char *rest = after_any_prefix(text, keywords);
    return rest && !*after_brackets(rest);
}

static bool opens_nesting(const char *text)
{
    return after_any_prefix(text, "interface abstractinterface structure/") ||
           (after_prefix(text, "type") && !after_any_prefix(text, "type( typeis( type*"));
}

static FortranKind kind_of_end(const char *rest)
{
    if (!*rest || after_any_prefix(rest, "program subroutine function module submodule procedure blockdata"))
        return FORTRAN_END_UNIT;
    if (after_prefix(rest, "do"))
        return FORTRAN_END_DO;
    if (after_prefix(rest, "enum"))
        return FORTRAN_SPECIFICATION;
    return after_prefix(rest, "file") ? FORTRAN_ACTION : FORTRAN_END_CONSTRUCT;
}

static FortranKind kind_of(const char *text)
{
    if (is_fortran_assignment(text))
        return FORTRAN_ASSIGNMENT;
    if (after_prefix(text, "end"))
        return kind_of_end(text + strlen("end"));
    if (strcmp(text, "contains") == 0)
        return FORTRAN_CONTAINS;
    if (after_any_prefix(text, "else case( casedefault typeis( classis( classdefault rank( rankdefault"))
        return FORTRAN_BRANCH;
    if (after_any_prefix(text, TYPE_KEYWORDS " use import implicit parameter format( entry data dimension common "
                                             "equivalence external intrinsic save namelist allocatable pointer target "
                                             "optional intent value volatile asynchronous contiguous protected public "
                                             "private procedure bind( enum generic codimension record/ automatic "
                                             "static include interface abstractinterface structure/"))
        return FORTRAN_SPECIFICATION;
    if (after_prefix(text, "do"))
        return FORTRAN_DO;
    bool opens = strcmp(after_condition(text), "then") == 0 ||
                 is_only(text, "selectcase selecttype selectrank associate block critical changeteam where forall");
    return opens ? FORTRAN_CONSTRUCT : FORTRAN_ACTION;
}

static void begin_loop(Walk *walk, FortranStatement *head)
{
    FortranLoop *loop = NEW(walk->arena, FortranLoop);
    const char *control = head->text + strlen("do");
    *loop = (FortranLoop){head, NULL, walk->loop, (int)strtol(control, NULL, 10)};
    control += strspn(control, digits);
    control += *control == ',';
    Strings parts = control[name_length(control)] == '='
                        ? split_at_commas(walk->arena, control + name_length(control) + 1)
                        : (Strings){0};
    if (parts.count >= 2) {
        loop->counter = leading_name(walk->arena, control);
        loop->start = parts.items[0];
        loop->bound = parts.items[1];
        loop->step = parts.count > 2 ? parts.items[2] : NULL;
    }
    loop->is_concurrent = after_prefix(control, "concurrent(") != NULL;
    PUSH(walk->arena, walk->source->loops, loop);
    walk->enclosure = head;
    walk->loop = head->loop = loop;
}

static void end_loop(Walk *walk, FortranStatement *end)
{
    walk->loop->end = end;
    walk->enclosure = walk->loop->head->enclosure;
    walk->loop = walk->loop->parent;
}

static void end_unit(Walk *walk, FortranStatement *end)
{
    while (walk->loop)
        end_loop(walk, end);
    walk->enclosure = NULL;
    walk->unit->end = end;
    walk->unit = walk->unit->host;
}

const FortranStatement *construct_of(const FortranStatement *branch)
{
    while (branch->kind == FORTRAN_BRANCH && branch->enclosure)
        branch = branch->enclosure;
    return branch;
}

FortranLoop *tightly_nested_loop(const FortranSource *source, const FortranLoop *loop)
{
    const FortranStatement *first = loop->head == loop->end ? NULL : source->statements.items[loop->head->index + 1];
    if (!first || first->kind != FORTRAN_DO || first->loop->end->index > loop->end->index)
        return NULL;
    for (int i = first->loop->end->index + 1; i <= loop->end->index; i++)
        if (source->statements.items[i]->kind != FORTRAN_END_DO &&
            strcmp(source->statements.items[i]->text, "continue") != 0)
            return NULL;
    return first->loop;
}

static void follow(Walk *walk, FortranStatement *statement)
{
    FortranKind kind = statement->kind;
    statement->unit = walk->unit;
    statement->loop = walk->loop;
    statement->enclosure = walk->enclosure;
    if (kind == FORTRAN_CONSTRUCT || kind == FORTRAN_BRANCH)
        walk->enclosure = statement;
    else if (kind == FORTRAN_END_CONSTRUCT && walk->enclosure)
        walk->enclosure = construct_of(walk->enclosure)->enclosure;
    else if (kind == FORTRAN_DO)
        begin_loop(walk, statement);
    else if (kind == FORTRAN_END_DO && walk->loop)
        end_loop(walk, statement);
    else if (kind == FORTRAN_CONTAINS)
        walk->unit->contains = statement;
    else if (kind == FORTRAN_END_UNIT)
        end_unit(walk, statement);
    while (walk->loop && statement->label && walk->loop->label == statement->label)
        end_loop(walk, statement);
}

void read_structure(Arena *arena, FortranSource *source)
{
    Walk walk = {arena, source};
    EACH (statement, source->statements) {
        FortranKind kind = kind_of(statement->text);
        if (!walk.unit || (walk.unit->contains && kind != FORTRAN_END_UNIT))
            begin_unit(&walk, statement);
        if (statement->kind != FORTRAN_UNIT) {
            statement->kind = walk.nesting ? FORTRAN_NESTED : kind;
            walk.nesting += kind == FORTRAN_SPECIFICATION && opens_nesting(statement->text);
            walk.nesting -= walk.nesting && after_any_prefix(statement->text, "endinterface endtype endstructure");
        }
        follow(&walk, statement);
    }
    while (walk.unit)
        end_unit(&walk, LAST(source->statements));
}

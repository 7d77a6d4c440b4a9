/* OpenMP's `parallel do` and its clauses. */
#include "rewrite/annotation/fortran/internal.h"

#include <stdlib.h>
#include <string.h>

static const char sentinel[] = "!$omp";

static const char *operator_of(const DoCopy *copy)
{
    static const char *const signs[][3] = {{"sum", "+"},
                                           {"product", "*"},
                                           {"min", "min"},
                                           {"max", "max"},
                                           {"and", "iand", ".and."},
                                           {"or", "ior", ".or."},
                                           {"xor", "ieor", ".neqv."},
                                           {"all", NULL, ".and."},
                                           {"any", NULL, ".or."}};
    for (int i = 0; i < COUNT(signs); i++)
        if (strcmp(copy->reduction, signs[i][0]) == 0)
            return signs[i][after_prefix(copy->symbol->type, "LOGICAL") ? 2 : 1];
    return NULL;
}

/* Whether the loop has so few iterations, by the numbers in its head, that a team needs those of the next one too. */
static bool is_short(const FortranLoop *loop)
{
    enum { FEW_TRIPS = 16 };
    char *start_end, *bound_end;
    long distance = strtol(loop->bound, &bound_end, 10) - strtol(loop->start, &start_end, 10);
    return !*start_end && !*bound_end && labs(distance) < FEW_TRIPS;
}

static bool holds_do_loops(const DoChoice *choice, const FortranLoop *loop)
{
    for (int i = loop->head->index + 1; i < loop->end->index; i++)
        if (choice->file->source->statements.items[i]->kind == FORTRAN_DO)
            return true;
    return false;
}

/* The innermost loop stays whole for the vectorizer. */
static int collapsed_depth(const DoChoice *choice)
{
    bool can_collapse = !choice->leaves_counter;
    EACH (copy, choice->copies)
        can_collapse &= !copy.keeps_last;
    int depth = 1;
    while (can_collapse && depth < choice->band.count && depth < number_at(choice->plan, "collapse") &&
           (holds_do_loops(choice, choice->band.items[depth]) || (depth == 1 && is_short(choice->loop))))
        depth++;
    return depth;
}

/* A statement's text lacks what its strings hold, so no directive can repeat one. */
static bool has_literal(const char *text)
{
    return strpbrk(text, "'\"");
}

const char *fit_fortran_openmp(DoChoice *choice)
{
    if (is_true_at(choice->plan, "pipeline"))
        return "it is a pipeline, and Flang 22 cannot compile the waits of `ordered`; '--model=dvmh' has `across`";
    if (choice->leaves_counter && has_literal(choice->loop->start))
        return "its counter is used after it, and starts from an expression with a string in it";
    EACH (copy, choice->copies) {
        if (!*copy.reduction)
            continue;
        if (!operator_of(&copy))
            return arena_format(choice->arena,
                                *copy.extreme || strstr(copy.reduction, "loc")
                                    ? "`%s` keeps the position of an extreme, and OpenMP has no reduction for that"
                                    : "OpenMP has no such reduction for the type of `%s`",
                                copy.name);
        const FortranSymbol *namesake = find_fortran_symbol(choice->scope, operator_of(&copy));
        if (namesake && !has_fortran_attribute(namesake, "INTRINSIC"))
            return arena_format(choice->arena, "the program's own `%s` hides the one that the reduction of `%s` needs",
                                operator_of(&copy), copy.name);
    }
    return NULL;
}

static bool names_counter(const DoChoice *choice, const char *expression)
{
    FortranReferences names = references_in_expression(choice->arena, choice->scope, expression);
    EACH (name, names)
        if (strcmp(name.name, choice->loop->counter) == 0)
            return true;
    return false;
}

/* Whether one end of an inner loop moves with the counter, so that equal shares of rows are unequal work. */
static bool is_triangular(const DoChoice *choice)
{
    for (int i = choice->loop->head->index + 1; i < choice->loop->end->index; i++) {
        const FortranStatement *statement = choice->file->source->statements.items[i];
        const FortranLoop *inner = statement->kind == FORTRAN_DO ? statement->loop : NULL;
        if (inner && inner->counter && !strstr(inner->start, "mod(") &&
            names_counter(choice, inner->start) != names_counter(choice, inner->bound))
            return true;
    }
    return false;
}

static const char *enclosed(Arena *arena, const char *expression)
{
    return strpbrk(expression, "+-*/") ? arena_format(arena, "(%s)", expression) : expression;
}

/* The test that an innermost loop is long enough for a team. */
static const char *if_clause(const DoChoice *choice)
{
    Arena *arena = choice->arena;
    const FortranLoop *loop = choice->loop;
    int fewest = choice->annotator->request->ignores_cost ? 0 : number_at(choice->plan, "fewest_trips");
    if (!fewest || has_literal(loop->head->text))
        return "";
    if (!loop->step && strcmp(loop->start, "1") == 0)
        return arena_format(arena, " if(%s >= %d)", loop->bound, fewest);
    const char *distance = arena_format(arena, "%s - %s", loop->bound, enclosed(arena, loop->start));
    return loop->step ? arena_format(arena, " if((%s) / %s >= %d)", distance, enclosed(arena, loop->step), fewest)
                      : arena_format(arena, " if(%s >= %d)", distance, fewest);
}

/* The counters of inner loops are private without a clause. Without iterations, `lastprivate` alone would leave its
 * variable undefined. */
static const char *clauses_of(const DoChoice *choice)
{
    Arena *arena = choice->arena;
    Strings privates = {0}, firsts = {0}, lasts = {0}, signs = {0};
    EACH (copy, choice->copies) {
        bool copies_in = (copy.copies_in && !copy.counts) || copy.keeps_last;
        if (*copy.reduction)
            strings_add_once(arena, &signs, operator_of(&copy));
        else
            strings_add_once(arena, copies_in ? &firsts : &privates, copies_in || !copy.counts ? copy.name : NULL);
        strings_add_once(arena, &lasts, copy.keeps_last ? copy.name : NULL);
    }
    strings_add_once(arena, &lasts, choice->leaves_counter ? choice->loop->counter : NULL);
    const char *text =
        arena_format(arena, "%s%s%s", clause_of(arena, " private(", privates),
                     clause_of(arena, " firstprivate(", firsts), clause_of(arena, " lastprivate(", lasts));
    EACH (sign, signs) {
        Strings names = {0};
        EACH (copy, choice->copies)
            if (*copy.reduction && strcmp(operator_of(&copy), sign) == 0)
                PUSH(arena, names, copy.name);
        text = arena_format(arena, "%s%s", text, clause_of(arena, arena_format(arena, " reduction(%s:", sign), names));
    }
    return text;
}

void write_fortran_openmp(const DoChoice *choice)
{
    Arena *arena = choice->arena;
    int depth = collapsed_depth(choice);
    /* A counter cannot be `firstprivate`, and has its first value after a loop without iterations. */
    if (choice->leaves_counter)
        add_directive_before(choice, "!$", arena_format(arena, "%s = %s", choice->loop->counter, choice->loop->start));
    add_directive_before(
        choice, sentinel,
        arena_format(arena, "parallel do%s%s%s%s", depth > 1 ? arena_format(arena, " collapse(%d)", depth) : "",
                     is_triangular(choice) ? " schedule(static, 4)" : "", clauses_of(choice), if_clause(choice)));
    add_directive_after(choice, sentinel, "end parallel do");
}

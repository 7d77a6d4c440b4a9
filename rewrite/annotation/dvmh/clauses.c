/* The `parallel` directive of a choice. */
#include "rewrite/annotation/dvmh/dvmh.h"

#include <string.h>

static bool is_logical(const Copy *copy)
{
    return strcmp(copy->reduction, "all") == 0 || strcmp(copy->reduction, "any") == 0;
}

static bool is_position(const Copy *copy)
{
    return strcmp(copy->reduction, "minloc") == 0 || strcmp(copy->reduction, "maxloc") == 0;
}

/* The first copy that holds the position of this one's extreme, or NULL. */
static const Copy *position_of_extreme(const Choice *choice, const char *extreme)
{
    for (int i = 0; i < choice->copies.count; i++)
        if (strcmp(choice->copies.items[i].extreme, extreme) == 0)
            return &choice->copies.items[i];
    return NULL;
}

/* What the language lacks for the copy, or NULL. */
static const char *lack_for(const Choice *choice, const Copy *copy)
{
    if (*copy->section)
        return "is reduced behind a pointer, and C-DVMH reduces only variables of constant size";
    if (copy->has_varying_size)
        return "has a variable size, and C-DVMH has copies only of variables of constant size";
    if (copy->is_out_of_reach)
        return "is scratch that a called function names, which C-DVMH's `private` does not reach";
    if (copy->is_induction)
        return "steps along with the counter, and C-DVMH has no clause for that";
    if (is_position(copy) &&
        (!*copy->extreme || position_of_extreme(choice, copy->extreme)->variable != copy->variable))
        return "keeps a position of an extreme, and C-DVMH keeps only one variable, for the first";
    if (copy->last)
        return "may be used after the loop, and C-DVMH keeps no last values";
    if (copy->copies_in)
        return "is read before an iteration sets it, and C-DVMH's private copies start without a value";
    return NULL;
}

static bool is_distributed_already(const Entity *variable)
{
    EACH (declaration, variable->declarations) {
        bool is_parameter = declaration->kind == CXCursor_ParmDecl;
        if (is_parameter ? follows_directive(declaration->parent, "pragma dvm inherit ")
                         : follows_directive(declaring_statement(declaration), "pragma dvm array "))
            return true;
    }
    return false;
}

static const char *check_variables(Arena *arena, const Choice *choice)
{
    for (int pass = 0; pass < 2; pass++)
        EACH (copy, choice->copies)
            if ((pass || copy.has_varying_size) && lack_for(choice, &copy))
                return arena_format(arena, "`%s` %s", copy.variable->name, lack_for(choice, &copy));
    if (choice->leaves_counter)
        return arena_format(arena, "its counter `%s` may be used after it, and C-DVMH keeps no last values",
                            choice->band.items[0].counter->name);
    Uses uses = outer_uses(arena, choice->loop);
    EACH (use, uses)
        if (is_distributed_already(use.name->entity))
            return arena_format(arena, "the source distributes `%s` already, so the loop needs an `on` of your own",
                                use.name->entity->name);
    return NULL;
}

/* The plan does not see a pointer in a struct that the compiler has taken apart. */
static bool follows_member(Arena *arena, Node *loop)
{
    Uses uses = outer_uses(arena, loop);
    EACH (use, uses)
        if (use.kind != USE_NONE && !is_pointer_variable(use.name->entity) &&
            (use.is_indirect ||
             (use.kind == USE_ESCAPE && use.whole != use.name && type_of(use.whole).kind == CXType_Pointer)))
            return true;
    return false;
}

const char *fit_dvmh(Annotator *annotator, Choice *choice)
{
    Arena *arena = annotator->arena;
    while (choice->depth < choice->band.count && choice->depth < MOST_DIMENSIONS &&
           choice->band.items[choice->depth].is_plain)
        choice->depth++;
    if (choice->depth <= choice->is_pipeline)
        return "C-DVMH needs an integer counter on the left of `<`, `<=`, `>` or `>=`, stepped by `++`, `--`, `+=` or "
               "`-=`";
    choice->dvmh = NEW(arena, DvmhLoop);
    choice->dvmh->suits_devices = !is_true_at(choice->plan, "unnamed_memory") && !follows_member(arena, choice->loop);
    EACH (copy, choice->copies) {
        const char *name = copy.variable->name;
        choice->dvmh->suits_devices &= !*copy.reduction || !is_array_variable(copy.variable);
        /* `and` and `or` combine bits. */
        if (is_logical(&copy) && type_of_variable(copy.variable).kind != CXType_Bool)
            PUSH(arena, choice->conditions, arena_format(arena, "(%s == 0 || %s == 1)", name, name));
    }
    choice->keeps_original = choice->conditions.count;
    const char *reason = check_variables(arena, choice);
    return reason || !choice->is_pipeline ? reason : find_crossings(arena, choice);
}

static const char *reduction_item(Arena *arena, const Choice *choice, const Copy *copy)
{
    const Copy *position = position_of_extreme(choice, copy->variable->name);
    if (position)
        return arena_format(arena, "%s(%s, %s)", position->reduction, copy->variable->name, position->variable->name);
    const char *logical = strcmp(copy->reduction, "all") == 0 ? "and" : "or";
    return arena_format(arena, "%s(%s)", is_logical(copy) ? logical : copy->reduction, copy->variable->name);
}

const char *spell_clause(Arena *arena, const char *keyword, Strings items)
{
    return items.count ? arena_format(arena, " %s(%s)", keyword, strings_join(arena, &items, ", ")) : "";
}

const char *parallel_directive(Arena *arena, const Choice *choice)
{
    const DvmhLoop *own = choice->dvmh;
    const char *counters = "";
    Entities counting = {0};
    for (int i = 0; i < choice->depth; i++) {
        PUSH(arena, counting, choice->band.items[i].counter);
        counters = arena_format(arena, "%s[%s]", counters, LAST(counting)->name);
    }
    Strings privates = {0}, reductions = {0};
    EACH (copy, choice->copies)
        if (!*copy.reduction && !has_entity(&counting, copy.variable))
            PUSH(arena, privates, copy.variable->name);
        else if (*copy.reduction && !is_position(&copy))
            PUSH(arena, reductions, reduction_item(arena, choice, &copy));
    const char *head = own->home             ? arena_format(arena, "%s on %s", counters, own->home)
                       : choice->is_pipeline ? counters
                                             : arena_format(arena, "%d", choice->depth);
    return arena_format(arena, "#pragma dvm parallel(%s)%s%s%s%s", head,
                        choice->is_pipeline ? across_clauses(arena, choice) : "", own->home ? own->exchanges : "",
                        spell_clause(arena, "private", privates), spell_clause(arena, "reduction", reductions));
}

/* Finds the most arrays that can be distributed: it tries all, and starts again whenever one has to be replicated. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <string.h>

typedef LIST(Group *) Groups;

static Array *array_named(Distribution *distribution, const Choice *choice, const char *name)
{
    return distributed(distribution, look_up(distribution->arena, choice->loop, name));
}

/* Every use of a distributed array is known, so nothing else can point into it. */
static bool is_settled(Distribution *distribution, const Choice *choice, const char *condition)
{
    JsonList separations = list_at(distribution->arena, choice->plan, "separations");
    EACH (separation, separations)
        if (strcmp(text_at(separation, "condition"), condition) == 0) {
            const Array *first = array_named(distribution, choice, text_at(separation, "first"));
            const Array *second = array_named(distribution, choice, text_at(separation, "second"));
            return first && second ? !may_be_same(first, second) : first || second;
        }
    return false;
}

static Strings open_conditions(Distribution *distribution, const Choice *choice)
{
    Strings open = {0};
    EACH (condition, choice->conditions)
        if (!is_settled(distribution, choice, condition))
            PUSH(distribution->arena, open, condition);
    return open;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if (strspn(at, WORD_BYTES) == strlen(word) && (at == text || !strchr(WORD_BYTES, at[-1])))
            return true;
    return false;
}

/* A replicated array that the loop writes, or NULL. Each process would write only its own iterations' part of it. */
static const char *replicated_write(Distribution *distribution, const Choice *choice)
{
    Arena *arena = distribution->arena;
    Uses uses = outer_uses(arena, choice->loop);
    EACH (use, uses) {
        const Entity *variable = use.name->entity;
        if ((use.kind == USE_WRITE || use.kind == USE_UPDATE) && variable != choice->band.items[0].counter &&
            !copy_of(choice, variable) && !distributed(distribution, variable))
            return arena_format(arena, "`%s`", variable->name);
    }
    JsonList written = list_at(arena, choice->plan, "written");
    EACH (object, written) {
        Strings names = texts_at(arena, object, "names");
        bool is_distributed = false;
        EACH (name, names)
            is_distributed |= array_named(distribution, choice, name) != NULL;
        if (!is_distributed)
            return names.count ? arena_format(arena, "`%s`", names.items[0]) : "memory behind a pointer";
    }
    return NULL;
}

static void check_loop(Distribution *distribution, Choice *choice)
{
    Arena *arena = distribution->arena;
    Strings open = open_conditions(distribution, choice);
    const char *guard = strings_join(arena, &open, " "), *write = replicated_write(distribution, choice);
    int line = line_number(arena, choice->loop);
    choice->keeps_original = open.count;
    choice->dvmh->home = NULL;
    EACH (variable, choice->mentioned)
        if (distributed(distribution, variable) && has_word(guard, variable->name))
            replicate(distribution, distributed(distribution, variable),
                      "the guard of the loop at line %d tests it, and no single process has it", line);
    References references = references_in(distribution, choice);
    EACH (reference, references)
        if (write)
            replicate(distribution, reference.array,
                      "the loop at line %d uses it and writes %s, which is not distributed", line, write);
        else if (!is_inside(reference.use.name, choice->band.items[choice->depth - 1].body))
            replicate(distribution, reference.array, "a bound of the loop at line %d reads it", line);
}

static void join_groups(Arena *arena, Map *group_of, const Array *first, const Array *second)
{
    Group *kept = map_get(group_of, first), *dropped = map_get(group_of, second);
    if (kept == dropped)
        return;
    EACH (array, dropped->arrays) {
        PUSH(arena, kept->arrays, array);
        map_put(arena, group_of, array, kept);
    }
}

static Groups find_groups(Distribution *distribution)
{
    Arena *arena = distribution->arena;
    Map group_of = {0}, listed = {0};
    EACH (array, distribution->arrays) {
        Group *own = NEW(arena, Group);
        PUSH(arena, own->arrays, array);
        map_put(arena, &group_of, array, own);
        array->directive = NULL;
    }
    EACH (array, distribution->arrays)
        EACH (argument, array->arguments)
            if (!array->reason)
                join_groups(arena, &group_of, argument, array);
    EACH (choice, distribution->annotator->choices) {
        References references = references_in(distribution, choice);
        EACH (reference, references)
            join_groups(arena, &group_of, references.items[0].array, reference.array);
    }
    EACH (choice, distribution->annotator->choices) {
        References references = references_in(distribution, choice);
        if (references.count)
            PUSH(arena, ((Group *)map_get(&group_of, references.items[0].array))->loops, choice);
    }
    Groups groups = {0};
    EACH (array, distribution->arrays)
        if (!array->reason && map_mark(arena, &listed, map_get(&group_of, array)))
            PUSH(arena, groups, map_get(&group_of, array));
    return groups;
}

/* The groups are of use only if no array has become replicated on the way. */
static Groups try_distribution(Distribution *distribution)
{
    distribution->has_changed = false;
    spread_replication(distribution);
    EACH (choice, distribution->annotator->choices)
        if (!distribution->has_changed)
            check_loop(distribution, choice);
    if (!distribution->has_changed)
        serve_sequential_uses(distribution, false);
    Groups groups = distribution->has_changed ? (Groups){0} : find_groups(distribution);
    EACH (group, groups) {
        if (!distribution->has_changed)
            choose_axes(distribution, group);
        if (!distribution->has_changed)
            align_arrays(distribution, group);
    }
    return groups;
}

void distribute_arrays(Annotator *annotator)
{
    Distribution distribution = {annotator->arena, annotator};
    find_arrays(&distribution);
    Groups groups;
    do
        groups = try_distribution(&distribution);
    while (distribution.has_changed);
    EACH (choice, annotator->choices)
        choice->conditions = open_conditions(&distribution, choice);
    serve_sequential_uses(&distribution, true);
    EACH (group, groups)
        declare_arrays(&distribution, group);
    EACH (array, distribution.arrays)
        report(annotator, array->reason ? "replicated" : "distributed", array->declaration, array->reason);
}

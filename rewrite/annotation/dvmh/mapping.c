/* Where the iterations of a loop run, and how each gets the elements of other processes. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <stdlib.h>

enum { WIDEST_SHADOW = 8 };

/* In units of the loop's weight. */
enum { COST_OF_A_SLICE = 1, COST_OF_ONE_PROCESS = 2, COST_OF_A_WHOLE_COPY = 4 };

static const double WEIGHT_OF_A_LOOP = 16;

References references_in(Distribution *distribution, const Choice *choice)
{
    Arena *arena = distribution->arena;
    Uses uses = outer_uses(arena, choice->loop);
    References references = {0};
    for (int reads = 0; reads < 2; reads++)
        EACH (use, uses) {
            Reference reference = {distributed(distribution, use.name->entity), use};
            if (!reference.array || use.kind == USE_NONE || use.whole == use.name || may_write(use) == reads)
                continue;
            for (int i = 0; i < reference.array->rank; i++)
                reference.subscripts[i] = read_subscript(arena, choice, use.subscripts.items[i]);
            PUSH(arena, references, reference);
        }
    return references;
}

static double weight_of(Arena *arena, const Choice *choice)
{
    Nodes all = nodes_in(arena, choice->loop);
    double most = 1;
    EACH (node, all) {
        double weight = 1;
        for (const Node *outer = node; outer && is_loop(node); outer = outer->parent)
            weight *= is_loop(outer) ? WEIGHT_OF_A_LOOP : 1;
        most = weight > most ? weight : most;
    }
    return most;
}

static int dimension_along(const Array *array, const Axis *axis)
{
    for (int i = 0; i < array->rank; i++)
        if (array->axes[i] == axis)
            return i;
    return -1;
}

static bool has_split_axis(const Array *array)
{
    for (int i = 0; i < array->rank; i++)
        if (array->axes[i]->is_split)
            return true;
    return false;
}

/* The reference as `on` and `remote_access` take it: each counter once, and preferably in a split dimension. */
static const char *spell_place(Arena *arena, const Reference *reference, bool has_counters, bool has_fixed)
{
    const Array *array = reference->array;
    const char *text = array->variable->name;
    for (int i = 0; i < array->rank; i++) {
        Subscript own = reference->subscripts[i];
        bool is_shown = own.counts ? has_counters : has_fixed;
        for (int k = 0; k < array->rank && !array->axes[i]->is_split; k++)
            is_shown &= own.counts && own.scale == 1 && !own.offset &&
                        (k == i || reference->subscripts[k].variable != own.variable);
        text = arena_format(arena, "%s%s", text, spell_subscript(arena, is_shown ? own : (Subscript){0}));
    }
    return text;
}

typedef struct {
    Distribution *distribution;
    const Choice *choice;
    References references;
    const Reference *home;
    bool widens;
    Mapping mapping;
    Entities renewed, with_corners;
    Strings remote;
} Mapper;

static const Crossing *crossing_of(const Choice *choice, const Array *array)
{
    for (int i = 0; i < choice->dvmh->crossings.count; i++)
        if (choice->dvmh->crossings.items[i].array == array->variable)
            return &choice->dvmh->crossings.items[i];
    return NULL;
}

/* In how many split dimensions the element lies beside the home; -1 if no shadow reaches it. */
static int steps_from_home(const Mapper *mapper, const Reference *reference, bool widens)
{
    int steps = 0;
    for (int i = 0; i < reference->array->rank; i++) {
        Axis *axis = reference->array->axes[i];
        if (!axis->is_split)
            continue;
        Subscript own = reference->subscripts[i],
                  home = mapper->home->subscripts[dimension_along(mapper->home->array, axis)];
        if (!are_parallel(own, home) || llabs(own.offset - home.offset) > WIDEST_SHADOW)
            return -1;
        steps += own.offset != home.offset;
        if (widens)
            widen(&axis->shadow, own.offset - home.offset);
    }
    return steps;
}

/* A copy stands in for every reference that matches it, so it must match none that writes. */
static void copy_remote(Mapper *mapper, const Reference *reference)
{
    Arena *arena = mapper->distribution->arena;
    const Array *array = reference->array;
    bool is_written = false, is_fixed = false, is_narrow = false;
    bool is_exact = stays_in_array(arena, mapper->choice, reference, mapper->references);
    for (int i = 0; i < array->rank; i++) {
        bool is_shown = is_exact && array->axes[i]->is_split && reference->subscripts[i].is_known;
        is_narrow |= is_shown;
        is_fixed |= is_shown && !reference->subscripts[i].counts;
    }
    EACH (other, mapper->references)
        is_written |= may_write(other.use) && may_be_same(other.array, array);
    if (is_written && (!is_fixed || mapper->choice->is_pipeline ||
                       may_read_own_write(arena, mapper->choice, reference, mapper->references)))
        mapper->mapping.obstacle =
            arena_format(arena, "writes `%s` and reads it far from there", array->variable->name);
    int count = mapper->remote.count;
    strings_add_once(arena, &mapper->remote, spell_place(arena, reference, is_exact, is_exact));
    mapper->mapping.cost += mapper->remote.count == count ? 0
                            : is_fixed                    ? COST_OF_A_SLICE
                            : is_narrow                   ? COST_OF_ONE_PROCESS
                                                          : COST_OF_A_WHOLE_COPY;
}

static void reach(Mapper *mapper, const Reference *reference)
{
    Arena *arena = mapper->distribution->arena;
    Entity *variable = reference->array->variable;
    bool is_split = has_split_axis(reference->array), is_crossed = crossing_of(mapper->choice, reference->array);
    int steps = is_split ? steps_from_home(mapper, reference, false) : 0;
    if (may_write(reference->use) && (steps || !is_split))
        mapper->mapping.obstacle =
            arena_format(arena, "writes elements of `%s` that do not lie where its iterations run", variable->name);
    else if (is_crossed && steps > 1)
        mapper->mapping.obstacle = arena_format(arena, "has a dependence along a diagonal of `%s`", variable->name);
    else if (steps < 0)
        copy_remote(mapper, reference);
    if (steps > 0)
        mapper->mapping.shadow_reads += steps_from_home(mapper, reference, mapper->widens);
    if (steps > 0 && !is_crossed)
        add_entity(arena, &mapper->renewed, variable);
    if (steps > 1)
        add_entity(arena, &mapper->with_corners, variable);
}

/* Returns whether the home has a place for each iteration, and notes whether they all have the same. */
static bool check_home(Mapper *mapper)
{
    const Reference *home = mapper->home;
    Entities counters = {0};
    for (int i = 0; i < home->array->rank; i++) {
        Subscript subscript = home->subscripts[i];
        if (!home->array->axes[i]->is_split)
            continue;
        if (!subscript.is_known || has_entity(&counters, subscript.variable))
            return false;
        if (subscript.counts)
            add_entity(mapper->distribution->arena, &counters, (Entity *)subscript.variable);
    }
    mapper->mapping.cost += counters.count ? 0 : COST_OF_ONE_PROCESS;
    return stays_in_array(mapper->distribution->arena, mapper->choice, home, mapper->references);
}

static Mapping map_on(Mapper mapper)
{
    Arena *arena = mapper.distribution->arena;
    if (!check_home(&mapper))
        return (Mapping){arena_format(arena, "has no linear subscript of `%s` by which to split its iterations",
                                      mapper.home->array->variable->name)};
    EACH (reference, mapper.references)
        reach(&mapper, &reference);
    Strings renewed = {0};
    EACH (variable, mapper.renewed)
        PUSH(arena, renewed,
             arena_format(arena, "%s%s", variable->name, has_entity(&mapper.with_corners, variable) ? "(corner)" : ""));
    mapper.mapping.home = spell_place(arena, mapper.home, true, true);
    mapper.mapping.exchanges = arena_format(arena, "%s%s", spell_clause(arena, "shadow_renew", renewed),
                                            spell_clause(arena, "remote_access", mapper.remote));
    return mapper.mapping;
}

static void widen_for_crossings(Distribution *distribution, const Choice *choice)
{
    EACH (crossing, choice->dvmh->crossings)
        for (int i = 0; i < crossing.rank; i++) {
            Axis *axis = distributed(distribution, crossing.array)->axes[i];
            widen(&axis->shadow, -crossing.widths[i].low);
            widen(&axis->shadow, crossing.widths[i].high);
        }
}

static bool is_better(Mapping first, Mapping second)
{
    if (first.obstacle || second.obstacle)
        return !first.obstacle;
    return first.cost == second.cost ? first.shadow_reads < second.shadow_reads : first.cost < second.cost;
}

Mapping map_loop(Distribution *distribution, const Choice *choice, bool widens)
{
    Mapper mapper = {distribution, choice, references_in(distribution, choice)};
    Mapping best = {.cost = COST_OF_ONE_PROCESS};
    const Reference *home = NULL;
    for (int i = 0; i < mapper.references.count; i++) {
        mapper.home = &mapper.references.items[i];
        /* What a loop writes must lie at its home. */
        if (!has_split_axis(mapper.home->array) || (home && may_write(home->use)))
            continue;
        Mapping own = map_on(mapper);
        if (!home || is_better(own, best)) {
            home = mapper.home;
            best = own;
        }
    }
    if (widens && home) {
        mapper.home = home;
        mapper.widens = true;
        map_on(mapper);
        widen_for_crossings(distribution, choice);
    }
    best.cost *= weight_of(distribution->arena, choice);
    return best;
}

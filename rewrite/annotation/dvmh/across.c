/* A pipeline's dependences, as the cells around each written one. */
#include "rewrite/annotation/dvmh/dvmh.h"

static bool follows_counter(Subscript subscript)
{
    return subscript.is_known && subscript.counts;
}

/* Whether each of the two counters is one whole subscript, but for an offset. */
static bool read_written(Arena *arena, const Choice *choice, Use use, Crossing *crossing)
{
    int found[2] = {0};
    *crossing = (Crossing){use.name->entity, use.subscripts.count};
    for (int i = 0; i < crossing->rank && crossing->rank <= MOST_DIMENSIONS; i++) {
        Subscript subscript = crossing->written[i] = read_subscript(arena, choice, use.subscripts.items[i]);
        if (follows_counter(subscript))
            found[subscript.variable == choice->band.items[1].counter] += subscript.scale == 1 ? 1 : 2;
    }
    return found[0] == 1 && found[1] == 1;
}

static bool add_reach(Arena *arena, const Choice *choice, Use use, Crossing *crossing)
{
    if (use.kind == USE_ESCAPE || use.subscripts.count != crossing->rank)
        return false;
    for (int i = 0; i < crossing->rank; i++) {
        Subscript written = crossing->written[i], own = read_subscript(arena, choice, use.subscripts.items[i]);
        if (!follows_counter(written))
            continue;
        if (!are_parallel(own, written) || (may_write(use) && own.offset != written.offset))
            return false;
        widen(&crossing->widths[i], own.offset - written.offset);
    }
    return true;
}

static bool is_crossed(const Crossing *crossing)
{
    for (int i = 0; i < crossing->rank; i++)
        if (crossing->widths[i].low || crossing->widths[i].high)
            return true;
    return false;
}

/* Whether the text may reach something that the loop writes under two names, or under none. */
static bool hides_dependences(Arena *arena, const Choice *choice, Uses uses)
{
    JsonList separations = list_at(arena, choice->plan, "separations"),
             written = list_at(arena, choice->plan, "written");
    Strings globals = texts_at(arena, choice->plan, "globals_of_callees");
    bool hides = false;
    EACH (separation, separations)
        hides |= is_true_at(separation, "may_coincide");
    EACH (object, written) {
        Strings aliases = texts_at(arena, object, "names");
        Entities named = {0};
        EACH (use, uses)
            if (strings_contain(&aliases, use.name->entity->name))
                add_entity(arena, &named, use.name->entity);
        hides |= named.count != 1 || strings_contain(&globals, named.items[0]->name);
    }
    return hides;
}

const char *find_crossings(Arena *arena, Choice *choice)
{
    if (number_at(choice->plan, "skew"))
        return "a dependence runs forwards in one of its loops and backwards in the other, which `across` cannot order";
    Uses uses = outer_uses(arena, choice->loop);
    Entities seen = {0};
    EACH (use, uses) {
        Entity *array = use.name->entity;
        bool is_counter = array == choice->band.items[0].counter;
        if ((use.kind != USE_WRITE && use.kind != USE_UPDATE) || is_counter || copy_of(choice, array) ||
            has_entity(&seen, array))
            continue;
        add_entity(arena, &seen, array);
        Crossing crossing;
        bool is_regular = read_written(arena, choice, use, &crossing);
        EACH (other, uses)
            if (is_regular && other.name->entity == array && other.kind != USE_NONE)
                is_regular = add_reach(arena, choice, other, &crossing);
        if (!is_regular)
            return arena_format(
                arena,
                "`across` needs a dimension of `%s` for each of the pipeline's two loops, with the counter "
                "plus a constant as its subscript",
                array->name);
        if (is_crossed(&crossing))
            PUSH(arena, choice->dvmh->crossings, crossing);
    }
    if (!choice->dvmh->crossings.count || list_at(arena, choice->plan, "written").count != seen.count ||
        hides_dependences(arena, choice, uses))
        return "its dependences go through calls or other pointers, and `across` names only arrays";
    return NULL;
}

const char *across_clauses(Arena *arena, const Choice *choice)
{
    Strings ties = {0}, arrays = {0};
    EACH (crossing, choice->dvmh->crossings) {
        const char *tie = crossing.array->name;
        for (int i = 0; i < crossing.rank; i++)
            tie = arena_format(arena, "%s[%s]", tie,
                               follows_counter(crossing.written[i]) ? crossing.written[i].variable->name : "");
        PUSH(arena, ties, tie);
        PUSH(arena, arrays,
             arena_format(arena, "%s%s", crossing.array->name, spell_widths(arena, crossing.widths, crossing.rank)));
    }
    const char *tie = choice->dvmh->home ? "" : arena_format(arena, " tie(%s)", strings_join(arena, &ties, ", "));
    return arena_format(arena, "%s across(%s)", tie, strings_join(arena, &arrays, ", "));
}

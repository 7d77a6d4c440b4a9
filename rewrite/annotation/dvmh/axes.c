/* Lays the dimensions that one counter runs through along each other, and splits those that need the least exchange. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <math.h>

static bool has_array(const Axis *axis, const Array *array)
{
    EACH (other, axis->arrays)
        if (other == array)
            return true;
    return false;
}

/* Makes one axis of two, unless an array has both. */
static void join_axes(Arena *arena, Axis *kept, Axis *dropped)
{
    EACH (array, dropped->arrays)
        if (has_array(kept, array))
            return;
    EACH (array, dropped->arrays) {
        PUSH(arena, kept->arrays, array);
        for (int i = 0; i < array->rank; i++)
            array->axes[i] = array->axes[i] == dropped ? kept : array->axes[i];
    }
}

static void join_by_counters(Arena *arena, const Reference *first, const Reference *second)
{
    for (int i = 0; i < first->array->rank; i++)
        for (int k = 0; k < second->array->rank; k++)
            if (first->subscripts[i].counts && are_parallel(first->subscripts[i], second->subscripts[k]))
                join_axes(arena, first->array->axes[i], second->array->axes[k]);
}

/* A parameter must lie as its arguments do, and what a loop writes as the rest of that. Reads come last. */
static void find_axes(Distribution *distribution, const Group *group)
{
    Arena *arena = distribution->arena;
    EACH (array, group->arrays)
        for (int i = 0; i < array->rank; i++) {
            array->axes[i] = NEW(arena, Axis);
            array->axes[i]->shadow = (Width){1, 1};
            PUSH(arena, array->axes[i]->arrays, array);
        }
    EACH (array, group->arrays)
        EACH (argument, array->arguments)
            for (int i = 0; i < array->rank; i++)
                join_axes(arena, array->axes[i], argument->axes[i]);
    for (int reads = 0; reads < 2; reads++)
        EACH (choice, group->loops) {
            References references = references_in(distribution, choice);
            EACH (reference, references)
                if (may_write(reference.use) != reads)
                    join_by_counters(arena, &references.items[0], &reference);
        }
}

static double cost_of(Distribution *distribution, const Group *group)
{
    static const double cost_of_an_obstacle = 1e30;
    double cost = 0;
    EACH (choice, group->loops) {
        Mapping mapping = map_loop(distribution, choice, false);
        cost += mapping.obstacle ? cost_of_an_obstacle : mapping.cost;
    }
    return cost;
}

static Axis *cheapest_axis(Distribution *distribution, const Group *group, double *least)
{
    Axis *best = NULL;
    *least = INFINITY;
    EACH (array, group->arrays)
        for (int i = 0; i < array->rank; i++) {
            Axis *axis = array->axes[i];
            if (axis->arrays.items[0] != array)
                continue;
            axis->is_split = true;
            double cost = cost_of(distribution, group);
            axis->is_split = false;
            best = cost < *least ? axis : best;
            *least = fmin(cost, *least);
        }
    return best;
}

/* Replicates the arrays of the first loop that cannot run on the split axis, or else those that lack that. */
static void check_axis(Distribution *distribution, const Group *group, const Axis *axis)
{
    EACH (choice, group->loops) {
        const char *obstacle = map_loop(distribution, choice, false).obstacle;
        References references = obstacle ? references_in(distribution, choice) : (References){0};
        EACH (reference, references)
            replicate(distribution, reference.array, "the loop at line %d %s",
                      line_number(distribution->arena, choice->loop), obstacle);
        if (obstacle)
            return;
    }
    EACH (array, group->arrays)
        if (!has_array(axis, array))
            replicate(distribution, array, "none of its dimensions runs along the one in which `%s` is split",
                      axis->arrays.items[0]->variable->name);
}

void choose_axes(Distribution *distribution, Group *group)
{
    double cost;
    find_axes(distribution, group);
    Axis *main_axis = cheapest_axis(distribution, group, &cost);
    main_axis->is_split = true;
    check_axis(distribution, group, main_axis);
    if (distribution->has_changed)
        return;
    const Array *first = group->arrays.items[0];
    for (int i = 0; i < first->rank; i++)
        if (first->axes[i] != main_axis && first->axes[i]->arrays.count == group->arrays.count) {
            first->axes[i]->is_split = true;
            first->axes[i]->is_split = cost_of(distribution, group) <= cost;
        }
    EACH (choice, group->loops) {
        Mapping mapping = map_loop(distribution, choice, true);
        choice->dvmh->home = mapping.home;
        choice->dvmh->exchanges = mapping.exchanges;
    }
}

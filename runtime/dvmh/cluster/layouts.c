/* Resolves templates and alignments, so that the cluster learns only which blocks each rank has of each array. */
#include "runtime/cluster_abi.h"
#include "runtime/dvmh/cluster/blocks.h"
#include "runtime/memory/memory.h"

#include <stdlib.h>
#include <string.h>

/* What the positions along one axis of the grid have. */
typedef struct {
    int64_t dimension; /* or as in a HeddleLink; a pinned array is one index, which a single position has */
    Block *blocks;
} Axis;

typedef struct Layout {
    struct Layout *next;
    const char *first, *where;
    int64_t bytes; /* 0 for a template */
    int64_t rank, element_size, extents[HEDDLE_DVMH_MAX_RANK];
    int64_t axis_count, sides[HEDDLE_DVMH_MAX_RANK];
    Axis axes[HEDDLE_DVMH_MAX_RANK];
    const char *base; /* or NULL */
    int64_t link_count;
    HeddleLink links[HEDDLE_DVMH_MAX_RANK];
    bool is_mapped, is_being_placed;
} Layout;

static Layout *layouts;

static Layout *layout_at(const void *first)
{
    Layout *layout = layouts;
    while (layout && layout->first != first)
        layout = layout->next;
    return layout;
}

/* No result depends on a distribution, so the program goes on. */
static void give_up(Layout *layout, const char *fault)
{
    if (layout->is_mapped)
        fprintf(stderr, "%s: warning: %s, so Heddle chooses the distribution itself\n", layout->where, fault);
    layout->is_mapped = false;
}

static void set_grid(Layout *layout, int64_t axis_count)
{
    for (int64_t i = 0; i < layout->axis_count; i++)
        free((void *)layout->axes[i].blocks);
    layout->axis_count = axis_count;
    if (axis_count)
        heddle_grid_of_ranks(axis_count, layout->sides);
    for (int64_t i = 0; i < axis_count; i++)
        layout->axes[i] = (Axis){HEDDLE_EVERYWHERE, (Block *)heddle_allocate((size_t)layout->sides[i], sizeof(Block))};
}

static void forget(Layout *layout)
{
    for (Layout **link = &layouts; *link;) {
        if ((*link)->base == layout->first)
            (*link)->base = NULL;
        if (*link == layout)
            *link = layout->next;
        else
            link = &(*link)->next;
    }
    if (layout->bytes)
        heddle_unplace_array(layout->first);
    set_grid(layout, 0);
    free(layout);
}

void heddle_dvmh_destroy(const void *first)
{
    if (layout_at(first))
        forget(layout_at(first));
}

/* Whatever was there has been freed in a way that the compiler could not see. */
static Layout *create(const char *first, int64_t bytes)
{
    for (Layout *old = layouts, *next; old; old = next) {
        next = old->next;
        if (old->first == first || (old->first < first + bytes && first < old->first + old->bytes))
            forget(old);
    }
    Layout *layout = heddle_allocate(1, sizeof(Layout));
    *layout = (Layout){layouts, first, .bytes = bytes};
    return layouts = layout;
}

void heddle_dvmh_create_array(const void *first, int64_t bytes)
{
    if (first && bytes > 0)
        create(first, bytes);
}

void heddle_dvmh_create_template(const void *name, int64_t rank, const int64_t *extents)
{
    Layout *layout = create(name, 0);
    layout->rank = rank;
    memcpy(layout->extents, extents, (size_t)rank * sizeof(int64_t));
}

void heddle_dvmh_begin_mapping(const void *first, int64_t rank, const int64_t *sizes, const char *where)
{
    Layout *layout = layout_at(first);
    if (!layout)
        return;
    set_grid(layout, 0);
    layout->base = NULL;
    layout->where = where;
    layout->rank = layout->bytes ? rank : layout->rank;
    layout->is_mapped = layout->rank == rank;
    for (int64_t i = 0; layout->bytes && i < rank; i++) {
        layout->is_mapped &= sizes[i] > 0;
        layout->extents[i] = sizes[i] > 0 ? (i ? sizes[i - 1] : layout->bytes) / sizes[i] : 0;
        layout->element_size = sizes[i];
    }
    for (int64_t i = 0; i < layout->rank; i++)
        if (layout->extents[i] < 1)
            give_up(layout, "a dimension is empty");
}

void heddle_dvmh_split(const void *first, const HeddleSplit *split, const void *values)
{
    Layout *layout = layout_at(first);
    if (!layout || !layout->is_mapped)
        return;
    if (!layout->axis_count)
        set_grid(layout, split->axis_count);
    Axis *axis = &layout->axes[split->axis];
    axis->dimension = split->dimension;
    const char *fault =
        heddle_split_extent(layout->extents[split->dimension], split, values, layout->sides[split->axis], axis->blocks);
    if (fault)
        give_up(layout, fault);
}

void heddle_dvmh_align(const void *first, const void *base, int64_t link_count, const HeddleLink *links)
{
    Layout *layout = layout_at(first);
    if (!layout || !layout->is_mapped)
        return;
    layout->base = base;
    layout->link_count = link_count;
    memcpy(layout->links, links, (size_t)link_count * sizeof(HeddleLink));
}

static bool stays_within(const Layout *layout, const Layout *base)
{
    for (int64_t i = 0; i < base->rank; i++) {
        HeddleLink link = layout->links[i];
        __int128 last =
            link.offset + (link.dimension < 0 ? 0 : (__int128)link.scale * (layout->extents[link.dimension] - 1));
        if (link.dimension != HEDDLE_EVERYWHERE &&
            (link.offset < 0 || link.offset >= base->extents[i] || last < 0 || last >= base->extents[i]))
            return false;
    }
    return true;
}

static void follow_base(Layout *layout, const Layout *base)
{
    layout->is_mapped = true;
    if (layout->link_count != base->rank || !stays_within(layout, base)) {
        give_up(layout, "the array reaches beyond what it is aligned with");
        return;
    }
    set_grid(layout, base->axis_count);
    for (int64_t i = 0; i < base->axis_count; i++) {
        const Axis *along = &base->axes[i];
        HeddleLink link = along->dimension < 0 ? (HeddleLink){along->dimension} : layout->links[along->dimension];
        if (link.dimension == HEDDLE_EVERYWHERE)
            continue;
        if (link.dimension == HEDDLE_PINNED || !link.scale)
            link = (HeddleLink){HEDDLE_PINNED, 1, link.offset};
        layout->axes[i].dimension = link.dimension;
        for (int64_t position = 0; position < base->sides[i]; position++)
            heddle_follow_link(along->blocks[position], link, link.dimension < 0 ? 1 : layout->extents[link.dimension],
                               layout->axes[i].blocks[position]);
    }
}

/* A dimension of one index, which changes no address, pins the array to a position. */
static void tell_cluster(const Layout *layout)
{
    HeddleDimension dimensions[2 * HEDDLE_DVMH_MAX_RANK];
    int64_t count = 0;
    for (int64_t i = 0; i < layout->axis_count; i++)
        if (layout->axes[i].dimension == HEDDLE_PINNED)
            dimensions[count++] = (HeddleDimension){1, i, (const Block *)layout->axes[i].blocks};
    for (int64_t i = 0; i < layout->rank; i++)
        dimensions[count + i] = (HeddleDimension){layout->extents[i], -1};
    for (int64_t i = 0; i < layout->axis_count; i++) {
        const Axis *axis = &layout->axes[i];
        if (axis->dimension >= 0)
            dimensions[count + axis->dimension] =
                (HeddleDimension){layout->extents[axis->dimension], i, (const Block *)axis->blocks};
    }
    heddle_place_array(layout->first, layout->element_size, layout->axis_count, count + layout->rank, dimensions);
}

static void place(Layout *layout)
{
    if (layout->is_being_placed)
        return;
    layout->is_being_placed = true;
    const Layout *base = layout->base ? layout_at(layout->base) : NULL;
    if (base && base != layout && base->is_mapped)
        follow_base(layout, base);
    else if (layout->base)
        layout->is_mapped = false;
    bool is_split = false;
    for (int64_t i = 0; layout->is_mapped && i < layout->axis_count; i++)
        is_split |= layout->axes[i].dimension >= 0;
    /* What every rank has all of is best left to the cluster, which copies it to whoever reads it. */
    if (layout->bytes && is_split)
        tell_cluster(layout);
    else if (layout->bytes)
        heddle_unplace_array(layout->first);
    for (Layout *other = layouts; other; other = other->next)
        if (other->base == layout->first)
            place(other);
    layout->is_being_placed = false;
}

void heddle_dvmh_end_mapping(const void *first)
{
    if (layout_at(first))
        place(layout_at(first));
}

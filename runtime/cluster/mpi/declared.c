/* The distributions that the program declares. They only guide the choice of partitions. */
#include "runtime/cluster/mpi/ranks.h"

#include <stdlib.h>
#include <string.h>

typedef struct Placement {
    struct Placement *next;
    Interval bytes;
    int64_t element_size, axis_count, dimension_count, *sides;
    HeddleDimension dimensions[];
} Placement;

static Placement *placements;

int64_t heddle_declarations;

void heddle_unplace_array(const void *first)
{
    Placement **link = &placements;
    while (*link && (*link)->bytes.begin != (uintptr_t)first)
        link = &(*link)->next;
    Placement *placement = *link;
    if (!placement)
        return;
    *link = placement->next;
    for (int64_t d = 0; d < placement->dimension_count; d++)
        free((void *)placement->dimensions[d].blocks);
    free(placement->sides);
    free(placement);
    heddle_declarations++;
}

void heddle_place_array(const void *first, int64_t element_size, int64_t axis_count, int64_t dimension_count,
                        const HeddleDimension *dimensions)
{
    heddle_unplace_array(first);
    Placement *placement = heddle_allocate(1, sizeof(Placement) + ((size_t)dimension_count * sizeof(HeddleDimension)));
    *placement = (Placement){placements, .element_size = element_size, axis_count, dimension_count,
                             heddle_allocate((size_t)axis_count, sizeof(int64_t))};
    heddle_grid_of_ranks(axis_count, placement->sides);
    uintptr_t bytes = (uintptr_t)element_size;
    for (int64_t d = 0; d < dimension_count; d++) {
        HeddleDimension *own = &placement->dimensions[d];
        *own = (HeddleDimension){dimensions[d].extent, dimensions[d].axis};
        bytes *= (uintptr_t)own->extent;
        size_t size = own->axis < 0 ? 0 : (size_t)placement->sides[own->axis] * sizeof *own->blocks;
        if (size)
            own->blocks = (const int64_t (*)[2])memcpy(heddle_allocate(1, size), dimensions[d].blocks, size);
    }
    placement->bytes = (Interval){(uintptr_t)first, (uintptr_t)first + bytes};
    placements = placement;
    heddle_declarations++;
}

int heddle_declared_owner(uintptr_t address, int64_t *axes)
{
    const Placement *placement = placements;
    while (placement && (address < placement->bytes.begin || address >= placement->bytes.end))
        placement = placement->next;
    if (!placement)
        return -1;
    int64_t element = (int64_t)(address - placement->bytes.begin) / placement->element_size, rank = 0;
    *axes = 0;
    for (int64_t d = placement->dimension_count; d-- > 0; element /= placement->dimensions[d].extent) {
        const HeddleDimension *own = &placement->dimensions[d];
        if (own->axis < 0)
            continue;
        int64_t index = element % own->extent, position = placement->sides[own->axis] - 1;
        while (position && (index < own->blocks[position][0] || index >= own->blocks[position][1]))
            position--;
        for (int64_t axis = own->axis + 1; axis < placement->axis_count; axis++)
            position *= placement->sides[axis];
        rank += position;
        *axes += own->extent > 1 && placement->sides[own->axis] > 1;
    }
    return rank < heddle_ledger.size ? (int)rank : -1;
}

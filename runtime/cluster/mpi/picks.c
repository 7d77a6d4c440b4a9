/* What each rank reads through index arrays, found on rank 0 by scanning the indices of its iterations. */
#include "runtime/cluster/mpi/ranks.h"

#include <string.h>

/* An array is picked in grains. A gap of less than one costs more to keep track of than to send. */
enum { LEAST_GRAIN = 256, MOST_GRAINS = 1 << 17 };

static int64_t index_at(const HeddleReach *reach, int64_t offset)
{
    uint64_t bits = 0;
    int spare = 64 - (8 * (int)reach->width);
    memcpy(&bits, reach->indices + offset, (size_t)reach->width);
    return reach->flags & HEDDLE_SCAN_UNSIGNED ? (int64_t)bits : (int64_t)(bits << spare) >> spare;
}

/* Each grain keeps the least and the greatest of its bytes that are read. */
static void pick_elements(Intervals *picks, const HeddleReach *reach, uintptr_t base, Interval hull)
{
    static Interval grains[MOST_GRAINS];
    int shift = __builtin_ctz(LEAST_GRAIN);
    while ((hull.end - hull.begin) >> shift >= MOST_GRAINS)
        shift++;
    size_t count = ((hull.end - hull.begin) >> shift) + 1;
    memset(grains, 0, count * sizeof(Interval));
    for (int64_t offset = reach->range.begin; offset < reach->range.end; offset += reach->range.stride) {
        uintptr_t begin =
                      base + (uintptr_t)reach->origin + ((uintptr_t)reach->scale * (uintptr_t)index_at(reach, offset)),
                  end = begin + (uintptr_t)reach->size;
        if (end <= hull.begin || begin >= hull.end)
            continue;
        Interval *grain = &grains[begin > hull.begin ? (begin - hull.begin) >> shift : 0];
        *grain =
            (Interval){grain->end && grain->begin < begin ? grain->begin : begin, grain->end > end ? grain->end : end};
    }
    for (const Interval *grain = grains; grain != grains + count; grain++) {
        const Interval *last = picks->count ? &picks->items[picks->count - 1] : NULL;
        if (grain->end)
            heddle_add_interval(picks, last && grain->begin < last->end + LEAST_GRAIN ? last->begin : grain->begin,
                                grain->end);
    }
}

/* A device gets one piece, since each copy to it is dear. */
static void put_reach(Message *layout, const HeddleReach *reach, const HeddleSection *section, bool is_for_device)
{
    static Intervals picks;
    picks.count = 0;
    if (reach->bytes.end == INT64_MAX) {
        heddle_add_interval(&picks, 0, UINTPTR_MAX);
    } else {
        uintptr_t base = (uintptr_t)section->base;
        Interval hull = {base + (uintptr_t)clamp(reach->bytes.begin, section->bytes.begin, section->bytes.end),
                         base + (uintptr_t)clamp(reach->bytes.end, section->bytes.begin, section->bytes.end)};
        if (reach->scale && !is_for_device && hull.begin < hull.end)
            pick_elements(&picks, reach, base, hull);
        else
            heddle_add_interval(&picks, hull.begin, hull.end);
    }
    heddle_put_intervals(layout, &picks);
}

void heddle_put_picks(Message *layout, const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch,
                      const HeddleBox *boxes, int count)
{
    const HeddleFootprint *footprint = &launch->footprint;
    HeddleReach reaches[footprint->count];
    for (const HeddleBox *box = boxes; box != boxes + count; box++) {
        for (int64_t i = 0; i < footprint->count; i++)
            reaches[i] = (HeddleReach){{INT64_MIN, INT64_MAX}};
        if (heddle_points_in(box) > 0)
            nest->narrow(launch->arguments, reaches, box->begin[0], box->end[0]);
        for (int64_t i = 0; i < footprint->count; i++)
            put_reach(layout, &reaches[i], &footprint->accesses[i].section, nest->on_device);
    }
}

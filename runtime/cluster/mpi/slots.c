/* Launches that are described alike share a slot, whose exchange is planned once. */
#include "runtime/cluster/mpi/ranks.h"

#include <string.h>

static Slot slots[EXCHANGE_SLOTS];

/* Fields that the compiler leaves unset become zeros, so that equal launches have equal descriptions. */
static HeddleAccess cleaned(const HeddleAccess *access)
{
    if (access->flags & HEDDLE_ACCESS_HOST_ONLY)
        return (HeddleAccess){.flags = HEDDLE_ACCESS_HOST_ONLY};
    const HeddleSection *section = &access->section;
    HeddleAccess clean = {
        {section->base, {section->bytes.begin, section->bytes.end}, section->table_count, .tables_exist = 1},
        access->flags};
    memcpy(clean.section.tables, section->tables, (size_t)section->table_count * sizeof(HeddleRange));
    if (access->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE)) {
        clean.slope = access->slope;
        clean.rest_begin = access->rest_begin;
        clean.rest_end = access->rest_end;
    }
    return clean;
}

HeddleBox heddle_whole_box(const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch)
{
    HeddleBox whole = {.end = {1, 1, 1}};
    for (int d = 0; d < nest->on_ranks->rank; d++) {
        whole.begin[d] = launch->on_threads.box.begin[d];
        whole.end[d] = launch->on_threads.box.end[d];
    }
    return whole;
}

static void describe(Message *description, const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch,
                     const Intervals *tables)
{
    const HeddleFootprint *footprint = &launch->footprint;
    Iterations iterations = {{NULL, footprint->count, footprint->begin, footprint->end},
                             heddle_whole_box(nest, launch)};
    description->size = 0;
    heddle_put_symbol(description, nest);
    heddle_put(description, &iterations, sizeof iterations);
    for (const HeddleAccess *access = footprint->accesses; access != footprint->accesses + footprint->count; access++) {
        HeddleAccess clean = cleaned(access);
        size_t motion_bytes = access->motions ? (size_t)(access->section.table_count + 1) * sizeof(HeddleMotion) : 0;
        heddle_put(description, &clean, sizeof clean);
        heddle_put_word(description, (int64_t)motion_bytes);
        heddle_put(description, access->motions, motion_bytes);
    }
    heddle_put_intervals(description, tables);
    for (const Interval *table = tables->items; table != tables->items + tables->count; table++)
        heddle_put(description, local(table->begin), table->end - table->begin);
    if (nest->narrow) {
        heddle_put_word(description, heddle_watched_changes);
        heddle_put(description, launch->narrowing_inputs, (size_t)nest->narrowing_input_count * sizeof(int64_t));
    }
}

static void read_description(Slot *slot)
{
    Message *description = &slot->description;
    Iterations *iterations = &slot->exchange.iterations;
    description->read = 0;
    slot->nest = heddle_take_symbol(description);
    *iterations = *(const Iterations *)heddle_take(description, sizeof(Iterations));
    iterations->footprint.accesses = slot->accesses = heddle_reserve(
        slot->accesses, &slot->access_capacity, (size_t)iterations->footprint.count, sizeof(HeddleAccess));
    for (int64_t i = 0; i < iterations->footprint.count; i++) {
        slot->accesses[i] = *(const HeddleAccess *)heddle_take(description, sizeof(HeddleAccess));
        size_t motion_bytes = (size_t)heddle_take_word(description);
        slot->accesses[i].motions = motion_bytes ? heddle_take(description, motion_bytes) : NULL;
    }
    slot->tables_at = description->read;
    slot->exchange.is_pipeline = slot->nest->on_ranks->flags & HEDDLE_NEST_PIPELINE;
}

static void read_layout(Slot *slot)
{
    Exchange *exchange = &slot->exchange;
    const HeddleBox *whole = &exchange->iterations.whole;
    size_t ranks = (size_t)heddle_ledger.size,
           pick_count = slot->nest->narrow ? ranks * (size_t)exchange->iterations.footprint.count : 0;
    slot->layout.read = 0;
    exchange->boxes = heddle_take(&slot->layout, ranks * sizeof(HeddleBox));
    slot->picks = heddle_reserve(slot->picks, &slot->pick_capacity, pick_count, sizeof(Intervals));
    for (size_t i = 0; i < pick_count; i++)
        slot->picks[i] = heddle_take_intervals(&slot->layout);
    exchange->iterations.picks = pick_count ? slot->picks : NULL;
    memset(slot->is_cut, 0, sizeof slot->is_cut);
    for (const HeddleBox *box = exchange->boxes; box != exchange->boxes + ranks; box++)
        for (int d = 0; d < HEDDLE_MAX_RANK && heddle_points_in(box) > 0; d++)
            slot->is_cut[d] |= box->begin[d] != whole->begin[d] || box->end[d] != whole->end[d];
    exchange->epoch = 0;
    slot->interior = (HeddleBox){0};
    slot->runs = slot->interior_searches = slot->strip_count = 0;
}

Slot *heddle_slot_for(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, const Intervals *tables)
{
    static Message description;
    static int next;
    describe(&description, nest, launch, tables);
    for (Slot *slot = slots; slot != slots + EXCHANGE_SLOTS; slot++)
        if (slot->nest == nest && slot->description.size == description.size &&
            memcmp(slot->description.bytes, description.bytes, description.size) == 0)
            return slot;
    Slot *slot = &slots[next];
    next = (next + 1) % EXCHANGE_SLOTS;
    slot->description.size = slot->layout.size = 0;
    slot->moves = 0;
    heddle_put(&slot->description, description.bytes, description.size);
    read_description(slot);
    return slot;
}

void heddle_lay_out(Slot *slot, const HeddleDeviceLaunch *launch, const Partition *partition)
{
    size_t size = (size_t)heddle_ledger.size * sizeof(HeddleBox);
    slot->load = partition->load;
    if (!slot->layout.size || memcmp(slot->layout.bytes, partition->boxes, size) != 0) {
        slot->layout.size = 0;
        heddle_put(&slot->layout, partition->boxes, size);
        if (slot->nest->narrow)
            heddle_put_picks(&slot->layout, slot->nest, launch, partition->boxes, heddle_ledger.size);
        read_layout(slot);
    }
    if (!heddle_is_planned(&heddle_ledger, &slot->exchange))
        heddle_plan_exchange(&heddle_ledger, &slot->exchange);
}

void heddle_put_slot(Message *order, const Slot *slot)
{
    heddle_put_word(order, slot - slots);
    const Message *const parts[] = {&slot->description, &slot->layout};
    for (int i = 0; i < 2; i++) {
        heddle_put_word(order, slot->runs ? 0 : (int64_t)parts[i]->size);
        heddle_put(order, parts[i]->bytes, slot->runs ? 0 : parts[i]->size);
    }
}

/* The tables' bytes are the latest, so a worker may put them into its mirror whoever owns them. */
static void mirror_tables(Slot *slot)
{
    slot->description.read = slot->tables_at;
    const Intervals tables = heddle_take_intervals(&slot->description);
    for (const Interval *table = tables.items; table != tables.items + tables.count; table++)
        memcpy(local(table->begin), heddle_take(&slot->description, table->end - table->begin),
               table->end - table->begin);
}

Slot *heddle_take_slot(Message *order)
{
    Slot *slot = &slots[heddle_take_word(order)];
    Message *const parts[] = {&slot->description, &slot->layout};
    for (int i = 0; i < 2; i++) {
        size_t size = (size_t)heddle_take_word(order);
        const void *bytes = heddle_take(order, size);
        if (heddle_ledger.rank && size) {
            parts[i]->size = 0;
            heddle_put(parts[i], bytes, size);
            (i ? read_layout : read_description)(slot);
        }
    }
    if (heddle_ledger.rank)
        mirror_tables(slot);
    if (!heddle_is_planned(&heddle_ledger, &slot->exchange))
        heddle_plan_exchange(&heddle_ledger, &slot->exchange);
    slot->runs++;
    return slot;
}

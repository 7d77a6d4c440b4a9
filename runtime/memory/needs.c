/* Turns a footprint into intervals of addresses. */
#include "runtime/memory/memory.h"

#include <string.h>

/* The host gets the pieces of a strided section one by one if they are this much apart, and not too many. */
enum { SPARSENESS = 4, MOST_PIECES = 1 << 20, MOST_ROWS = 1 << 24 };
/* A kernel may start from a pointer a little beside what it touches. */
enum { MARGIN = 1 << 20 };

typedef struct {
    Needs *needs; /* NULL to follow the tables only */
    HeddleAccess access;
    Lattice lattice;        /* if it has pieces, only those bytes of the section count */
    const Intervals *picks; /* or only these */
} Walk;

static void add_bytes(const Walk *walk, uintptr_t begin, uintptr_t end)
{
    Needs *needs = walk->needs;
    int64_t flags = walk->access.flags;
    heddle_add_interval(&needs->all, begin, end);
    bool is_overwritten = (flags & (HEDDLE_ACCESS_WRITES | HEDDLE_ACCESS_COVERS)) == HEDDLE_ACCESS_WRITES &&
                          heddle_intervals_hold(&needs->covered, begin, end);
    if (!is_overwritten)
        heddle_add_interval(flags & HEDDLE_ACCESS_COVERS  ? &needs->covered
                            : flags & HEDDLE_ACCESS_SOLID ? &needs->solid
                                                          : &needs->loose,
                            begin, end);
    if (flags & HEDDLE_ACCESS_WRITES)
        heddle_add_interval(&needs->written, begin, end);
}

static bool add_row(const Walk *walk, uintptr_t base)
{
    const HeddleAccess *access = &walk->access;
    uintptr_t begin = base + (uintptr_t)access->section.bytes.begin, end = base + (uintptr_t)access->section.bytes.end;
    uintptr_t anchor = base + HEDDLE_MIRROR_SHIFT;
    walk->needs->spread |=
        (anchor ^ (begin + HEDDLE_MIRROR_SHIFT - MARGIN)) | (anchor ^ (end + HEDDLE_MIRROR_SHIFT + MARGIN));
    if (end < begin)
        return false;
    if (!walk->lattice.pieces && !walk->picks)
        add_bytes(walk, begin, end);
    for (int64_t piece = 0; piece < walk->lattice.pieces; piece++) {
        const HeddleRange *bytes = &access->section.bytes;
        int64_t first = heddle_piece_of(&walk->lattice, piece);
        add_bytes(walk, base + (uintptr_t)clamp(first, bytes->begin, bytes->end),
                  base + (uintptr_t)clamp(first + walk->lattice.width, bytes->begin, bytes->end));
    }
    for (size_t i = 0; walk->picks && i < walk->picks->count; i++) {
        Interval pick = walk->picks->items[i];
        add_bytes(walk, pick.begin > begin ? pick.begin : begin, pick.end < end ? pick.end : end);
    }
    return true;
}

static bool follow(const Walk *walk, int64_t level, uintptr_t base)
{
    const HeddleSection *section = &walk->access.section;
    if (level == section->table_count)
        return !walk->needs || add_row(walk, base);
    const HeddleRange *table = &section->tables[level];
    int64_t span;
    if (table->stride <= 0 || __builtin_sub_overflow(table->end, table->begin, &span) ||
        span / table->stride > MOST_ROWS)
        return false;
    if (span <= 0)
        return true;
    Interval entries = {base + (uintptr_t)table->begin, base + (uintptr_t)table->end - 1 + sizeof(void *)};
    if (entries.end < entries.begin ||
        (!section->tables_exist && !heddle_readable(local(entries.begin), (int64_t)(entries.end - entries.begin))))
        return false;
    heddle_fetch(ONLY(entries));
    if (walk->needs)
        heddle_add_interval(&walk->needs->tables, entries.begin, entries.end);
    for (int64_t offset = 0; offset < span; offset += table->stride) {
        uintptr_t entry;
        memcpy(&entry, local(entries.begin) + offset, sizeof entry);
        if (entry && !follow(walk, level + 1, entry))
            return false;
    }
    return true;
}

/* Keeps what lies between `low` and `high` of a range whose offsets are `stride` apart. */
static void clip(HeddleRange *range, __int128 low, __int128 high, int64_t stride)
{
    if (low > range->begin)
        range->begin = low < range->end ? range->begin + (int64_t)((low - range->begin) / stride * stride) : range->end;
    if (high < range->end)
        range->end = high > range->begin ? (int64_t)high : range->begin;
}

/* Keeps what the iterations from `begin` to `end` reach of a range that moves with them. Returns whether it could. */
static bool narrow(const HeddleAccess *access, int64_t begin, int64_t end, HeddleRange *range)
{
    __int128 first = (__int128)access->slope * begin, last = (__int128)access->slope * (end - 1);
    __int128 low = (first < last ? first : last) + access->rest_begin,
             high = (first < last ? last : first) + access->rest_end;
    bool is_exact = low == range->begin && high == range->end;
    clip(range, low, high, access->flags & HEDDLE_ACCESS_ROWS_MOVE ? range->stride : 1);
    return is_exact;
}

/* Iterations of the root. */
typedef struct {
    int64_t begin, end;
    bool on_host;
} Part;

/* Keeps what a box of iterations reaches. Returns whether it is certain to reach all that is left, if the whole is. */
static bool narrow_to_box(Walk *walk, HeddleBox box, Part part)
{
    HeddleSection *section = &walk->access.section;
    box.begin[0] = part.begin;
    box.end[0] = part.end;
    for (int64_t level = 0; level <= section->table_count; level++) {
        bool is_table = level < section->table_count;
        HeddleRange *range = is_table ? &section->tables[level] : &section->bytes;
        Lattice lattice;
        if (!heddle_find_lattice(&lattice, &walk->access.motions[level], &box))
            return false;
        clip(range, lattice.first, lattice.end, is_table && range->stride > 0 ? range->stride : 1);
        if (!is_table)
            walk->lattice = lattice;
    }
    return walk->lattice.is_exact;
}

/* The host's last, incomplete pass may reach one iteration further than the pieces do. */
static void find_host_pieces(Walk *walk, Part part)
{
    const HeddleAccess *access = &walk->access;
    HeddleRange range = access->section.bytes;
    int64_t step = access->slope < 0 ? -access->slope : access->slope, count = part.end - part.begin,
            width = access->rest_end - access->rest_begin;
    if (narrow(access, part.begin, part.end, &range) && step / SPARSENESS >= width && count <= MOST_PIECES &&
        !access->section.table_count)
        walk->lattice = (Lattice){range.begin, width, {step}, {count}, count};
}

static Walk walk_for(Needs *needs, const HeddleFootprint *footprint, const HeddleAccess *whole, Part part)
{
    const Portion *portion = footprint->portion;
    bool moves = whole->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE);
    int64_t width = moves ? whole->rest_end - whole->rest_begin : 0;
    Walk walk = {needs, *whole};
    HeddleAccess *access = &walk.access;
    bool is_part = portion || part.begin != footprint->begin || part.end != footprint->end;
    if (!is_part && part.on_host && access->flags & HEDDLE_ACCESS_BYTES_MOVE && part.end > part.begin)
        find_host_pieces(&walk, part);
    if (is_part && moves)
        narrow(whole, part.begin, part.end,
               access->flags & HEDDLE_ACCESS_ROWS_MOVE ? &access->section.tables[0] : &access->section.bytes);

    bool is_exact = access->flags & HEDDLE_ACCESS_ROWS_MOVE
                        ? width == 1
                        : access->flags & HEDDLE_ACCESS_BYTES_MOVE && width == whole->slope;
    if (portion && whole->motions)
        is_exact = narrow_to_box(&walk, portion->box, part);
    else if (portion && portion->picks)
        walk.picks = &portion->picks[whole - footprint->accesses];
    if ((is_part && !is_exact) || part.on_host)
        access->flags &= ~HEDDLE_ACCESS_COVERS;
    return walk;
}

static bool add_accesses(Needs *needs, const HeddleFootprint *footprint, Part part, bool that_cover)
{
    for (const HeddleAccess *access = footprint->accesses; access != footprint->accesses + footprint->count; access++) {
        if ((!part.on_host && access->flags & HEDDLE_ACCESS_HOST_ONLY) ||
            !(access->flags & HEDDLE_ACCESS_COVERS) == that_cover)
            continue;
        Walk walk = walk_for(needs, footprint, access, part);
        if (walk.access.section.bytes.begin < walk.access.section.bytes.end &&
            !follow(&walk, 0, (uintptr_t)access->section.base))
            return false;
    }
    heddle_normalize(&needs->covered);
    return true;
}

bool heddle_find_needs(Needs *needs, const HeddleFootprint *footprint, int64_t begin, int64_t end, bool on_host)
{
    Intervals *const lists[] = {&needs->all,   &needs->written, &needs->covered,
                                &needs->solid, &needs->loose,   &needs->tables};
    enum { LIST_COUNT = sizeof lists / sizeof lists[0] };
    for (int i = 0; i < LIST_COUNT; i++)
        lists[i]->count = 0;
    needs->spread = 0;
    const Part part = {begin, end, on_host};
    if (!add_accesses(needs, footprint, part, true) || !add_accesses(needs, footprint, part, false))
        return false;
    for (int i = 0; i < LIST_COUNT; i++)
        heddle_normalize(lists[i]);
    return true;
}

void heddle_announce_tables(const HeddleSection *sections, int64_t count)
{
    for (const HeddleSection *section = sections; heddle_in_span && section != sections + count; section++)
        if (section->table_count && section->bytes.begin < section->bytes.end &&
            !follow(&(Walk){.access.section = *section}, 0, (uintptr_t)section->base))
            heddle_end_span();
}

/* Data has a copy on the host and one on a device. Transfers follow what the directives let a runtime believe, and an
 * access is judged by which copy really has the newest value. */
#include "runtime/check/internal.h"

enum {
    HOST_IS_OLD = 1,
    DEVICE_IS_OLD = 2,
    DEVICE_HOLDS = 4, /* as the runtime believes */
    HOST_LACKS = 8    /* likewise */
};

typedef uint8_t Transition(uint8_t state);

static struct {
    Issued issued;
    uint64_t serial, births;
    bool is_open, is_on_host, is_in_host_section;
} region;

static uint8_t to_device(uint8_t state)
{
    return state & DEVICE_HOLDS ? state : DEVICE_HOLDS | (state & HOST_IS_OLD ? HOST_IS_OLD | DEVICE_IS_OLD : 0);
}

static uint8_t to_host(uint8_t state)
{
    return state & HOST_LACKS ? DEVICE_HOLDS | (state & DEVICE_IS_OLD ? HOST_IS_OLD | DEVICE_IS_OLD : 0) : state;
}

static uint8_t trust_host(uint8_t state)
{
    return state & HOST_IS_OLD;
}

static uint8_t drop_result(uint8_t state)
{
    return state & HOST_LACKS ? HOST_IS_OLD : state;
}

static uint8_t *states_of(Object *object)
{
    return table_of(object, COPIES_TABLE, 1);
}

static void change(Object *object, uintptr_t address, uintptr_t size, Transition *transition)
{
    if (address - object->start >= object->size || (transition != to_device && !object->tables[COPIES_TABLE]))
        return;
    Facts *facts = facts_of(object);
    if (transition == to_device && facts->is_all_on_device)
        return;
    facts->is_all_on_device =
        transition == to_host ? facts->is_all_on_device : transition == to_device && size >= object->size;
    Cells cells = cells_of(object, address, size);
    uint8_t *states = states_of(object), next[HOST_LACKS * 2];
    for (int state = 0; state < COUNT(next); state++)
        next[state] = transition((uint8_t)state);
    for (uintptr_t cell = cells.first; cell < cells.end; cell++)
        states[cell] = next[states[cell]];
}

// NOLINTNEXTLINE(misc-no-recursion): once for each subscript
static void change_section(Object *object, const Issued *issued, const Mention *mention, int dimension,
                           uintptr_t address, Transition *transition)
{
    int64_t stride = size_of(issued, mention, dimension + 1);
    int64_t size = dimension ? size_of(issued, mention, dimension) : (int64_t)(object->start + object->size - address);
    const Subscript *subscript = &mention->subscripts.items[dimension];
    Widths range = widths_of(issued, subscript, (Widths){0, (size / stride) - 1});
    range = (Widths){range.low > 0 ? range.low : 0, range.high < size / stride ? range.high : (size / stride) - 1};
    if (dimension + 1 == mention->subscripts.count && range.low <= range.high)
        change(object, address + (uintptr_t)(range.low * stride), (uintptr_t)((range.high - range.low + 1) * stride),
               transition);
    for (int64_t i = range.low; dimension + 1 < mention->subscripts.count && i <= range.high; i++)
        change_section(object, issued, mention, dimension + 1, address + (uintptr_t)(i * stride), transition);
}

static void change_mentioned(const Issued *issued, const Mention *mention, Transition *transition)
{
    Object *object = object_at(address_of(issued, mention));
    bool is_section = mention->subscripts.count;
    for (int i = 1; i <= mention->subscripts.count; i++)
        is_section &= size_of(issued, mention, i) > 0;
    if (object && is_section)
        change_section(object, issued, mention, 0, address_of(issued, mention), transition);
    if (!object || is_section)
        return;
    change(object, object->start, object->size, transition);
    /* A table of pointers stands for its rows too. */
    bool is_table = object->variable->kind == HEDDLE_POINTER_VALUE && object->variable->rank;
    for (int64_t i = 0; is_table && i < rows_in(object, object->start); i++) {
        Object *row = object_at(row_at(object->start, i));
        if (row)
            change(row, row->start, row->size, transition);
    }
}

static Transition *transition_of(const Directive *directive)
{
    return directive->kind == DIRECTIVE_ACTUAL ? trust_host : to_host;
}

static void move_whole(Object *object, const void *directive)
{
    change(object, object->start, object->size, transition_of(directive));
}

void move_data(const Issued *issued)
{
    EACH (clause, issued->directive->clauses)
        EACH (mention, clause->mentions)
            change_mentioned(issued, mention, transition_of(issued->directive));
    if (!issued->directive->clauses.count)
        visit_objects(move_whole, issued->directive);
}

static void name_in_region(const Mention *mention, ClauseKind intent)
{
    Object *object = object_at(address_of(&region.issued, mention));
    if (!object)
        return;
    Facts *facts = facts_of(object);
    bool is_read_only = intent == CLAUSE_IN && (facts->region != region.serial || facts->read_only_base);
    facts->read_only_base = is_read_only ? address_of(&region.issued, mention) : 0;
    facts->region = region.serial;
    if (intent != CLAUSE_OUT && intent != CLAUSE_LOCAL && !region.is_on_host)
        change_mentioned(&region.issued, mention, to_device);
}

void begin_region(const Issued *issued)
{
    const Clause *targets = find_clause(issued->directive, CLAUSE_TARGETS);
    region.issued = *issued;
    region.serial++;
    region.births = birth_count;
    region.is_open = true;
    region.is_on_host = targets && !targets->allows_devices;
    region.is_in_host_section = false;
    EACH (clause, issued->directive->clauses)
        EACH (mention, clause->mentions)
            name_in_region(mention, clause->kind);
}

void end_region(void)
{
    if (!region.is_open)
        return;
    region.is_open = false;
    EACH (clause, region.issued.directive->clauses)
        EACH (mention, clause->mentions)
            if (clause->kind == CLAUSE_LOCAL || clause->kind == CLAUSE_INLOCAL)
                change_mentioned(&region.issued, mention, drop_result);
}

void set_host_section(bool is_open)
{
    region.is_in_host_section = is_open;
}

bool is_in_region(void)
{
    return region.is_open && !region.is_in_host_section;
}

/* What a region uses without naming it is copied in whole. */
static void use_in_region(Object *object)
{
    Facts *facts = facts_of(object);
    if (facts->region == region.serial)
        return;
    facts->region = region.serial;
    facts->read_only_base = 0;
    if (!region.is_on_host)
        change(object, object->start, object->size, to_device);
}

static void set_states(Object *object, Cells cells, uint8_t state)
{
    uint8_t *states = states_of(object);
    for (uintptr_t cell = cells.first; cell < cells.end; cell++)
        states[cell] = state;
}

void note_result(Object *object, Cells cells)
{
    if (!is_in_region() || object->serial > region.births)
        return;
    use_in_region(object);
    if (!region.is_on_host) {
        set_states(object, cells, HOST_IS_OLD | DEVICE_HOLDS | HOST_LACKS);
    } else if (object->tables[COPIES_TABLE]) {
        set_states(object, cells, 0);
        facts_of(object)->is_all_on_device = false;
    }
}

void note_lending(Object *object, Cells cells)
{
    uint8_t *states = object->tables[COPIES_TABLE];
    for (uintptr_t cell = cells.first; states && cell < cells.end; cell++)
        states[cell] &= is_in_region() ? ~DEVICE_IS_OLD : ~HOST_IS_OLD;
}

static void check_on_host(const Access *access, bool is_everywhere)
{
    uint8_t *states = access->object->tables[COPIES_TABLE];
    for (uintptr_t cell = access->cells.first; states && cell < access->cells.end; cell++)
        if (access->writes && is_everywhere)
            states[cell] &= DEVICE_HOLDS;
        else if (access->writes)
            states[cell] = (states[cell] & ~HOST_IS_OLD) | DEVICE_IS_OLD;
        else if ((is_in_region() ? to_host(states[cell]) : states[cell]) & HOST_IS_OLD)
            report(access, STALE_HOST, "is read on the host, but %s",
                   states[cell] & HOST_LACKS     ? "a region has written it and no `get_actual` has followed"
                   : states[cell] & DEVICE_HOLDS ? "a `get_actual` has replaced it with an older value"
                                                 : "what a region wrote there was dropped, by `local` or by `actual`");
}

static void check_on_device(const Access *access)
{
    const uint8_t *states = states_of(access->object);
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++)
        if (!(states[cell] & DEVICE_HOLDS))
            report(access, STALE_DEVICE, "is read in a region whose clauses do not bring it `in`");
        else if (states[cell] & DEVICE_IS_OLD)
            report(access, STALE_DEVICE, "is read in a region, but %s",
                   states[cell] & HOST_IS_OLD ? "its newest value was dropped, by `local` or by a misplaced transfer"
                                              : "the host has written it and no `actual` has followed");
}

void check_copies(const Access *access)
{
    Object *object = access->object;
    if (!is_in_region()) {
        /* The counter of a sequential loop is passed anew to each region. */
        check_on_host(access, access->site->flags & HEDDLE_IS_COUNTER);
        return;
    }
    /* So is a pointer, which only names an array. */
    if (object->serial > region.births || (access->site->kind == HEDDLE_POINTER_VALUE && !object->variable->rank))
        return;
    use_in_region(object);
    const Facts *facts = object->state;
    /* A heap block may hold several arrays. */
    if (access->writes && facts->read_only_base &&
        (object->variable->storage != HEDDLE_HEAP_STORAGE || facts->read_only_base == access->base))
        report(access, READ_ONLY_WRITE, "is written in a region that names it only as `in`");
    if (!access->writes && region.is_on_host)
        check_on_host(access, false);
    else if (!access->writes)
        check_on_device(access);
    else if ((facts->array || access->site->flags & HEDDLE_IS_COUNTER) && !dvmh_frame && !region.is_on_host)
        set_states(object, access->cells, DEVICE_HOLDS); /* it is assigned in both copies */
    else
        note_result(object, access->cells);
}

#include "runtime/watch/objects.h"

#include "runtime/watch/records.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_CELL = 8, MOST_SITES = 1 << 24, SITES_AT_ONCE = 1 << 12 };

_Thread_local bool is_watched_thread;
uint64_t birth_count;

static void *tree;
/* Sites remember objects, so a dead one keeps its memory, with a size of 0. */
static Object *unused;
static const HeddleSite **sites;
static uint32_t site_count;

static void *exists(void *block)
{
    if (!block)
        give_up("there is not enough memory to watch this run; try a smaller input");
    return block;
}

void *allocate(size_t size)
{
    return exists(calloc(1, size ? size : 1));
}

void *reallocate(void *block, size_t size)
{
    return exists(realloc(block, size ? size : 1));
}

void number_site(HeddleSite *site)
{
    if (site_count == MOST_SITES)
        give_up("the program has too many accesses to be watched");
    if (site_count % SITES_AT_ONCE == 0)
        sites = (const HeddleSite **)reallocate((void *)sites, sizeof *sites * (site_count + SITES_AT_ONCE));
    SiteState *state = site->state = allocate(sizeof *state);
    state->number = site_count;
    sites[site_count++] = site;
}

void heddle_watch_unit(int64_t version, HeddleSite *const *own, int64_t count)
{
    if (version != HEDDLE_WATCH_VERSION)
        give_up("a file was compiled by another version of Heddle");
    is_watched_thread = true;
    for (int64_t i = 0; i < count; i++)
        number_site(own[i]);
}

const HeddleSite *site_by_number(uint32_t number)
{
    return sites[number];
}

/* Objects that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const Object *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

Object *object_at(uintptr_t address)
{
    static Object key = {.size = 1};
    key.start = address;
    Object **found = (Object **)tfind(&key, &tree, compare);
    return found ? *found : NULL;
}

typedef struct {
    void (*visit)(Object *object, const void *context);
    const void *context;
} Visitor;

static void visit_node(const void *node, VISIT order, void *visitor)
{
    if (order == postorder || order == leaf)
        ((Visitor *)visitor)->visit(*(Object *const *)node, ((Visitor *)visitor)->context);
}

void visit_objects(void (*visit)(Object *object, const void *context), const void *context)
{
    twalk_r(tree, visit_node, &(Visitor){visit, context});
}

bool is_scalar(const Object *object, const HeddleSite *site)
{
    return !object->variable->rank &&
           (object->variable->kind != HEDDLE_OTHER_VALUE || !(site->subscript_count || site->flags & HEDDLE_IS_BULK));
}

static void bury(Object *object)
{
    tdelete(object, &tree, compare);
    for (int i = 0; i < TABLE_COUNT; i++)
        if (object->tables[i])
            free(object->tables[i]);
    free(object->state);
    *object = (Object){.next_unused = unused};
    unused = object;
}

void heddle_watch_birth(HeddleVariable *variable, void *address, int64_t size)
{
    if (!is_watched_thread || !address || size <= 0)
        return;
    Object *object = unused ? unused : allocate(sizeof *object);
    unused = object->next_unused;
    object->start = (uintptr_t)address;
    object->size = (uintptr_t)size;
    object->variable = variable;
    variable->state = object;
    object->serial = ++birth_count;
    object->shift = __builtin_ctzll((uint64_t)size | WIDEST_CELL);
    /* What it overlaps has died without notice. */
    for (Object *found; (found = *(Object **)exists(tsearch(object, &tree, compare))) != object;)
        bury(found);
}

void heddle_watch_death(void *address)
{
    Object *object = is_watched_thread ? object_at((uintptr_t)address) : NULL;
    if (object && object->start == (uintptr_t)address)
        bury(object);
}

void *make_table(Object *object, int table, size_t entry_size)
{
    object->entry_sizes[table] = (uint8_t)entry_size;
    return object->tables[table] = allocate(entry_size * (object->size >> object->shift));
}

void split_cells(Object *object, uintptr_t bits)
{
    int steps = object->shift - __builtin_ctzll(bits);
    object->shift -= steps;
    for (int table = 0; table < TABLE_COUNT; table++) {
        char *old = object->tables[table];
        size_t size = object->entry_sizes[table];
        char *entries = old ? make_table(object, table, size) : NULL;
        for (uintptr_t cell = 0; old && cell < object->size >> object->shift; cell++)
            memcpy(entries + (cell * size), old + ((cell >> steps) * size), size);
        free(old);
    }
}

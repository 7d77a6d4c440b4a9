/* The variables and heap blocks of a watched program, and what a tool keeps for each piece of them. */
#ifndef HEDDLE_RUNTIME_WATCH_OBJECTS_H
#define HEDDLE_RUNTIME_WATCH_OBJECTS_H

#include "runtime/watch_abi.h"

#include <stdbool.h>
#include <stddef.h>

/* An object's first tables belong to the loops that are under way, and the others to the tool. */
enum { MOST_LAYERS = 8, TABLE_COUNT = MOST_LAYERS + 3 };

/* HeddleVariable.state points to its latest one, which may have died and become another's since. */
typedef struct Object {
    uintptr_t start, size;
    const HeddleVariable *variable;
    uint64_t serial; /* the number of its birth */
    void *state;     /* the tool's, and freed with it */
    int shift;       /* a cell has 1 << shift bytes, and is split when an access takes only a part of one */
    uint8_t entry_sizes[TABLE_COUNT];
    void *tables[TABLE_COUNT];
    struct Object *next_unused;
} Object;

/* What HeddleSite.state points to. */
typedef struct {
    Object *last_object;
    uint32_t number;
    uint32_t marks; /* the tool's */
} SiteState;

typedef struct {
    uintptr_t first, end;
} Cells;

/* Tools keep to the program's first thread. */
extern _Thread_local bool is_watched_thread __attribute__((tls_model("initial-exec")));
extern uint64_t birth_count;

/* Zeroed. Ends the process when there is none. */
void *allocate(size_t size);
void *reallocate(void *block, size_t size);

/* Gives it a SiteState. */
void number_site(HeddleSite *site);
const HeddleSite *site_by_number(uint32_t number);

/* NULL for memory that no watched code has declared or allocated. */
Object *object_at(uintptr_t address);

static inline Object *object_accessed(const HeddleSite *site, uintptr_t address)
{
    SiteState *state = site->state;
    if (state->last_object && address - state->last_object->start < state->last_object->size)
        return state->last_object;
    return state->last_object = object_at(address);
}

void visit_objects(void (*visit)(Object *object, const void *context), const void *context);

/* Whether the access is to a variable or a member that has no subscripts, by whichever name. */
bool is_scalar(const Object *object, const HeddleSite *site);

void split_cells(Object *object, uintptr_t bits);
void *make_table(Object *object, int table, size_t entry_size);

/* Cut off at the object's end. A call outdates all earlier cells and tables of the object. */
static inline Cells cells_of(Object *object, uintptr_t address, uintptr_t size)
{
    uintptr_t offset = address - object->start, end = size < object->size - offset ? offset + size : object->size;
    if ((offset | end) & (((uintptr_t)1 << object->shift) - 1))
        split_cells(object, offset | end);
    return (Cells){offset >> object->shift, end >> object->shift};
}

/* It has an entry for each cell, which starts as zero. */
static inline void *table_of(Object *object, int table, size_t entry_size)
{
    return object->tables[table] ? object->tables[table] : make_table(object, table, entry_size);
}

#endif

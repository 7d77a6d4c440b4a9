#include "runtime/check/internal.h"

#include <string.h>

enum { DEFAULT_SHADOW = 1, DIGEST_FACTOR = 1000003 };

bool has_distributed_arrays;

static Map arrays; /* by their starts; a dead one stays, for those that are aligned with it */
static Strings names;

static uint64_t serial_at(uintptr_t start)
{
    const Object *object = object_at(start);
    return object ? object->serial : 0;
}

Array *array_at(uintptr_t start)
{
    Array *array = start ? map_get(&arrays, (const void *)start) : NULL;
    return array && array->serial == serial_at(start) ? array : NULL;
}

bool is_name_of_array(const char *name)
{
    return strings_contain(&names, name);
}

static void be_own_root(Array *array)
{
    array->placement = (Placement){&array->own, MOST_DIMENSIONS};
    for (int i = 0; i < MOST_DIMENSIONS; i++)
        array->placement.links[i] = (Link){i, 1, 0};
}

/* An array may be named before its own directive has run, as from another file. */
static Array *array_for(uintptr_t start)
{
    Array *array = array_at(start);
    if (array || !start)
        return array;
    map_put(lasting_arena(), &arrays, (const void *)start, array = NEW(lasting_arena(), Array));
    *array = (Array){start, serial_at(start), ""};
    for (int i = 0; i < MOST_DIMENSIONS; i++)
        array->shadows[i] = (Widths){DEFAULT_SHADOW, DEFAULT_SHADOW};
    be_own_root(array);
    return array;
}

/* A nest's axes are its counters. */
static int axis_for(const Directive *directive, int counter)
{
    const Mention *subject = directive->subject;
    for (int i = 0; subject && i < subject->subscripts.count; i++)
        if (subject->subscripts.items[i].kind == SUBSCRIPT_LINEAR && subject->subscripts.items[i].counter == counter)
            return i;
    return counter;
}

Placement placement_on_base(const Issued *issued)
{
    const Directive *directive = issued->directive;
    const Array *base = array_for(address_of(issued, directive->base));
    Placement placement = base ? base->placement : (Placement){0};
    for (Link *link = placement.links; link < placement.links + placement.link_count; link++) {
        if (link->axis < 0)
            continue;
        const Subscript *position =
            link->axis < directive->base->subscripts.count ? &directive->base->subscripts.items[link->axis] : NULL;
        if (!position || position->kind == SUBSCRIPT_WHOLE) {
            link->axis = EVERYWHERE;
            continue;
        }
        link->offset += link->scale * value_or(issued, position->low, 0);
        link->scale *= position->kind == SUBSCRIPT_LINEAR ? scale_of(issued, position) : 0;
        link->axis = link->scale ? axis_for(directive, position->counter) : PINNED;
    }
    return placement;
}

static uint64_t digest_of(const Issued *issued, const Subscript *format)
{
    uint64_t digest = format->kind;
    const unsigned char *bytes = format->values ? (const unsigned char *)address_of(issued, format->values) : NULL;
    /* The sizes of a `genblock` are those for one process. */
    int64_t size = bytes ? size_of(issued, format->values, 1) * value_or(issued, format->low, 1) : 0;
    for (int64_t i = 0; i < size; i++)
        digest = (digest * DIGEST_FACTOR) + bytes[i];
    return digest;
}

static void distribute(Array *array, const Issued *issued)
{
    const Subscripts *formats = &issued->directive->subject->subscripts;
    be_own_root(array);
    array->placement.link_count = array->rank;
    array->own = (Template){array->rank == formats->count};
    for (int i = 0; array->own.is_known && i < formats->count; i++) {
        const Subscript *format = &formats->items[i];
        int64_t multiple = format->kind == SUBSCRIPT_MULTBLOCK ? value_or(issued, format->low, 1) : 1;
        if (format->kind != SUBSCRIPT_WHOLE)
            array->own.splits[array->own.split_count++] =
                (Split){i, array->extents[i], multiple > 1 ? multiple : 1, digest_of(issued, format)};
    }
}

static void measure(Array *array, const Issued *issued, const Object *object)
{
    const Mention *subject = issued->directive->subject;
    int64_t size = (int64_t)object->size;
    for (int i = 0; i < subject->subscripts.count; i++) {
        if ((array->strides[i] = size_of(issued, subject, i + 1)) <= 0)
            return;
        array->extents[i] = size / array->strides[i];
        size = array->strides[i];
    }
    array->rank = subject->subscripts.count;
}

static void declare(Array *array, const Issued *issued, Object *object)
{
    const Directive *directive = issued->directive;
    has_distributed_arrays = true;
    facts_of(object)->array = array;
    array->name =
        *object->variable->name || !directive->subject->name ? object->variable->name : directive->subject->name->text;
    array->has_free_aliases = directive->dialect != DIALECT_PRAGMA;
    strings_add_once(lasting_arena(), &names, array->name);
    for (int i = 0; i < directive->shadows.count; i++)
        array->shadows[i] = widths_of(issued, &directive->shadows.items[i], array->shadows[i]);
    if (!array->rank)
        measure(array, issued, object);
}

void map_array(const Issued *issued)
{
    const Directive *directive = issued->directive;
    uintptr_t start = address_of(issued, directive->subject);
    Object *object = object_at(start);
    Array *array = array_for(start);
    /* The declaration of a static array comes again with each call. */
    if (!array || (directive->kind == DIRECTIVE_ARRAY && array->declaration == directive))
        return;
    array->declaration = directive->kind == DIRECTIVE_ARRAY ? directive : array->declaration;
    if (directive->kind == DIRECTIVE_TEMPLATE) {
        array->rank = directive->numbers.count;
        for (int i = 0; i < array->rank; i++)
            array->extents[i] = value_or(issued, directive->numbers.items[i], 0);
    } else if (object && object->start == start && (!array->rank || array->strides[0])) {
        declare(array, issued, object);
    }
    if (!directive->subject->subscripts.count)
        return;
    array->renewals.count = 0;
    if (directive->is_distributed)
        distribute(array, issued);
    else
        array->placement = array->rank ? placement_on_base(issued) : (Placement){0};
}

void locate(const Placement *placement, const int64_t *indices, Position *position)
{
    position->root = placement->root;
    position->everywhere = 0;
    for (int i = 0; i < placement->root->split_count; i++) {
        const Link *link = &placement->links[placement->root->splits[i].dimension];
        position->at[i] = link->offset + (link->axis >= 0 ? link->scale * indices[link->axis] : 0);
        position->everywhere |= (unsigned)(link->axis == EVERYWHERE) << i;
    }
}

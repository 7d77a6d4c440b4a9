#include "analysis/commons.h"
#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/indirection.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/rehearsals.h"
#include "analysis/sources.h"
#include "analysis/symbols.h"
#include "analysis/values.h"
#include "runtime/abi.h"

enum { MOST_UNDERLYING = 16 };

LLVMValueRef host_value(const Nest *nest, LLVMValueRef value)
{
    return input_for(nest->extract, value);
}

LLVMValueRef input_for(const Extract *extract, LLVMValueRef value)
{
    for (int i = 0; LLVMIsAArgument(value) && i < extract->inputs.count; i++)
        if (LLVMGetParam(extract->function, (unsigned)i) == value)
            return extract->inputs.items[i];
    return value;
}

Values origins_of(const Nest *nest, const Object *object)
{
    Values origins = {0};
    LLVMValueRef inner[MOST_UNDERLYING], outer[MOST_UNDERLYING];
    int inner_count = object->pointer ? bridge_underlying_objects(object->pointer, inner, MOST_UNDERLYING) : 0;
    for (int i = 0; i < inner_count; i++) {
        int outer_count = bridge_underlying_objects(host_value(nest, inner[i]), outer, MOST_UNDERLYING);
        if (outer_count <= 0)
            return (Values){0};
        for (int k = 0; k < outer_count; k++)
            PUSH(nest->arena, origins, outer[k]);
    }
    return origins;
}

LLVMValueRef sole_origin_of(const Nest *nest, const Object *object)
{
    Values origins = origins_of(nest, object);
    return origins.count == 1 ? origins.items[0] : NULL;
}

bool is_made_in_iteration(Nest *nest, LLVMValueRef pointer)
{
    LLVMValueRef objects[MOST_UNDERLYING];
    int count = bridge_underlying_objects(pointer, objects, MOST_UNDERLYING);
    for (int i = 0; i < count; i++)
        if (!LLVMIsAAllocaInst(objects[i]) &&
            !(is_call(objects[i]) && effects_of_call(nest->program, objects[i]).allocates))
            return false;
    return count > 0;
}

const Poly *row_offset(Nest *nest, const Symbol *row, Symbol **table_base)
{
    const Poly *offset = NULL;
    *table_base = split_pointer(nest, row->argument, &offset);
    return offset;
}

int table_count(const Object *object)
{
    return object->table ? 1 + table_count(object->table) : 0;
}

static Object *new_object(Nest *nest, Object contents)
{
    Object *object = NEW(nest->arena, Object);
    *object = contents;
    PUSH(nest->arena, nest->objects, object);
    return object;
}

static int64_t phase_of(const Poly *offset, int64_t stride)
{
    return poly_constant_term(offset) - (floor_divide(poly_constant_term(offset), stride) * stride);
}

static Object *object_for(Nest *nest, Map *known, Symbol *base);

/* The rows that `base` is one of, if it is loaded from a table that can be walked before the nest. A fixed row joins
 * the rows that vary, so that `a[k][j]` can be compared with `a[i][j]`. */
static Object *rows_for(Nest *nest, Map *known, Symbol *base)
{
    Symbol *table_base;
    const Poly *offset = row_offset(nest, base, &table_base);
    Object *table = offset ? object_for(nest, known, table_base) : NULL;
    if (!table || table->is_unknown || table->is_local || table_count(table) == HEDDLE_MAX_TABLES)
        return NULL;
    int64_t stride = poly_common_factor(offset);
    EACH (rows, nest->objects)
        if (rows->table == table && stride % rows->table_stride == 0 &&
            phase_of(offset, rows->table_stride) == rows->table_phase)
            return rows;
    if (!base->scope)
        return NULL;
    stride = stride ? stride : INT32_MAX;
    return new_object(nest, (Object){.base = table->base,
                                     .table = table,
                                     .table_stride = stride,
                                     .table_phase = phase_of(offset, stride),
                                     .pointer = base->value});
}

static Object *object_for(Nest *nest, Map *known, Symbol *base)
{
    if (!base)
        return new_object(nest, (Object){.is_unknown = true});
    Object *object = map_get(known, base);
    if (!object && base->kind == SYMBOL_LOAD)
        object = rows_for(nest, known, base);
    if (!object) {
        bool is_local = base->scope && is_made_in_iteration(nest, base->value);
        bool is_whole = is_local && (LLVMIsAAllocaInst(base->value) || is_call(base->value));
        object = new_object(nest, (Object){.base = base,
                                           .pointer = base->value,
                                           .is_local = is_local,
                                           .is_unknown = base->scope && !is_whole});
    }
    map_put(nest->arena, known, base, object);
    return object;
}

/* Stores the bytes of `access` relative to the start of `reference`, if both have constant places and sizes. */
static bool relate(const Reference *reference, const Access *access, int64_t *start, int64_t *end, int64_t *length)
{
    int64_t size;
    return reference->base == access->base && poly_differ_by_constant(access->offset, reference->offset, start) &&
           poly_is_constant(reference->size, length) && poly_is_constant(access->size, &size) &&
           !__builtin_add_overflow(*start, size, end);
}

static bool is_just_written(const Object *object, const Access *access)
{
    int64_t start, end, length;
    for (int i = object->references.count; i-- > 0 && object->references.items[i]->block == access->block;) {
        const Reference *write = object->references.items[i];
        if (write->writes && !write->is_partial && relate(write, access, &start, &end, &length) && start >= 0 &&
            end <= length)
            return true;
    }
    return false;
}

static bool absorb(Nest *nest, Reference *reference, Access *access)
{
    int64_t start, end, length;
    if (!relate(reference, access, &start, &end, &length) || start > length || end < 0)
        return false;
    int64_t shift = start < 0 ? start : 0;
    reference->offset = poly_offset(nest->arena, reference->offset, shift);
    reference->size = poly_constant(nest->arena, (end > length ? end : length) - shift);
    reference->position = access->writes ? access->position : reference->position;
    return true;
}

static void add_to_reference(Nest *nest, Object *object, Access *access)
{
    bool follows_write = !access->writes && is_just_written(object, access);
    for (int i = object->references.count; !access->reference && i-- > 0;) {
        Reference *reference = object->references.items[i];
        if (reference->block != access->block)
            break;
        if (reference->writes == access->writes && reference->is_partial == access->is_partial &&
            reference->follows_write == follows_write && absorb(nest, reference, access))
            access->reference = reference;
    }
    if (!access->reference) {
        access->reference = NEW(nest->arena, Reference);
        *access->reference = (Reference){.object = object,
                                         .block = access->block,
                                         .position = access->position,
                                         .writes = access->writes,
                                         .is_partial = access->is_partial,
                                         .follows_write = follows_write,
                                         .base = access->base,
                                         .offset = access->offset,
                                         .size = access->size};
        PUSH(nest->arena, object->references, access->reference);
    }
    PUSH(nest->arena, access->reference->accesses, access);
    object->is_written |= access->writes;
    object->is_cell |= access->block == nest->entry;
}

void group_accesses(Nest *nest)
{
    Map known = {0};
    EACH (access, nest->accesses)
        if (access->base && access->base->scope)
            object_for(nest, &known, access->base);
    EACH (access, nest->accesses)
        add_to_reference(nest, object_for(nest, &known, access->base), access);
}

int64_t object_size(const Nest *nest, const Object *object)
{
    if (object->table || object->is_unknown)
        return 0;
    LLVMValueRef variable = host_value(nest, object->pointer);
    /* The first variable of a COMMON block is not all of it. */
    return member_at(variable, 0, NULL).name.length ? 0 : (int64_t)bridge_object_size(nest->program->module, variable);
}

const Poly *object_extent(Nest *nest, const Object *object)
{
    if (object_size(nest, object))
        return poly_constant(nest->arena, object_size(nest, object));
    if (object->table || object->is_unknown || !LLVMIsAArgument(object->pointer))
        return NULL;
    LLVMValueRef note = map_get(&nest->extract->sizes, object->pointer);
    const Poly *size = note ? poly_constant(nest->arena, 1) : NULL;
    for (int i = 0; note && i < (int)LLVMGetNumArgOperands(note); i++)
        size = poly_multiply(nest->arena, size,
                             read_value(nest, operand(note, i), READ_SIGNED, (Use){nest->entry, false}));
    return size;
}

Interval within_extent(Nest *nest, const Object *object, Interval bytes)
{
    Arena *arena = nest->arena;
    const Poly *extent = object_extent(nest, object);
    if (!extent)
        return (Interval){0};
    return (Interval){formula_max(arena, bytes.low, formula_constant(arena, 0)),
                      formula_min(arena, bytes.high, formula_poly(arena, poly_offset(arena, extent, -1)))};
}

/* A base may point anywhere into one of the variables that the program passes for it. The start keeps elements aligned.
 */
static Interval reach_of_sources(Nest *nest, const Object *object)
{
    Values sources =
        object->table || object->is_unknown ? (Values){0} : sources_of(nest->arena, host_value(nest, object->pointer));
    int64_t largest = 0;
    EACH (source, sources) {
        int64_t size = (int64_t)bridge_object_size(nest->program->module, source);
        if (!size)
            return (Interval){0};
        largest = size > largest ? size : largest;
    }
    int64_t start = floor_divide(-largest, HEDDLE_COPY_ALIGNMENT) * HEDDLE_COPY_ALIGNMENT;
    return largest ? (Interval){formula_constant(nest->arena, start), formula_constant(nest->arena, largest - 1)}
                   : (Interval){0};
}

Interval bytes_at(Nest *nest, const Reference *reference, const Poly *offset)
{
    Place *place = place_of(nest, reference->block);
    const Poly *last = poly_offset(nest->arena, poly_add(nest->arena, offset, reference->size), -1);
    return (Interval){interval_of(nest, offset, place).low, interval_of(nest, last, place).high};
}

Interval hull_of_offsets(Nest *nest, const References *references)
{
    Interval hull = {0};
    for (int i = 0; i < references->count && (!i || hull.high); i++) {
        Interval own = bytes_at(nest, references->items[i], references->items[i]->offset);
        hull = i ? interval_hull(nest->arena, hull, own) : own;
    }
    return hull;
}

Interval bytes_touched(Nest *nest, const Object *object, const References *references)
{
    Arena *arena = nest->arena;
    Interval hull = hull_of_offsets(nest, references);
    int64_t size = object_size(nest, object);
    if (size && (!interval_is_bounded(hull) || hull.low->has_scan || hull.high->has_scan))
        return (Interval){formula_constant(arena, 0), formula_constant(arena, size - 1)};
    if (interval_is_bounded(hull))
        return hull;
    const Poly *extent = object_extent(nest, object);
    if (extent)
        return (Interval){formula_constant(arena, 0), formula_poly(arena, poly_offset(arena, extent, -1))};
    Interval reach = rehearsed_bytes(nest, object);
    if (!interval_is_bounded(reach))
        reach = reach_of_sources(nest, object);
    bool has_floor = !interval_is_bounded(reach) && hull.high && !object->table && !object->is_unknown &&
                     points_to_start(arena, host_value(nest, object->pointer));
    return has_floor ? (Interval){formula_constant(arena, 0), hull.high} : reach;
}

Interval table_entries(Nest *nest, const Object *object, int levels, const Formula **exist)
{
    Interval hull = {0};
    EACH (reference, object->references) {
        Symbol *row = reference->base, *above;
        for (int level = 1; level < levels; level++)
            row_offset(nest, row, &row);
        const Poly *offset = row_offset(nest, row, &above);
        Interval own = interval_of(nest, offset, place_of(nest, reference->block));
        hull = reference == object->references.items[0] ? own : interval_hull(nest->arena, hull, own);
        Block *loader = block_around(nest, row->value);
        bool is_tight = table_count(object) == 1 &&
                        formula_equal(own.low, interval_of(nest, offset, place_of(nest, loader)).low) &&
                        formula_equal(own.high, interval_of(nest, offset, place_of(nest, loader)).high);
        *exist = formula_min(nest->arena, *exist,
                             is_tight ? reads_both_ends(nest, row->value, offset) : formula_constant(nest->arena, -1));
    }
    return hull;
}

#include "analysis/overlap.h"

#include "analysis/assertions.h"
#include "analysis/footprint.h"
#include "analysis/guards.h"
#include "analysis/hazards.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/relations.h"
#include "analysis/scalars.h"
#include "analysis/sources.h"
#include "analysis/symbols.h"

#include <string.h>

enum { MOST_TYPE_QUERIES = 400 };

bool is_out_of_reach(Program *program, LLVMValueRef object, LLVMValueRef other)
{
    if (!bridge_is_identified_object(object) || is_in_generated_code(object))
        return false;
    if (bridge_is_identified_object(other) || (LLVMIsAArgument(other) && bridge_is_function_local_object(object)))
        return true;
    bool comes_from_outside = LLVMIsAArgument(other) || opcode(other) == LLVMLoad;
    return comes_from_outside && !has_escaped(program, object);
}

static bool is_safe_from(Nest *nest, LLVMValueRef object, LLVMValueRef other)
{
    return (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object)) ||
           is_out_of_reach(nest->program, object, other);
}

static const Values *known_sources(Nest *nest, LLVMValueRef origin)
{
    Values *sources = map_get(&nest->sources, origin);
    if (!sources) {
        sources = NEW(nest->arena, Values);
        *sources = sources_of(nest->arena, origin);
        map_put(nest->arena, &nest->sources, origin, sources);
    }
    return sources;
}

static bool have_distinct_sources(Nest *nest, LLVMValueRef a, LLVMValueRef b)
{
    const Values *own = known_sources(nest, a), *other = known_sources(nest, b);
    EACH (source, *own)
        if (is_among(other, source))
            return false;
    return own->count && other->count;
}

static bool have_distinct_origins(Nest *nest, const Object *a, const Object *b)
{
    Values own = origins_of(nest, a), other = origins_of(nest, b);
    EACH (x, own)
        EACH (y, other)
            if (x == y || !(is_safe_from(nest, x, y) || is_safe_from(nest, y, x) || have_distinct_sources(nest, x, y)))
                return false;
    return own.count && other.count;
}

/* One instruction for each type-based alias tag among an object's accesses. */
static Values typical_accesses(Nest *nest, const Object *object, bool only_writes)
{
    Values typical = {0};
    Map tags = {0};
    LLVMContextRef context = LLVMGetModuleContext(nest->program->module);
    unsigned kind = LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa")),
             fields_kind = LLVMGetMDKindIDInContext(context, "tbaa.struct", strlen("tbaa.struct"));
    EACH (reference, object->references)
        EACH (access, reference->accesses) {
            LLVMValueRef tag = LLVMGetMetadata(access->instruction, kind);
            tag = tag ? tag : LLVMGetMetadata(access->instruction, fields_kind);
            if ((access->writes || !only_writes) && map_mark(nest->arena, &tags, tag ? (void *)tag : (void *)nest))
                PUSH(nest->arena, typical, access->instruction);
        }
    return typical;
}

static bool may_write_type_of(Nest *nest, const Object *writer, const Object *other)
{
    Values writes = typical_accesses(nest, writer, true), accesses = typical_accesses(nest, other, false);
    EACH (write, writes)
        EACH (access, accesses)
            if (writes.count * accesses.count > MOST_TYPE_QUERIES || bridge_types_may_alias(write, access))
                return true;
    return false;
}

static bool have_same_path(Nest *nest, Symbol *a, Symbol *b, int tables)
{
    return !tables ||
           (poly_equal(row_offset(nest, a, &a), row_offset(nest, b, &b)) && have_same_path(nest, a, b, tables - 1));
}

static bool shadows(Nest *nest, const Reference *write, const Reference *read)
{
    return is_above(place_of(nest, write->block), place_of(nest, read->block)) && write->writes && !write->copy &&
           write->block->loop == read->block->loop && poly_equal(write->offset, read->offset) &&
           poly_equal(write->size, read->size) &&
           have_same_path(nest, write->base, read->base, table_count(write->object));
}

/* With `w[i] = x[i] + 1`, `x` may be `w` itself: each read then lies on a write, whose dependences are known. */
static bool can_coincide(Nest *nest, const Object *written, const Object *read)
{
    if (read->is_written || read->must_stay || written->is_cell || table_count(written) != table_count(read))
        return false;
    EACH (reference, read->references) {
        bool is_shadowed = false;
        EACH (write, written->references)
            is_shadowed = is_shadowed || shadows(nest, write, reference);
        if (!is_shadowed)
            return false;
    }
    return true;
}

/* Whether one object is only written and the other only read, in different loops, as by a transform with a buffer. */
static bool is_copied_through(const Object *written, const Object *read)
{
    EACH (write, written->references)
        EACH (reference, read->references)
            if (!write->writes || write->copy || write->block->loop == reference->block->loop)
                return false;
    return true;
}

static Object *as_one_object(Nest *nest, const Object *written, const Object *read)
{
    Object *both = NEW(nest->arena, Object);
    *both = (Object){.base = written->base, .pointer = written->pointer, .is_written = true};
    for (int i = 0; i < 2; i++)
        EACH (original, (i ? read : written)->references) {
            Reference *reference = NEW(nest->arena, Reference);
            *reference = *original;
            reference->object = both;
            reference->elements = NULL;
            PUSH(nest->arena, both->references, reference);
        }
    delinearize(nest, both);
    return both;
}

/* Whether the root's iterations stay independent if the output is the input itself. What that takes of further guards
 * need hold only then. */
static bool can_work_in_place(Nest *nest, const Object *written, const Object *read)
{
    Arena *arena = nest->arena;
    if (nest->keeps_conflicts || nest->dependences.count || read->is_written || read->must_stay || written->is_cell ||
        written->table || read->table || !is_copied_through(written, read))
        return false;
    int guard_count = nest->guards.count;
    Object *both = as_one_object(nest, written, read);
    if (!has_no_conflicts(nest, both, nest->root)) {
        withdraw_guards(nest, guard_count);
        return false;
    }
    const Poly *gap =
        as_integer(nest, poly_subtract(arena, poly_symbol(arena, written->base), poly_symbol(arena, read->base)));
    const Formula *differ = formula_max(arena, formula_poly(arena, poly_offset(arena, gap, -1)),
                                        formula_poly(arena, poly_offset(arena, poly_scale(arena, gap, -1), -1)));
    for (Guard *guard = nest->guards.items + guard_count; guard != nest->guards.items + nest->guards.count; guard++) {
        const Formula *relaxed = formula_max(arena, guard->holds, differ);
        guard->holds = relaxed && !guard->is_assumed ? relaxed : guard->holds;
    }
    PUSH(arena, nest->in_place, both);
    return true;
}

static bool has_known_extent(Nest *nest, Object *object)
{
    const Formula *exist = NULL;
    if (object->is_unknown || object->has_open_reads)
        return false;
    if (!interval_is_bounded(object->bytes))
        object->bytes = bytes_touched(nest, object, &object->references);
    for (int level = 1; level <= table_count(object); level++)
        if (!interval_is_bounded(table_entries(nest, object, level, &exist)))
            return false;
    return interval_is_bounded(object->bytes);
}

/* Beside an object that is only read, it does not matter how far this one's reads go. */
static bool has_known_writes(Nest *nest, Object *object)
{
    if (object->is_unknown || object->table)
        return false;
    References writes = {0};
    EACH (reference, object->references)
        if (reference->writes)
            PUSH(nest->arena, writes, reference);
    object->bytes = bytes_touched(nest, object, &writes);
    object->has_open_reads = true;
    return interval_is_bounded(object->bytes);
}

static LLVMValueRef first_access(const Object *object, bool writes)
{
    EACH (reference, object->references)
        if (reference->writes || !writes)
            return reference->accesses.items[0]->instruction;
    return NULL;
}

static void separate(Nest *nest, Object *written, Object *other)
{
    Arena *arena = nest->arena;
    if (is_asserted_apart(nest, written, other))
        return;
    if (has_known_extent(nest, written) && has_known_extent(nest, other)) {
        bool may_be_same =
            written != other && (can_coincide(nest, written, other) || can_work_in_place(nest, written, other));
        PUSH(arena, nest->separations, (Separation){written, other, may_be_same});
        return;
    }
    if (!other->is_written && has_known_extent(nest, other) && has_known_writes(nest, written)) {
        PUSH(arena, nest->separations, (Separation){written, other});
        return;
    }
    const char *name = object_name(nest, written), *other_name = object_name(nest, other);
    if (is_blamed_scalar(nest, name) || is_blamed_scalar(nest, other_name))
        return;
    const char *message =
        written == other
            ? arena_format(arena, "rows of `%s` may overlap, and their lengths cannot be known beforehand", name)
            : arena_format(arena, "`%s` may overlap `%s`, and no test before the loop can tell", name, other_name);
    const char *advice = written == other ? "keep the rows in one array, and index it by the loop's counter"
                         : is_fortran_nest(nest)
                             ? "if they never overlap, pass them to a procedure as arguments without `target`"
                             : "if they never overlap, pass them as `restrict` pointers";
    add_blocker(nest,
                (Blocker){"dependence", message, advice, first_access(written, true), first_access(other, false)});
}

/* Whether the nest walks through the object by its counters alone. */
static bool is_swept(const Object *object)
{
    bool moves = false;
    EACH (reference, object->references) {
        if (!reference->offset || poly_has_symbol(reference->offset, is_opaque, NULL))
            return false;
        moves |= poly_scope(reference->offset) != NULL;
    }
    return moves && !object->table;
}

/* A store may give allocated memory a new type, as when an array is converted in place. So different types part two
 * arrays only where a test would be dear. */
static bool may_meet(Nest *nest, Object *written, Object *other)
{
    return !have_distinct_origins(nest, written, other) &&
           (may_write_type_of(nest, written, other) || may_write_type_of(nest, other, written) ||
            (is_swept(written) && is_swept(other) && has_known_extent(nest, written) && has_known_extent(nest, other)));
}

static void separate_from_errno(Nest *nest, Object *object)
{
    bool is_integer = false;
    EACH (reference, object->references)
        is_integer |=
            poly_equal(reference->size, poly_constant(nest->arena, sizeof(int))) && !poly_scope(reference->offset);
    Values origins = origins_of(nest, object);
    EACH (origin, origins) {
        if (calls_function(origin, "__errno_location"))
            add_blocker(nest, errno_blocker(first_access(object, false)));
        is_integer &= origins.count > 1 || !bridge_is_identified_object(origin);
    }
    if (is_integer && !object->table && !object->is_local && has_known_extent(nest, object))
        PUSH(nest->arena, nest->beside_errno, object);
}

void separate_objects(Nest *nest)
{
    EACH (object, nest->objects)
        if (nest->errno_setters.count)
            separate_from_errno(nest, object);
    for (int i = 0; i < nest->objects.count; i++) {
        Object *written = nest->objects.items[i];
        if (!written->is_written || written->is_local)
            continue;
        if (written->table)
            separate(nest, written, written);
        for (int k = 0; k < nest->objects.count && (!nest->blockers.count || nest->program->explains); k++) {
            Object *other = nest->objects.items[k];
            if (k == i || other->is_local || !other->references.count || (other->is_written && k < i))
                continue;
            if (may_meet(nest, written, other))
                separate(nest, written, other);
        }
    }
}

bool may_coincide(const Nest *nest, const Object *a, const Object *b)
{
    EACH (separation, nest->separations)
        if ((separation.first == a && separation.second == b) || (separation.first == b && separation.second == a))
            return separation.may_coincide;
    return has_unseen_conflicts(nest);
}

static bool may_overwrite(Nest *nest, const Object *writer, const Object *other)
{
    return writer != other && writer->is_written && !writer->is_local && !other->is_local &&
           !have_distinct_origins(nest, writer, other) && may_write_type_of(nest, writer, other);
}

static bool is_relied_on(const Nest *nest, const Object *object)
{
    EACH (reference, object->references)
        EACH (access, reference->accesses) {
            Symbol **symbols = (Symbol **)map_get(&nest->symbols_of, access->instruction);
            for (int i = 0; symbols && i < 2; i++)
                if (symbols[i] && symbols[i]->kind == SYMBOL_LOAD && symbols[i]->is_relied_on)
                    return true;
        }
    return false;
}

bool may_be_read_astray(Nest *nest, const Object *object)
{
    EACH (other, nest->objects) {
        if (may_overwrite(nest, object, other))
            return true;
        if (is_relied_on(nest, other))
            EACH (writer, nest->objects)
                if (may_overwrite(nest, writer, other))
                    return true;
    }
    return false;
}

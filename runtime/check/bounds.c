/* Whether an access lies within its distributed array. */
#include "runtime/check/internal.h"

#include <inttypes.h>

const int64_t *written_subscripts(const Access *access, const Array *array)
{
    const HeddleSite *site = access->site;
    if (access->base != array->start || site->subscript_count - site->first_own_subscript < array->rank)
        return NULL;
    const int64_t *subscripts = access->subscripts + site->first_own_subscript;
    uintptr_t rest = access->address - array->start;
    for (int i = 0; i < array->rank; i++)
        rest -= (uintptr_t)subscripts[i] * (uintptr_t)array->strides[i];
    return rest < (uintptr_t)array->strides[array->rank - 1] ? subscripts : NULL;
}

bool check_bounds(const Access *access)
{
    const Object *object = access->object;
    if (!object || access->base - object->start >= object->size)
        object = object_at(access->base);
    const Array *array = array_of(object);
    /* A pointer to the end of one array may be that to the start of the next. */
    if (!array || (object != access->object && access->object && access->site->flags & HEDDLE_THROUGH_POINTER &&
                   !is_name_of_array(access->site->name) && !(access->site->flags & HEDDLE_THROUGH_ARGUMENT)))
        return true;
    const int64_t *subscripts = array->rank ? written_subscripts(access, array) : NULL;
    for (int i = 0; subscripts && i < array->rank; i++)
        if (subscripts[i] < 0 || subscripts[i] >= array->extents[i]) {
            report(access, OUT_OF_BOUNDS, "lies outside the distributed array, which has %" PRId64 " elements%s",
                   array->extents[i], array->rank > 1 ? " in that dimension" : "");
            return false;
        }
    if (object == access->object && access->size <= object->start + object->size - access->address)
        return true;
    report(access, OUT_OF_BOUNDS, "reaches outside the distributed array `%s`", array->name);
    return false;
}

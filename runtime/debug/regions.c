/* The entry of a region: where the directory says that the host and a device both hold an input, they must agree. */
#include "runtime/cuda/devices.h"
#include "runtime/debug/blocks.h"

#include <inttypes.h>
#include <string.h>

/* The bytes of the array that are valid both on the host and in `space`. */
static const Intervals *held_by_both(const Array *array, int space)
{
    static Intervals lacking, held;
    lacking.count = 0;
    heddle_find_missing(&array->bytes, HOST, -1, false, &lacking);
    heddle_find_missing(&array->bytes, space, -1, false, &lacking);
    heddle_normalize(&lacking);
    heddle_select_bytes(&held, &array->bytes, &lacking, false);
    return &held;
}

/* The copy lasts until the next call. */
static const char *device_copy(const Device *device, Interval interval)
{
    static char *copy;
    static size_t capacity;
    copy = heddle_reserve(copy, &capacity, interval.end - interval.begin, 1);
    heddle_enter(device);
    for (uintptr_t at = interval.begin, end; at < interval.end; at = end) {
        end = heddle_mapping_after(device, at)->pages.end;
        end = end < interval.end ? end : interval.end;
        DRIVE(device, cuMemcpyDtoH, copy + (at - interval.begin), mirrored(device, at), end - at);
    }
    heddle_leave(device);
    return copy;
}

static void report_input(const BlockRun *run, const Array *array, const Row *row, int64_t offset, const char *copy)
{
    const HeddleStatement *place = run->block->place;
    heddle_report("%s:%" PRId64 ":%" PRId64 ": error: on entry, `%s` differs between the device and the host\n",
                  place->file, place->line, place->column, heddle_element_name(array, row->key, offset, ""));
    heddle_report_block(run);
    heddle_report_values(type_of(array->operand), copy, row->base + offset);
    heddle_report("  The host has changed it unannounced, as in a function that is wrongly declared 'pure'.\n");
    heddle_channel->differences++;
    run->block->has_differed = true;
}

/* Returns whether the elements of the row that lie within `interval` agree. */
static bool compare_stretch(const BlockRun *run, const Array *array, const Row *row, const Device *device,
                            Interval interval)
{
    int64_t size = array->operand->size;
    const char *copy = device_copy(device, interval);
    for (int64_t offset = array->begin; offset < array->begin + array->length; offset += size) {
        uintptr_t address = (uintptr_t)(row->base + offset);
        if (address < interval.begin || address + (uintptr_t)size > interval.end)
            continue;
        heddle_channel->values++;
        const char *there = copy + (address - interval.begin);
        if (memcmp(row->base + offset, there, (size_t)size) == 0 || !heddle_owns_element(run, array, offset))
            continue;
        if (!run->block->has_differed)
            report_input(run, array, row, offset, there);
        return false;
    }
    return true;
}

static bool compare_input(const BlockRun *run, const Array *array, int space)
{
    static Intervals part;
    const Intervals *held = held_by_both(array, space);
    for (const Row *row = array->rows; row != array->rows + array->row_count; row++) {
        Interval own = {(uintptr_t)(row->base + array->begin), (uintptr_t)(row->base + array->begin + array->length)};
        heddle_select_bytes(&part, ONLY(own), held, true);
        for (size_t i = 0; i < part.count; i++)
            if (!compare_stretch(run, array, row, heddle_device(space), part.items[i]))
                return false;
    }
    return true;
}

/* After a difference the region goes on from the host's data. */
void heddle_compare_inputs(const BlockRun *run)
{
    for (int space = 1; heddle_in_span && space <= heddle_known_devices(); space++)
        for (const Array *array = run->arrays; array != run->arrays + run->array_count; array++)
            if (!array->operand->is_written && array->operand->kind != HEDDLE_UNCOMPARED &&
                !compare_input(run, array, space))
                heddle_touch_array(array, true);
}

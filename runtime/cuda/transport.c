/* Copies between the host and a device.
 *
 * A footprint over-approximates, so loose bytes may belong to the allocator, to another thread or to read-only memory.
 * Their twin keeps what the device was given, and only the bytes that differ from it are written back. */
#include "runtime/cuda/devices.h"

#include <stdlib.h>
#include <string.h>

enum { STAGING_BYTES = 1 << 22, LARGEST_PITCH = 1 << 30 };

/* Equally long intervals, equally far apart, within one mapping. */
typedef struct {
    uintptr_t begin;
    size_t width, height, pitch;
    char *twin;
} Rows;

/* Takes rows of at most `most_bytes` in all from the intervals, of which those before `*at` are done. */
static Rows take_rows(const Device *device, const Intervals *intervals, size_t *index, uintptr_t *at, size_t most_bytes)
{
    const Interval *first = &intervals->items[*index], *end = intervals->items + intervals->count;
    uintptr_t begin = first->begin > *at ? first->begin : *at;
    const Mapping *mapping = heddle_mapping_after(device, begin);
    size_t width = (first->end < mapping->pages.end ? first->end : mapping->pages.end) - begin;
    Rows rows = {begin, width < most_bytes ? width : most_bytes, 1, 0, mapping->twin + (begin - mapping->pages.begin)};
    *at = begin + rows.width;
    if (*at < first->end)
        return rows;
    rows.pitch = first + 1 == end ? 0 : first[1].begin - begin;
    for (const Interval *next = first + 1;
         next != end && rows.pitch <= LARGEST_PITCH && next->begin == begin + (rows.height * rows.pitch) &&
         next->end - next->begin == rows.width && next->end <= mapping->pages.end &&
         (rows.height + 1) * rows.width <= most_bytes;
         next++)
        rows.height++;
    *index += rows.height;
    return rows;
}

static void copy_rows(const Device *device, Rows rows, void *host, size_t host_pitch, bool sends)
{
    const DriverCopyEnd here = {.memory_type = DRIVER_HOST_MEMORY, .host = host, .pitch = host_pitch};
    const DriverCopyEnd there = {
        .memory_type = DRIVER_DEVICE_MEMORY, .device = mirrored(device, rows.begin), .pitch = rows.pitch};
    if (rows.height > 1)
        DRIVE(device, cuMemcpy2DUnaligned,
              &(DriverCopy){sends ? here : there, sends ? there : here, rows.width, rows.height});
    else if (sends)
        DRIVE(device, cuMemcpyHtoD, there.device, host, rows.width);
    else
        DRIVE(device, cuMemcpyDtoH, host, there.device, rows.width);
}

static void send(int space, const Intervals *intervals, bool are_solid)
{
    const Device *device = heddle_device(space);
    heddle_enter(device);
    uintptr_t at = 0;
    for (size_t index = 0; index < intervals->count;) {
        Rows rows = take_rows(device, intervals, &index, &at, SIZE_MAX);
        for (size_t row = 0; !are_solid && row < rows.height; row++)
            memcpy(rows.twin + (row * rows.pitch), local(rows.begin) + (row * rows.pitch), rows.width);
        copy_rows(device, rows, are_solid ? local(rows.begin) : rows.twin, rows.pitch, true);
    }
    heddle_leave(device);
}

static void receive(int space, const Intervals *intervals, bool are_solid)
{
    static char *staging;
    static size_t staging_capacity;
    const Device *device = heddle_device(space);
    heddle_enter(device);
    uintptr_t at = 0;
    for (size_t index = 0; index < intervals->count;) {
        Rows rows = take_rows(device, intervals, &index, &at, are_solid ? SIZE_MAX : STAGING_BYTES);
        if (are_solid) {
            copy_rows(device, rows, local(rows.begin), rows.pitch, false);
            continue;
        }
        staging = heddle_reserve(staging, &staging_capacity, rows.width * rows.height, 1);
        copy_rows(device, rows, staging, rows.width, false);
        for (size_t row = 0; row < rows.height; row++)
            heddle_write_changes(local(rows.begin) + (row * rows.pitch), rows.twin + (row * rows.pitch),
                                 staging + (row * rows.width), rows.width);
    }
    heddle_leave(device);
}

static void wait_for_all(void)
{
    for (int space = 1; space <= heddle_known_devices(); space++)
        heddle_wait_for(heddle_device(space));
}

const Transport heddle_device_transport = {send, receive, wait_for_all};

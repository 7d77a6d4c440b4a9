/* A device's memory mirrors the host's address space, so a pointer means the same on both and needs no table. Pages get
 * memory when a launch first needs them, and keep it for whatever the host puts there later. */
#include "runtime/cuda/devices.h"

#include <string.h>
#include <sys/mman.h>

Mapping *heddle_mapping_after(const Device *device, uintptr_t address)
{
    size_t low = 0, high = device->mapping_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (device->mappings[middle].pages.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return device->mappings + low;
}

static size_t size_of(Interval pages)
{
    return pages.end - pages.begin;
}

static bool is_free(const Device *device, Interval pages)
{
    DeviceAddress begin = mirrored(device, pages.begin);
    for (size_t i = 0; i < device->mapping_count; i++) {
        Interval other = device->mappings[i].pages;
        if (begin < mirrored(device, other.begin) + size_of(other) &&
            mirrored(device, other.begin) < begin + size_of(pages))
            return false;
    }
    return begin - device->mirror + size_of(pages) - 1 <= device->mask;
}

static bool map_pages(Device *device, Interval pages)
{
    const DriverAllocation kind = {.type = DRIVER_PINNED, .location = {DRIVER_ON_DEVICE, device->handle}};
    size_t size = size_of(pages);
    DeviceAddress address = mirrored(device, pages.begin);
    unsigned long long handle;
    char *twin = is_free(device, pages)
                     ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                     : MAP_FAILED;
    if (twin == MAP_FAILED)
        return false;
    int error = heddle_driver->cuMemCreate(&handle, size, &kind, 0);
    if (!error) {
        DRIVE(device, cuMemMap, address, size, 0, handle, 0);
        DRIVE(device, cuMemRelease, handle);
        /* Page tables take memory too. */
        if ((error =
                 heddle_driver->cuMemSetAccess(address, size, &(DriverAccess){kind.location, DRIVER_READ_WRITE}, 1)))
            DRIVE(device, cuMemUnmap, address, size);
    }
    if (error == DRIVER_OUT_OF_MEMORY) {
        munmap(twin, size);
        return false;
    }
    heddle_check(device, error, "mapping memory");
    device->mappings =
        heddle_reserve(device->mappings, &device->mapping_capacity, device->mapping_count + 1, sizeof(Mapping));
    Mapping *place = heddle_mapping_after(device, pages.begin);
    memmove(place + 1, place, (size_t)(device->mappings + device->mapping_count++ - place) * sizeof(Mapping));
    *place = (Mapping){pages, twin};
    return true;
}

static bool map_all(Device *device, const Intervals *pages)
{
    for (const Interval *wanted = pages->items; wanted != pages->items + pages->count; wanted++)
        for (uintptr_t at = wanted->begin; at < wanted->end;) {
            const Mapping *next = heddle_mapping_after(device, at);
            bool is_near = next != device->mappings + device->mapping_count && next->pages.begin < wanted->end;
            if (is_near && next->pages.begin <= at)
                at = next->pages.end;
            else if (!map_pages(device, (Interval){at, is_near ? next->pages.begin : wanted->end}))
                return false;
        }
    return true;
}

/* Gives up the mappings that hold none of the `kept` pages. */
static void evict(Device *device, const Intervals *kept)
{
    DRIVE(device, cuStreamSynchronize, NULL);
    for (size_t i = device->mapping_count; i-- > 0;) {
        Mapping *mapping = &device->mappings[i];
        const Intervals pages = {&mapping->pages, 1, 1};
        if (heddle_intervals_meet(&pages, kept))
            continue;
        heddle_evict(device->space, &pages);
        DRIVE(device, cuMemUnmap, mirrored(device, mapping->pages.begin), size_of(mapping->pages));
        munmap(mapping->twin, size_of(mapping->pages));
        memmove(mapping, mapping + 1, (--device->mapping_count - i) * sizeof(Mapping));
    }
    if (device->scratch.size)
        DRIVE(device, cuMemFree, device->scratch.address);
    device->scratch = (Pool){0};
}

bool heddle_make_room(Device *device, const Needs *needs, size_t scratch_bytes)
{
    static Intervals pages;
    if (needs->spread > device->mask)
        return false;
    pages.count = 0;
    for (const Interval *bytes = needs->all.items; bytes != needs->all.items + needs->all.count; bytes++)
        heddle_add_interval(&pages, bytes->begin & -device->page_size,
                            (bytes->end + device->page_size - 1) & -device->page_size);
    /* First all stays, then what the launch needs, then nothing: a mapping may be far larger than what is needed of it.
     */
    for (int attempt = 0; attempt < 3; attempt++) {
        if (attempt)
            evict(device, attempt == 1 ? &pages : &(Intervals){0});
        if (map_all(device, &pages) && heddle_grow_pool(device, &device->scratch, scratch_bytes, false))
            return true;
    }
    return false;
}

/* Opens the devices, and checks the calls of their driver. */
#include "runtime/cuda/devices.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPABILITY = 75, MOST_MIRROR_BITS = 44, FEWEST_MIRROR_BITS = 32 };

const HeddleDriver *heddle_driver;
int heddle_first_device;

static Device devices[MOST_SPACES];
static _Atomic int device_count = -1;
static HeddleDriverOpener *opened_by;
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static const char *error_text(int error)
{
    const char *text = NULL;
    return heddle_driver->cuGetErrorString(error, &text) == 0 && text ? text : "unknown error";
}

void heddle_check(const Device *device, int error, const char *call)
{
    if (!error)
        return;
    const LoopCounters *loop =
        device->progress.host ? *(const LoopCounters *const volatile *)device->progress.host : NULL;
    /* A kernel's fault shows in whatever call comes next. The file's name is in quotes. */
    if (error >= DRIVER_ILLEGAL_ADDRESS && error <= DRIVER_LAUNCH_FAILED && loop && loop->file)
        heddle_fail("%.*s:%lld: this loop has failed on the device: %s", (int)strlen(loop->file) - 2, loop->file + 1,
                    (long long)loop->line, error_text(error));
    heddle_fail("%s has failed on the device: %s", call, error_text(error));
}

void heddle_enter(const Device *device)
{
    DRIVE(device, cuCtxPushCurrent, device->context);
}

void heddle_leave(const Device *device)
{
    DRIVE(device, cuCtxPopCurrent, &(void *){NULL});
}

void heddle_wait_for(const Device *device)
{
    heddle_enter(device);
    DRIVE(device, cuStreamSynchronize, NULL);
    heddle_leave(device);
}

bool heddle_grow_pool(const Device *device, Pool *pool, size_t size, bool on_host)
{
    if (size <= pool->size)
        return true;
    if (pool->size) {
        DRIVE(device, cuStreamSynchronize, NULL);
        heddle_check(device,
                     on_host ? heddle_driver->cuMemFreeHost(pool->host) : heddle_driver->cuMemFree(pool->address),
                     "freeing memory");
    }
    *pool = (Pool){0};
    size += size / 4;
    int error = on_host ? heddle_driver->cuMemHostAlloc(&pool->host, size, DRIVER_MAPPED)
                        : heddle_driver->cuMemAlloc(&pool->address, size);
    if (error == DRIVER_OUT_OF_MEMORY)
        return false;
    heddle_check(device, error, "allocating memory");
    if (on_host)
        DRIVE(device, cuMemHostGetDevicePointer, &pool->address, pool->host, 0);
    pool->size = size;
    return true;
}

/* A smaller mirror only makes it likelier that two arrays want the same place, and one has to give way. */
static bool reserve_mirror(Device *device)
{
    const DriverAllocation kind = {.type = DRIVER_PINNED, .location = {DRIVER_ON_DEVICE, device->handle}};
    DRIVE(device, cuMemGetAllocationGranularity, &device->page_size, &kind, 0);
    for (int bits = MOST_MIRROR_BITS; !device->mask && bits >= FEWEST_MIRROR_BITS; bits -= 2)
        if (heddle_driver->cuMemAddressReserve(&device->mirror, (size_t)1 << bits, device->page_size, 0, 0) == 0)
            device->mask = ((uint64_t)1 << bits) - 1;
    if (!device->mask ||
        !heddle_grow_pool(device, &device->progress, (HEDDLE_MOST_PARTIAL_WORDS + 2) * sizeof(int64_t), true))
        return false;
    memset(device->progress.host, 0, sizeof(void *));
    return true;
}

/* Returns why the device cannot be used, or NULL. */
static const char *open_device(Device *device, int ordinal)
{
    int major = 0, minor = 0, has_virtual_memory = 0;
    const struct {
        int *value, attribute;
    } facts[] = {{&major, DRIVER_CAPABILITY_MAJOR},
                 {&minor, DRIVER_CAPABILITY_MINOR},
                 {&has_virtual_memory, DRIVER_HAS_VIRTUAL_MEMORY},
                 {&device->processors, DRIVER_PROCESSOR_COUNT}};
    int error = heddle_driver->cuDeviceGet(&device->handle, ordinal);
    for (size_t i = 0; !error && i < sizeof facts / sizeof facts[0]; i++)
        error = heddle_driver->cuDeviceGetAttribute(facts[i].value, facts[i].attribute, device->handle);
    device->capability = (10 * major) + minor;
    if (!error && (device->capability < LEAST_CAPABILITY || !has_virtual_memory))
        return "the GPU needs compute capability 7.5 and virtual memory management";
    if (error || (error = heddle_driver->cuDevicePrimaryCtxRetain(&device->context, device->handle)))
        return error_text(error);
    heddle_enter(device);
    bool has_mirror = reserve_mirror(device);
    heddle_leave(device);
    return has_mirror ? NULL : "no address space can be reserved on the GPU";
}

/* The child of a fork cannot use the driver, and at exit it may be gone. Neither happens within a span. */
static void retire_devices(void)
{
    device_count = 0;
}

static int open_all(HeddleDriverOpener *open_driver, const char **why)
{
    const DeviceSettings *settings = heddle_device_settings();
    int wanted = settings->measures_shares ? MOST_SPACES - 1 : settings->share_count ? settings->share_count - 1 : 1;
    int present = 0, count = 0, error;
    if (!(heddle_driver = open_driver(why)))
        return 0;
    *why = "there is no GPU";
    if ((error = heddle_driver->cuInit(0)) || (error = heddle_driver->cuDeviceGetCount(&present)))
        *why = error_text(error);
    for (int ordinal = 0; !error && ordinal < present && count < wanted; ordinal++) {
        devices[count + 1] = (Device){.space = count + 1};
        const char *fault = open_device(&devices[count + 1], (heddle_first_device + ordinal) % present);
        *why = fault ? fault : *why;
        count += !fault;
    }
    if (count) {
        pthread_atfork(NULL, NULL, retire_devices);
        atexit(retire_devices);
    }
    return count;
}

int heddle_open_devices(HeddleDriverOpener *open_driver)
{
    if (heddle_known_devices() < 0) {
        /* The driver's threads inherit the mask, and signals must reach the program's own. */
        int saved_errno = errno;
        sigset_t all, before;
        sigfillset(&all);
        pthread_mutex_lock(&opening);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        const char *why = NULL;
        if (device_count < 0) {
            opened_by = open_driver;
            device_count = open_all(open_driver, &why);
        }
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        pthread_mutex_unlock(&opening);
        if (why && !device_count && heddle_device_settings()->is_required)
            heddle_fail("HEDDLE_DEVICE is 'require', but %s", why);
        errno = saved_errno;
    }
    return heddle_known_devices() && opened_by == open_driver ? device_count : 0;
}

int heddle_known_devices(void)
{
    return heddle_device_settings()->is_off ? 0 : device_count;
}

Device *heddle_device(int space)
{
    return &devices[space];
}

/* A stand-in for the CUDA driver. Its memory is poisoned when new and has addresses that the host cannot use, and a
 * kernel runs only once somebody waits for it. */
#include "runtime/cuda/devices.h"
#include "runtime/cuda/simulator/simulator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 1 << 16, PROCESSORS = 2, MOST_PENDING = 64, DEEPEST_CONTEXT = 8, ALIGNMENT = 256 };

typedef struct {
    const HeddleSimulatedKernel *kernel;
    unsigned blocks, threads, shared_bytes;
    _Alignas(16) char call[HEDDLE_MOST_CALL_BYTES];
} Pending;

typedef struct {
    int64_t used_bytes;
    int error, pending_count;
    Pending pending[MOST_PENDING];
} Simulated;

static Simulated *contexts[DEEPEST_CONTEXT];
static int depth;
static int64_t device_count, memory_bytes, capability;

static int64_t setting(const char *name, int64_t usual)
{
    const char *text = getenv(name);
    char *end = NULL;
    int64_t value = text && *text ? strtoll(text, &end, 10) : usual;
    if ((end && *end) || value < 0)
        heddle_fail("%s is '%s', but must be a whole number", name, text);
    return value;
}

static Simulated *current(void)
{
    return contexts[depth - 1];
}

static char *memory_at(DeviceAddress address)
{
    return (char *)(uintptr_t)(address - HEDDLE_SIMULATED_BIAS);
}

static DeviceAddress address_of(const void *memory)
{
    return (uintptr_t)memory + HEDDLE_SIMULATED_BIAS;
}

static int finish(void)
{
    Simulated *device = current();
    for (const Pending *work = device->pending; !device->error && work != device->pending + device->pending_count;
         work++)
        if (!heddle_simulate(work->kernel, (const HeddleCall *)work->call, work->blocks, work->threads,
                             work->shared_bytes))
            device->error = DRIVER_ILLEGAL_ADDRESS;
    device->pending_count = 0;
    return device->error;
}

static int take_memory(size_t size)
{
    if (size > (size_t)(memory_bytes - current()->used_bytes))
        return DRIVER_OUT_OF_MEMORY;
    current()->used_bytes += (int64_t)size;
    return 0;
}

/* The functions have the driver's parameters, needed or not. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static int cuInit(unsigned flags)
{
    device_count = setting("HEDDLE_SIM_DEVICES", 1);
    memory_bytes = setting("HEDDLE_SIM_MEMORY", INT64_C(4) << 30);
    capability = setting("HEDDLE_SIM_CAPABILITY", 75);
    return device_count ? 0 : DRIVER_NO_DEVICE;
}

static int cuGetErrorString(int error, const char **text)
{
    *text = error == DRIVER_NO_DEVICE         ? "no device is simulated"
            : error == DRIVER_ILLEGAL_ADDRESS ? "an illegal address, instruction or barrier"
            : error == DRIVER_OUT_OF_MEMORY   ? "out of memory"
                                              : "an invalid argument";
    return 0;
}

static int cuDeviceGetCount(int *count)
{
    *count = (int)clamp(device_count, 0, MOST_SPACES);
    return 0;
}

static int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

static int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = (int)(attribute == DRIVER_CAPABILITY_MAJOR   ? capability / 10
                   : attribute == DRIVER_CAPABILITY_MINOR ? capability % 10
                   : attribute == DRIVER_PROCESSOR_COUNT  ? PROCESSORS
                                                          : 1);
    return 0;
}

static int cuDevicePrimaryCtxRetain(void **context, int device)
{
    return (*context = calloc(1, sizeof(Simulated))) ? 0 : DRIVER_OUT_OF_MEMORY;
}

static int cuCtxPushCurrent(void *context)
{
    if (depth == DEEPEST_CONTEXT)
        return DRIVER_INVALID_VALUE;
    contexts[depth++] = context;
    return 0;
}

static int cuCtxPopCurrent(void **context)
{
    *context = contexts[--depth];
    return 0;
}

static int cuStreamSynchronize(void *stream)
{
    return finish();
}

static int cuMemGetAllocationGranularity(size_t *granularity, const DriverAllocation *kind, int option)
{
    *granularity = PAGE_BYTES;
    return 0;
}

static int cuMemAddressReserve(DeviceAddress *address, size_t size, size_t alignment, DeviceAddress hint,
                               unsigned long long flags)
{
    void *memory = mmap(NULL, size + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *address = address_of(memory) + (alignment ? -address_of(memory) % alignment : 0);
    return memory == MAP_FAILED ? DRIVER_OUT_OF_MEMORY : 0;
}

static int cuMemCreate(unsigned long long *handle, size_t size, const DriverAllocation *kind, unsigned long long flags)
{
    *handle = size;
    return size % PAGE_BYTES ? DRIVER_INVALID_VALUE : take_memory(size);
}

static int cuMemMap(DeviceAddress address, size_t size, size_t offset, unsigned long long handle,
                    unsigned long long flags)
{
    return handle == size && address % PAGE_BYTES == 0 ? 0 : DRIVER_INVALID_VALUE;
}

static int cuMemSetAccess(DeviceAddress address, size_t size, const DriverAccess *access, size_t count)
{
    if (mprotect(memory_at(address), size, PROT_READ | PROT_WRITE) != 0)
        return DRIVER_OUT_OF_MEMORY;
    memset(memory_at(address), POISON, size);
    return 0;
}

static int cuMemRelease(unsigned long long handle)
{
    return 0;
}

/* Like the driver, this does not wait for kernels that still need the memory. */
static int cuMemUnmap(DeviceAddress address, size_t size)
{
    current()->used_bytes -= (int64_t)size;
    return mmap(memory_at(address), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) ==
                   MAP_FAILED
               ? DRIVER_INVALID_VALUE
               : 0;
}

/* The size stands before the block. */
static int cuMemHostAlloc(void **memory, size_t size, unsigned flags)
{
    char *block = aligned_alloc(ALIGNMENT, (size / ALIGNMENT + 2) * ALIGNMENT);
    if (!block)
        return DRIVER_OUT_OF_MEMORY;
    memcpy(block, &size, sizeof size);
    *memory = memset(block + ALIGNMENT, POISON, size);
    return 0;
}

static int cuMemFreeHost(void *memory)
{
    free((char *)memory - ALIGNMENT);
    return 0;
}

static int cuMemHostGetDevicePointer(DeviceAddress *address, void *memory, unsigned flags)
{
    *address = address_of(memory);
    return 0;
}

static int cuMemAlloc(DeviceAddress *address, size_t size)
{
    void *memory;
    int error = take_memory(size);
    return error || (error = cuMemHostAlloc(&memory, size, 0)) ? error : cuMemHostGetDevicePointer(address, memory, 0);
}

static int cuMemFree(DeviceAddress address)
{
    size_t size;
    memcpy(&size, memory_at(address) - ALIGNMENT, sizeof size);
    current()->used_bytes -= (int64_t)size;
    return cuMemFreeHost(memory_at(address));
}

static int cuMemcpy2DUnaligned(const DriverCopy *copy)
{
    bool sends = copy->from.memory_type == DRIVER_HOST_MEMORY;
    char *to = sends ? memory_at(copy->to.device) : copy->to.host;
    const char *from = sends ? copy->from.host : memory_at(copy->from.device);
    int error = finish();
    for (size_t row = 0; !error && row < copy->height; row++)
        memcpy(to + (row * copy->to.pitch), from + (row * copy->from.pitch), copy->width);
    return error;
}

static int cuMemcpyHtoD(DeviceAddress to, const void *from, size_t size)
{
    return cuMemcpy2DUnaligned(
        &(DriverCopy){{.memory_type = DRIVER_HOST_MEMORY, .host = (void *)from}, {.device = to}, size, 1});
}

static int cuMemcpyDtoH(void *to, DeviceAddress from, size_t size)
{
    return cuMemcpy2DUnaligned(&(DriverCopy){{.device = from}, {.host = to}, size, 1});
}

static int cuModuleLoadData(void **module, const void *image)
{
    *module = (void *)image;
    return 0;
}

static int cuModuleGetFunction(void **function, void *module, const char *name)
{
    *function = module;
    return 0;
}

static int cuFuncSetAttribute(void *function, int attribute, int value)
{
    return value <= (capability >= 90 ? MOST_SHARED_BYTES : 64 << 10) ? 0 : DRIVER_INVALID_VALUE;
}

static int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads, size_t shared_bytes)
{
    *blocks = 1;
    return 0;
}

static int cuLaunchKernel(void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,
                          unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void *stream,
                          void **parameters, void **extra)
{
    Simulated *device = current();
    if (!blocks_x || threads_x > HEDDLE_BLOCK || threads_x < HEDDLE_WARP || threads_x & (threads_x - 1))
        return DRIVER_INVALID_VALUE;
    if (device->pending_count == MOST_PENDING)
        finish();
    Pending *work = &device->pending[device->pending_count++];
    work->kernel = function;
    work->blocks = blocks_x;
    work->threads = threads_x;
    work->shared_bytes = shared_bytes;
    memcpy(work->call, parameters[0], (size_t)work->kernel->call_bytes);
    return device->error;
}

// NOLINTEND(misc-unused-parameters)

const HeddleDriver *heddle_open_simulator(const char **why)
{
#define STAND_IN(name, parameters) .name = name,
    static const HeddleDriver driver = {DRIVER_FUNCTIONS(STAND_IN)};
    *why = NULL;
    return &driver;
}

/* The part of the CUDA driver API that Heddle uses, as of version 11.3. Building Heddle needs no CUDA Toolkit, so it is
 * stated here; a test compares it with cuda.h. */
#ifndef HEDDLE_RUNTIME_CUDA_DRIVER_H
#define HEDDLE_RUNTIME_CUDA_DRIVER_H

#include "runtime/device_abi.h"

#include <stddef.h>

enum {
    DRIVER_API_VERSION = 11030,
    DRIVER_INVALID_VALUE = 1,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NO_DEVICE = 100,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_LAUNCH_FAILED = 719, /* the codes between these two are faults of kernels */
    DRIVER_PROCESSOR_COUNT = 16,
    DRIVER_CAPABILITY_MAJOR = 75,
    DRIVER_CAPABILITY_MINOR = 76,
    DRIVER_HAS_VIRTUAL_MEMORY = 102,
    DRIVER_MOST_DYNAMIC_SHARED_BYTES = 8,
    DRIVER_PINNED = 1,
    DRIVER_ON_DEVICE = 1,
    DRIVER_READ_WRITE = 3,
    DRIVER_HOST_MEMORY = 1,
    DRIVER_DEVICE_MEMORY = 2,
    DRIVER_MAPPED = 2,
};

typedef unsigned long long DeviceAddress;

typedef struct {
    int type, id;
} DriverLocation;

typedef struct {
    int type, handle_types;
    DriverLocation location;
    void *windows_only;
    unsigned char flags[8];
} DriverAllocation;

typedef struct {
    DriverLocation location;
    int flags;
} DriverAccess;

typedef struct {
    size_t x, y;
    int memory_type;
    void *host;
    DeviceAddress device;
    void *array;
    size_t pitch;
} DriverCopyEnd;

typedef struct {
    DriverCopyEnd from, to;
    size_t width, height;
} DriverCopy;

#define DRIVER_FUNCTIONS(F)                                                                                           \
    F(cuInit, (unsigned flags))                                                                                       \
    F(cuGetErrorString, (int error, const char **text))                                                               \
    F(cuDeviceGetCount, (int *count))                                                                                 \
    F(cuDeviceGet, (int *device, int ordinal))                                                                        \
    F(cuDeviceGetAttribute, (int *value, int attribute, int device))                                                  \
    F(cuDevicePrimaryCtxRetain, (void **context, int device))                                                         \
    F(cuCtxPushCurrent, (void *context))                                                                              \
    F(cuCtxPopCurrent, (void **context))                                                                              \
    F(cuStreamSynchronize, (void *stream))                                                                            \
    F(cuMemGetAllocationGranularity, (size_t *granularity, const DriverAllocation *kind, int option))                 \
    F(cuMemAddressReserve,                                                                                            \
      (DeviceAddress * address, size_t size, size_t alignment, DeviceAddress hint, unsigned long long flags))         \
    F(cuMemCreate, (unsigned long long *handle, size_t size, const DriverAllocation *kind, unsigned long long flags)) \
    F(cuMemMap,                                                                                                       \
      (DeviceAddress address, size_t size, size_t offset, unsigned long long handle, unsigned long long flags))       \
    F(cuMemSetAccess, (DeviceAddress address, size_t size, const DriverAccess *access, size_t count))                 \
    F(cuMemRelease, (unsigned long long handle))                                                                      \
    F(cuMemUnmap, (DeviceAddress address, size_t size))                                                               \
    F(cuMemAlloc, (DeviceAddress * address, size_t size))                                                             \
    F(cuMemFree, (DeviceAddress address))                                                                             \
    F(cuMemHostAlloc, (void **memory, size_t size, unsigned flags))                                                   \
    F(cuMemHostGetDevicePointer, (DeviceAddress * address, void *memory, unsigned flags))                             \
    F(cuMemFreeHost, (void *memory))                                                                                  \
    F(cuMemcpyHtoD, (DeviceAddress to, const void *from, size_t size))                                                \
    F(cuMemcpyDtoH, (void *to, DeviceAddress from, size_t size))                                                      \
    F(cuMemcpy2DUnaligned, (const DriverCopy *copy))                                                                  \
    F(cuModuleLoadData, (void **module, const void *image))                                                           \
    F(cuModuleGetFunction, (void **function, void *module, const char *name))                                         \
    F(cuFuncSetAttribute, (void *function, int attribute, int value))                                                 \
    F(cuOccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, void *function, int threads, size_t shared_bytes))   \
    F(cuLaunchKernel,                                                                                                 \
      (void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,                   \
       unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void *stream, void **parameters, void **extra))

/* Each function returns 0, or the code of an error. */
struct HeddleDriver {
#define DECLARE(name, parameters) int(*name) parameters;
    DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
};

#endif

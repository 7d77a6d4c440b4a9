// Heddle's own statement of the driver API agrees with NVIDIA's headers.
// REQUIRES: cuda-toolkit
// RUN: clang -fsyntax-only -I%root -isystem %cuda/include %s
#include "runtime/cuda/driver.h"

#include <cudaTypedefs.h>

#define SAME(own, theirs) _Static_assert((long)(own) == (long)(theirs), #theirs)
SAME(DRIVER_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE);
SAME(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
SAME(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
SAME(DRIVER_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS);
SAME(DRIVER_LAUNCH_FAILED, CUDA_ERROR_LAUNCH_FAILED);
SAME(DRIVER_PROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(DRIVER_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(DRIVER_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(DRIVER_HAS_VIRTUAL_MEMORY, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED);
SAME(DRIVER_MOST_DYNAMIC_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME(DRIVER_PINNED, CU_MEM_ALLOCATION_TYPE_PINNED);
SAME(DRIVER_ON_DEVICE, CU_MEM_LOCATION_TYPE_DEVICE);
SAME(DRIVER_READ_WRITE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
SAME(DRIVER_HOST_MEMORY, CU_MEMORYTYPE_HOST);
SAME(DRIVER_DEVICE_MEMORY, CU_MEMORYTYPE_DEVICE);
SAME(DRIVER_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP);

SAME(sizeof(DeviceAddress), sizeof(CUdeviceptr));
SAME(sizeof(DriverAllocation), sizeof(CUmemAllocationProp));
SAME(offsetof(DriverAllocation, location.id), offsetof(CUmemAllocationProp, location.id));
SAME(sizeof(DriverAccess), sizeof(CUmemAccessDesc));
SAME(offsetof(DriverAccess, flags), offsetof(CUmemAccessDesc, flags));
SAME(sizeof(DriverCopy), sizeof(CUDA_MEMCPY2D));
SAME(offsetof(DriverCopy, from.memory_type), offsetof(CUDA_MEMCPY2D, srcMemoryType));
SAME(offsetof(DriverCopy, from.host), offsetof(CUDA_MEMCPY2D, srcHost));
SAME(offsetof(DriverCopy, to.device), offsetof(CUDA_MEMCPY2D, dstDevice));
SAME(offsetof(DriverCopy, to.pitch), offsetof(CUDA_MEMCPY2D, dstPitch));
SAME(offsetof(DriverCopy, width), offsetof(CUDA_MEMCPY2D, WidthInBytes));

// Each function takes as many arguments as the version that the driver hands out for DRIVER_API_VERSION.
#define OWN(name, parameters) typedef int(*Own_##name) parameters;
DRIVER_FUNCTIONS(OWN)
void call_both(void)
{
#define BOTH(name, version, ...) ((Own_##name)0)(__VA_ARGS__), ((PFN_##name##_v##version)0)(__VA_ARGS__)
    BOTH(cuInit, 2000, 0);
    BOTH(cuGetErrorString, 6000, 0, 0);
    BOTH(cuDeviceGetCount, 2000, 0);
    BOTH(cuDeviceGet, 2000, 0, 0);
    BOTH(cuDeviceGetAttribute, 2000, 0, 0, 0);
    BOTH(cuDevicePrimaryCtxRetain, 7000, 0, 0);
    BOTH(cuCtxPushCurrent, 4000, 0);
    BOTH(cuCtxPopCurrent, 4000, 0);
    BOTH(cuStreamSynchronize, 2000, 0);
    BOTH(cuMemGetAllocationGranularity, 10020, 0, 0, 0);
    BOTH(cuMemAddressReserve, 10020, 0, 0, 0, 0, 0);
    BOTH(cuMemCreate, 10020, 0, 0, 0, 0);
    BOTH(cuMemMap, 10020, 0, 0, 0, 0, 0);
    BOTH(cuMemSetAccess, 10020, 0, 0, 0, 0);
    BOTH(cuMemRelease, 10020, 0);
    BOTH(cuMemUnmap, 10020, 0, 0);
    BOTH(cuMemAlloc, 3020, 0, 0);
    BOTH(cuMemFree, 3020, 0);
    BOTH(cuMemHostAlloc, 2020, 0, 0, 0);
    BOTH(cuMemHostGetDevicePointer, 3020, 0, 0, 0);
    BOTH(cuMemFreeHost, 2000, 0);
    BOTH(cuMemcpyHtoD, 3020, 0, 0, 0);
    BOTH(cuMemcpyDtoH, 3020, 0, 0, 0);
    BOTH(cuMemcpy2DUnaligned, 3020, 0);
    BOTH(cuModuleLoadData, 2000, 0, 0);
    BOTH(cuModuleGetFunction, 2000, 0, 0, 0);
    BOTH(cuFuncSetAttribute, 9000, 0, 0, 0);
    BOTH(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050, 0, 0, 0, 0);
    BOTH(cuLaunchKernel, 4000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

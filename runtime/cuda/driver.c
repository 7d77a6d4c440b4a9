#include "runtime/cuda/driver.h"

#include <dlfcn.h>

/* The library's plain names are those of its oldest ABI, so all but this one are asked for by version. */
typedef int FindFunction(const char *name, void **function, int version, uint64_t flags);

const HeddleDriver *heddle_open_cuda(const char **why)
{
    static HeddleDriver driver;
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    FindFunction *find = library ? (FindFunction *)dlsym(library, "cuGetProcAddress") : NULL;
    *why = library ? "the CUDA driver is older than 11.3" : "the CUDA driver, libcuda.so.1, cannot be loaded";
#define FIND(name, parameters)                                                                   \
    if (!find || find(#name, (void **)&driver.name, DRIVER_API_VERSION, 0) != 0 || !driver.name) \
        return NULL;
    DRIVER_FUNCTIONS(FIND)
    return &driver;
}

#include "runtime/dvmh_abi.h"
#include "runtime/internal.h"

#include <inttypes.h>

void heddle_dvmh_require_memory(const void *block, int64_t bytes, const char *where)
{
    if (!block && bytes)
        heddle_fail("%s: there is no memory left for this array of %" PRId64 " bytes", where, bytes);
}

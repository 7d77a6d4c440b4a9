/* What the pieces call. */
#include "transform/frames/frame.h"

/* Linux's, since the GPU has no C library. */
enum { DOMAIN_ERROR = 33, RANGE_ERROR = 34 };

char *heddle_device_memory(uint64_t address)
{
    return device_memory(address);
}

/* Notes what the host's library would have left in errno after such a result. */
void heddle_note_result(Point *point, int64_t rule, double result, double first, double second)
{
    bool are_finite = __builtin_isfinite(first) && __builtin_isfinite(second);
    if (__builtin_isnan(result) && !__builtin_isnan(first) && !__builtin_isnan(second))
        point->error = DOMAIN_ERROR;
    else if (are_finite && (__builtin_isinf(result) || (rule == ERRNO_ON_ZERO && result == 0 && first != 0)))
        point->error = RANGE_ERROR;
}

/* The faults and bytes of a rank, by the instruction that first touched each page. */
#include "runtime/cluster/pages/pages.h"

#include <stdlib.h>

const HeddleRegion *heddle_tallied_region;

Tally *heddle_tally_of(uintptr_t address, uintptr_t code)
{
    static Tally unrecorded;
    (void)address, (void)code;
    return &unrecorded;
}

/* The faults and bytes of a rank, for a profile. A page's traffic counts for the access that last faulted on it. */
#include "runtime/cluster/pages/pages.h"

#include <inttypes.h>

enum { BUCKETS = 1 << 10 };

const HeddleRegion *heddle_tallied_region;

static Tally *buckets[BUCKETS];

static void print_tallies(FILE *file)
{
    const char *separator = "";
    for (int i = 0; i < BUCKETS; i++)
        for (const Tally *tally = buckets[i]; tally; tally = tally->next, separator = ",")
            fprintf(file,
                    "%s\n  {\"file\": %s, \"line\": %" PRId64 ", \"code\": %" PRIuPTR
                    ", \"variable\": %s, \"faults\": %" PRId64 ", \"bytes\": %" PRId64 "}",
                    separator, tally->region->source.file, tally->region->source.line, tally->code,
                    tally->variable ? tally->variable : "null", tally->faults, tally->bytes);
}

Tally *heddle_tally_of(uintptr_t address, uintptr_t code)
{
    static Tally unrecorded;
    if (!heddle_is_recording)
        return &unrecorded;
    const HeddleSharedGlobal *global = heddle_global_at(address);
    Tally wanted = {NULL, heddle_tallied_region, code ? heddle_own_code_at(code) : 0, global ? global->name : NULL},
          **bucket = &buckets[(wanted.code + (uintptr_t)wanted.variable) % BUCKETS];
    for (Tally *tally = *bucket; tally; tally = tally->next)
        if (tally->region == wanted.region && tally->code == wanted.code && tally->variable == wanted.variable)
            return tally;
    wanted.next = *bucket;
    *bucket = heddle_allocate(1, sizeof wanted);
    **bucket = wanted;
    heddle_print_pages = print_tallies;
    return *bucket;
}

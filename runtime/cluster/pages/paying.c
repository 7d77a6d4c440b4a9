/* Whether a region pays for its pages, which only running it can show.
 *
 * It spreads twice at a time, since the first run finds the ranks without its data. It goes on while it gains. After a
 * loss it stays on rank 0 until its losses are a small part of its time. */
#include "runtime/cluster/pages/pages.h"

#include <stdlib.h>

static const double free_loss = 0.02, tolerated_share = 0.05;

/* Only the main thread uses more than the counters. */
typedef struct {
    Site *counters;
    int64_t spread_runs;
    double loss, last_loss;
} RegionSite;

/* Two threads may each make one, and their counters are added up. NULL if there is no memory. */
static RegionSite *site_of(HeddleRegion *region)
{
    RegionSite *site = __atomic_load_n(&region->site, __ATOMIC_ACQUIRE);
    if (site)
        return site;
    Site *counters = heddle_new_site(&region->source, 1);
    if (counters && (site = calloc(1, sizeof *site))) {
        site->counters = counters;
        __atomic_store_n(&region->site, site, __ATOMIC_RELEASE);
    }
    return site;
}

bool heddle_spreading_pays(HeddleRegion *region)
{
    const RegionSite *site = site_of(region);
    return !site || is_forced() || region->flags & HEDDLE_REGION_HAS_THREAD_STATE || site->spread_runs % 2 ||
           site->last_loss <= 0 ||
           site->loss < free_loss + (tolerated_share * 1e-9 * (double)site->counters->loops->nanoseconds);
}

void heddle_count_region(HeddleRegion *region, double seconds, double seconds_alone)
{
    RegionSite *site = site_of(region);
    if (!site)
        return;
    LoopCounters *counters = site->counters->loops;
    counters->nanoseconds += (int64_t)(seconds * 1e9);
    if (seconds_alone < 0) {
        counters->threads++;
        return;
    }
    counters->cluster++;
    site->spread_runs++;
    site->loss += site->last_loss = seconds - seconds_alone;
}

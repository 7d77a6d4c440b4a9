/* Decides between the devices and the host.
 *
 * One launch seldom pays for copying its data, and a span of them often does. So what a device would have saved is
 * added up as credit, and data moves once the credit covers the copies. */
#include "runtime/cuda/devices.h"

#include <errno.h>
#include <stdlib.h>

int omp_get_max_threads(void);

/* In the operations of a launch's work. */
static const double host_seconds_per_work = 0.15e-9, thread_seconds_per_work = 1.5e-9;
static const double contraction_gain_on_host = 6, contraction_gain_on_device = 8, wavefront_loss = 8;
static const double points_at_once = 4096, seconds_per_launch = 4e-6, seconds_per_wait = 8e-6;
static const double seconds_to_open = 0.3, seconds_to_load = 0.02;
enum { MOST_DOUBLINGS = 20, LEAST_TIMED_WORK = 1 << 20, LEAST_WORK_PER_STEP = 1 << 22 };

/* Threads that are in no span add to the credit too. A lost update only delays a move. */
static _Atomic double credit;
static double earned;

void heddle_note_move(Patience *patience, double paid, double earned_now)
{
    int change = earned_now - patience->earned_then < patience->paid ? 1 : -1;
    *patience = (Patience){paid, earned_now, (int)clamp(patience->doublings + change, 0, MOST_DOUBLINGS)};
}

DeviceSite *heddle_device_site_of(HeddleDeviceNest *nest)
{
    DeviceSite *site = __atomic_load_n(&nest->site, __ATOMIC_ACQUIRE);
    if (site || nest->version > HEDDLE_DEVICE_ABI_VERSION)
        return site;
    int saved_errno = errno;
    site = calloc(1, sizeof(DeviceSite) + ((size_t)nest->stage_count * MOST_SPACES * sizeof(LoadedKernel)));
    if (site && !(site->counters = heddle_new_site(nest->loops, nest->rank))) {
        free(site);
        site = NULL;
    }
    __atomic_store_n(&nest->site, site, __ATOMIC_RELEASE);
    errno = saved_errno;
    return site;
}

static bool has_stage(const HeddleDeviceNest *nest, HeddleStageKind kind)
{
    for (int64_t stage = 0; stage < nest->stage_count; stage++)
        if (nest->stages[stage].kind == kind)
            return true;
    return false;
}

static double host_seconds(const HeddleDeviceNest *nest, int64_t work)
{
    const Site *site = nest ? __atomic_load_n(&nest->on_threads->site, __ATOMIC_ACQUIRE) : NULL;
    double rate = site ? site->cost.seconds_per_work : 0;
    if (rate <= 0)
        rate = host_seconds_per_work / (nest && has_stage(nest, HEDDLE_CONTRACTION) ? contraction_gain_on_host : 1);
    return (double)work * rate / omp_get_max_threads();
}

static double guess_kernel_seconds(const DeviceJob *job, Breadth breadth)
{
    double factor = has_stage(job->nest, HEDDLE_CONTRACTION) ? 1 / contraction_gain_on_device
                    : has_stage(job->nest, HEDDLE_WAVEFRONT) ? wavefront_loss
                                                             : 1;
    return factor * (double)job->launch->on_threads.work * thread_seconds_per_work /
           (breadth.points < points_at_once ? breadth.points : points_at_once);
}

static double device_seconds(const DeviceJob *job, Breadth breadth)
{
    return (guess_kernel_seconds(job, breadth) * (job->site->slowness > 0 ? job->site->slowness : 1)) +
           ((double)breadth.launches * seconds_per_launch) +
           (job->nest->partial_size || job->nest->reports_errno ? seconds_per_wait : 0);
}

static double seconds_to_copy(const Intervals *where, int space)
{
    static Intervals missing;
    missing.count = 0;
    heddle_find_missing(where, space, -1, false, &missing);
    return heddle_copy_seconds(heddle_bytes_in(&missing));
}

static double seconds_to_start(const DeviceSite *site)
{
    if (heddle_known_devices() < 0)
        return seconds_to_open;
    return site && !site->kernels[1].function ? seconds_to_load : 0;
}

int64_t heddle_device_appeals(HeddleDeviceNest *nest, int64_t work)
{
    if (heddle_device_settings()->is_required || is_forced())
        heddle_open_devices(nest->open_driver);
    DeviceSite *site = heddle_known_devices() ? heddle_device_site_of(nest) : NULL;
    if (!site || is_forced())
        return site != NULL;
    double gain = host_seconds(nest, work) - seconds_per_launch;
    if (credit + gain >= site->asking_price + seconds_to_start(site))
        return gain > 0;
    credit = credit + (gain > 0 ? gain : 0);
    return 0;
}

/* Data that leaves a device for one nest is taken to be wanted there again. */
bool heddle_device_pays(const DeviceJob *job, const Needs *needs, Breadth breadth)
{
    DeviceSite *site = job->site;
    if (site->bytes_refused && heddle_bytes_in(&needs->all) >= site->bytes_refused)
        return false;
    if (is_forced())
        return true;
    double gain = host_seconds(job->nest, job->launch->on_threads.work) - device_seconds(job, breadth);
    double to_stay = 2 * seconds_to_copy(&needs->all, HOST),
           to_move = seconds_to_copy(&needs->solid, 1) + seconds_to_copy(&needs->loose, 1);
    bool is_there = !to_move && to_stay;
    /* Outside a span's data, what a launch writes will have to come back. */
    to_move += to_stay ? 0 : seconds_to_copy(&needs->written, 1);
    if (heddle_device_settings()->share_count || heddle_device_settings()->measures_shares)
        to_move = heddle_resident_bytes() ? 0 : to_move;
    double price = to_move + (is_there ? 0 : seconds_to_start(site));
    if (gain + to_stay <= price) {
        double patience = (double)(1 << site->patience.doublings);
        credit = credit + (gain > 0 ? gain : 0);
        site->asking_price = gain > 0 ? 2 * to_move * patience : 2 * (credit + seconds_to_open);
        if (gain <= 0 || credit < site->asking_price + seconds_to_start(site))
            return false;
        credit = credit - site->asking_price - seconds_to_start(site);
        heddle_note_move(&site->patience, 2 * to_move, earned);
    }
    earned += gain;
    return true;
}

bool heddle_wants_timing(const DeviceJob *job)
{
    int64_t work = job->launch->on_threads.work;
    return !is_forced() && work >= LEAST_TIMED_WORK && work / 4 > job->site->measured_work;
}

/* A nest's first launch is timed for nothing: it finds its memory cold. */
void heddle_learn_timing(const DeviceJob *job, Breadth breadth, double seconds)
{
    DeviceSite *site = job->site;
    double own = seconds - seconds_per_wait - ((double)breadth.launches * seconds_per_launch);
    site->measured_work = site->slowness > 0 ? job->launch->on_threads.work : 0;
    site->slowness = (own > seconds / 4 ? own : seconds / 4) / guess_kernel_seconds(job, breadth);
}

int64_t heddle_threads_yield(HeddleDriverOpener *open_driver, int64_t role, int64_t work, int64_t trips)
{
    double seconds = host_seconds(NULL, work);
    bool pays = role == HEDDLE_THREADS_INSTEAD_OF_DEVICE && trips > 0 &&
                (heddle_in_span || (work / trips >= LEAST_WORK_PER_STEP && seconds > 2 * seconds_to_start(NULL)));
    if (role >= HEDDLE_THREADS_AROUND_DEVICE && (pays || is_forced()) && heddle_open_devices(open_driver)) {
        credit = credit + (heddle_in_span ? 0 : seconds);
        return 1;
    }
    if (heddle_in_span)
        heddle_end_span();
    return 0;
}

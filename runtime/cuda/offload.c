/* One launch on the devices, from the decision to the results. */
#include "runtime/cuda/devices.h"
#include "runtime/recording.h"

#include <errno.h>

/* The threads' part comes first, so its results go straight into the totals. */
static void run_on_threads(const DeviceJob *job, const Part *part, int *last_errno)
{
    HeddleLaunch launch = job->launch->on_threads;
    launch.work = (int64_t)((double)launch.work * (double)(part->end - part->begin) / (double)(job->end - job->begin));
    launch.box.begin[0] = part->begin;
    launch.box.end[0] = part->end;
    errno = *last_errno;
    if (!heddle_launch(job->nest->on_threads, &launch))
        heddle_fail("there is no memory left for the threads' share of a loop");
    *last_errno = errno;
}

/* Every part gets its data before any counts as written: one's section may hold bytes that another writes. */
static bool supply_parts(const DeviceJob *job, Part *parts, int count)
{
    for (Part *part = parts; part != parts + count; part++)
        if (part->space != HOST && !heddle_prepare_stages(job, part)) {
            job->site->bytes_refused = clamp(heddle_bytes_in(&part->needs.all), 1, INT64_MAX);
            return false;
        }
    for (const Part *part = parts; part != parts + count; part++)
        if (part->space == HOST)
            heddle_bring_home(&part->needs.all);
        else if (!heddle_supply(part->space, &part->needs))
            return false;
    for (const Part *part = parts; part != parts + count; part++) {
        heddle_note_writes(part->space, &part->needs.written, false);
        heddle_note_writes(part->space, &part->needs.covered, true);
    }
    return true;
}

/* Runs the parts one after the other, and learns how long each takes. */
static void time_parts(const DeviceJob *job, Part *parts, int count, Breadth breadth, int *last_errno)
{
    heddle_device_transport.wait();
    for (Part *part = parts; part != parts + count; part++) {
        double start = heddle_seconds();
        if (part->space == HOST) {
            run_on_threads(job, part, last_errno);
        } else {
            heddle_start_stages(job, part);
            heddle_wait_for(heddle_device(part->space));
        }
        if (count == 1)
            heddle_learn_timing(job, breadth, heddle_seconds() - start);
        else
            heddle_learn_share(part, heddle_seconds() - start, part == &parts[count - 1]);
    }
}

static void run_parts(const DeviceJob *job, Part *parts, int count, Breadth breadth, int *last_errno)
{
    if (count == 1 ? heddle_wants_timing(job) : heddle_shares_want_timing()) {
        time_parts(job, parts, count, breadth, last_errno);
    } else {
        for (Part *part = parts + count; part-- != parts;)
            if (part->space == HOST)
                run_on_threads(job, part, last_errno);
            else
                heddle_start_stages(job, part);
    }
    for (const Part *part = parts; part != parts + count; part++)
        if (part->space != HOST)
            heddle_collect_results(job, part, last_errno);
}

static bool offload(const DeviceJob *job, int *last_errno)
{
    static Part whole, shared[MOST_SPACES];
    const HeddleFootprint *footprint = &job->launch->footprint;
    Breadth breadth;
    whole.space = 1;
    whole.begin = job->begin;
    whole.end = job->end;
    if (whole.end <= whole.begin || !heddle_measure_breadth(job, &breadth) ||
        !heddle_find_needs(&whole.needs, footprint, whole.begin, whole.end, false) ||
        !heddle_device_pays(job, &whole.needs, breadth) || !heddle_open_devices(job->nest->open_driver))
        return false;
    double start = heddle_seconds();
    heddle_charge_launch(job->nest->on_threads, &job->launch->on_threads, WAY_DEVICE);
    int count = heddle_share_out(job, shared);
    Part *parts = count ? shared : &whole;
    count += !count;
    if (!supply_parts(job, parts, count))
        return false;
    Activity before = heddle_begin_activity(ACTIVITY_USEFUL);
    run_parts(job, parts, count, breadth, last_errno);
    /* Otherwise a kernel's time would go to whatever waits for it next. */
    if (heddle_is_recording)
        heddle_device_transport.wait();
    heddle_end_activity(before);
    heddle_renew_span();
    for (LoopCounters *loop = job->site->counters->loops; loop != job->site->counters->loops + job->nest->rank;
         loop++) {
        loop->device++;
        loop->nanoseconds += (int64_t)((heddle_seconds() - start) * 1e9);
    }
    return true;
}

bool heddle_offload(HeddleDeviceNest *nest, const HeddleDeviceLaunch *launch, int64_t begin, int64_t end,
                    int *last_errno)
{
    const DeviceJob job = {nest, launch, heddle_device_site_of(nest), begin, end};
    Activity before = heddle_begin_activity(ACTIVITY_LAUNCHING);
    bool has_run = job.site && heddle_known_devices() != 0 && heddle_begin_span(&heddle_device_transport) &&
                   offload(&job, last_errno);
    heddle_end_activity(before);
    return has_run;
}

int64_t heddle_launch_on_device(HeddleDeviceNest *nest, const HeddleDeviceLaunch *launch)
{
    int last_errno = errno;
    bool was_in_span = heddle_in_span;
    bool has_run = heddle_can_leave_thread() &&
                   heddle_offload(nest, launch, launch->footprint.begin, launch->footprint.end, &last_errno);
    if (!has_run)
        heddle_stay_on_host(&launch->footprint, was_in_span);
    errno = last_errno;
    return has_run;
}

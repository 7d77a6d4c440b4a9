/* Shares a launch between the threads and several devices. Every nest is cut in the same proportions, so that each
 * space keeps its data from one to the next. */
#include "runtime/cuda/devices.h"

/* Measured shares settle after this many launches. */
enum { TIMED_LAUNCHES = 12 };

static double speeds[MOST_SPACES], latest[MOST_SPACES];
static int timed_launches;

static double share_of(int space)
{
    const DeviceSettings *settings = heddle_device_settings();
    if (settings->measures_shares)
        return heddle_shares_want_timing() ? 1 : speeds[space];
    return space < settings->share_count ? settings->shares[space] : 0;
}

bool heddle_shares_want_timing(void)
{
    return heddle_device_settings()->measures_shares && timed_launches < TIMED_LAUNCHES;
}

/* A launch counts by its length, so small ones hardly do. */
void heddle_learn_share(const Part *part, double seconds, bool is_last)
{
    static double longest;
    longest = seconds > longest ? seconds : longest;
    latest[part->space] = (double)(part->end - part->begin) / (seconds + 1e-9);
    if (!is_last)
        return;
    double all = 0;
    for (int space = 0; space < MOST_SPACES; space++)
        all += latest[space];
    for (int space = 0; space < MOST_SPACES; space++) {
        speeds[space] += longest * latest[space] / all;
        latest[space] = 0;
    }
    longest = 0;
    timed_launches++;
}

static int cut(const DeviceJob *job, Part *parts)
{
    int first = job->launch->on_threads.copy_count ? 1 : HOST, count = 0;
    double all = 0, before = 0;
    for (int space = first; space <= heddle_known_devices(); space++)
        all += share_of(space);
    int64_t begin = job->begin;
    for (int space = first; all > 0 && space <= heddle_known_devices(); space++) {
        before += share_of(space);
        int64_t end =
            before >= all ? job->end : job->begin + (int64_t)((double)(job->end - job->begin) * (before / all));
        if (end <= begin)
            continue;
        parts[count].space = space;
        parts[count].begin = begin;
        parts[count++].end = begin = end;
    }
    return count;
}

int heddle_share_out(const DeviceJob *job, Part *parts)
{
    int count = job->nest->stages[0].kind == HEDDLE_WAVEFRONT ? 0 : cut(job, parts);
    for (Part *part = parts; part != parts + count; part++) {
        if (!heddle_find_needs(&part->needs, &job->launch->footprint, part->begin, part->end, part->space == HOST))
            return 0;
        for (const Part *other = parts; other != part; other++)
            if (heddle_intervals_meet(&part->needs.written, &other->needs.written))
                return 0;
    }
    return count;
}

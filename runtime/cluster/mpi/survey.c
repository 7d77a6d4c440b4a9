/* A survey: one process runs each launch as ranks would, and counts the bytes that they would exchange.
 *
 * For each of a few numbers of ranks it follows what the middle one holds. Launches are cut along their root, and go to
 * the cluster if they would on two ranks. The survey's own time is recorded as communication. */
#include "runtime/cluster/mpi/ranks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A single part is what a device would get. */
static const int64_t part_counts[] = {1, 2, 4, 16, 64};
enum { CUTS = sizeof part_counts / sizeof part_counts[0], IN_TWO = 1 };
enum { QUARTERS = 4, LEAST_QUARTERED_WORK = 1 << 22 };

/* The bytes that one part has been sent. */
typedef struct {
    int64_t from_host, from_ranks;
    int64_t packed, compared; /* of the latter: in short intervals, and those that rank 0 compares with a twin */
} Receipts;

typedef struct SurveyedNest {
    struct SurveyedNest *next;
    const HeddleClusterNest *nest;
    Patience patience;
    Message picked_for, picks;
    int64_t launches, touched_bytes, written_bytes, returned_bytes;
    Receipts receipts[CUTS];
    double quarter_seconds[QUARTERS];
} SurveyedNest;

bool heddle_is_surveying;

static SurveyedNest *surveyed;
static Intervals held[CUTS];
static Intervals away, unfetched; /* what launches have written last, and the part of it that the host lacks */
static Intervals twinned;         /* the part that they may have written */
static int64_t fetches, fetched_bytes;

static int64_t bytes_among(const Intervals *where, const Intervals *among)
{
    static Intervals common;
    heddle_select_bytes(&common, where, among, true);
    return heddle_bytes_in(&common);
}

static bool fetch(const Intervals *where)
{
    if (!heddle_intervals_meet(where, &unfetched))
        return false;
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    fetches++;
    fetched_bytes += bytes_among(where, &unfetched);
    heddle_select_bytes(&unfetched, &unfetched, where, false);
    heddle_end_activity(before);
    return true;
}

static void forget(Intervals *bytes, const Intervals *where)
{
    if (heddle_intervals_meet(where, bytes))
        heddle_select_bytes(bytes, bytes, where, false);
}

static void claim(const Intervals *where)
{
    for (int cut = 0; cut < CUTS; cut++)
        forget(&held[cut], where);
    forget(&away, where);
    forget(&unfetched, where);
    forget(&twinned, where);
}

static void end_span(void)
{
    claim(ALL_BYTES);
}

static int64_t bytes_away(void)
{
    return heddle_bytes_in(&away) / 2;
}

static SurveyedNest *surveyed_nest(HeddleClusterNest *nest)
{
    if (!nest->site) {
        SurveyedNest *own = heddle_allocate(1, sizeof(SurveyedNest));
        *own = (SurveyedNest){surveyed, nest};
        nest->site = surveyed = own;
    }
    return nest->site;
}

/* Scanning the indices takes as long as the launch, so it is repeated only when they may have changed. */
static void renew_picks(SurveyedNest *own, const HeddleDeviceLaunch *launch, const HeddleBox *parts)
{
    static Message key;
    key.size = 0;
    heddle_put(&key, parts, CUTS * sizeof(HeddleBox));
    heddle_put_word(&key, heddle_watched_changes);
    heddle_put(&key, launch->narrowing_inputs, (size_t)own->nest->narrowing_input_count * sizeof(int64_t));
    for (int64_t i = 0; i < launch->footprint.count; i++)
        if (!(launch->footprint.accesses[i].flags & HEDDLE_ACCESS_HOST_ONLY))
            heddle_put_word(&key, (int64_t)launch->footprint.accesses[i].section.base);
    if (key.size != own->picked_for.size || memcmp(key.bytes, own->picked_for.bytes, key.size) != 0) {
        own->picked_for.size = own->picks.size = 0;
        heddle_put(&own->picked_for, key.bytes, key.size);
        heddle_put_picks(&own->picks, own->nest, launch, parts, CUTS);
    }
    own->picks.read = 0;
}

/* Finds what the middle part of each cut touches. */
static bool find_parts(SurveyedNest *own, const HeddleDeviceLaunch *launch, Needs *needs)
{
    Iterations iterations = {launch->footprint, heddle_whole_box(own->nest, launch)};
    HeddleBox parts[CUTS];
    int64_t begin = iterations.whole.begin[0], length = iterations.whole.end[0] - begin;
    for (int cut = 0; cut < CUTS; cut++) {
        int64_t count = clamp(part_counts[cut], 1, length);
        parts[cut] = iterations.whole;
        parts[cut].begin[0] = begin + (length * (count / 2) / count);
        parts[cut].end[0] = begin + (length * ((count / 2) + 1) / count);
    }
    Intervals picks[(CUTS * launch->footprint.count) + 1];
    if (own->nest->narrow) {
        renew_picks(own, launch, parts);
        for (int64_t i = 0; i < CUTS * launch->footprint.count; i++)
            picks[i] = heddle_take_intervals(&own->picks);
        iterations.picks = picks;
    }
    for (int cut = 0; cut < CUTS; cut++)
        if (!heddle_find_box_needs(&needs[cut], &iterations, &parts[cut], cut))
            return false;
    return true;
}

static Receipts receipts_of(int cut, const Needs *needs)
{
    static Intervals missing;
    heddle_find_inputs(&missing, needs);
    heddle_select_bytes(&missing, &missing, &held[cut], false);
    int64_t all = heddle_bytes_in(&missing), packed = 0;
    heddle_select_bytes(&missing, &missing, &away, true);
    for (const Interval *bytes = missing.items; bytes != missing.items + missing.count; bytes++)
        packed += bytes->end - bytes->begin < LONG_INTERVAL ? (int64_t)(bytes->end - bytes->begin) : 0;
    int64_t from_ranks = heddle_bytes_in(&missing);
    return (Receipts){all - from_ranks, from_ranks, packed, bytes_among(&missing, &twinned)};
}

static bool would_distribute(SurveyedNest *own, const HeddleLaunch *launch, const Needs *whole, const Needs *half)
{
    Receipts receipts = receipts_of(IN_TWO, half);
    return is_forced() ||
           heddle_moving_pays(&own->patience,
                              heddle_cluster_gain(launch->work, 0.5) - heddle_interval_seconds(half->all.count),
                              receipts.from_host + receipts.from_ranks, bytes_among(&whole->all, &unfetched) / 2);
}

static void settle(SurveyedNest *own, const HeddleLaunch *launch, const Needs *whole, const Needs *parts)
{
    static Intervals loose;
    for (int cut = 0; cut < CUTS; cut++) {
        Receipts receipts = receipts_of(cut, &parts[cut]);
        own->receipts[cut].from_host += receipts.from_host;
        own->receipts[cut].from_ranks += receipts.from_ranks;
        own->receipts[cut].packed += receipts.packed;
        own->receipts[cut].compared += receipts.compared;
        heddle_add_all(&held[cut], &parts[cut].all);
        heddle_select_bytes(&held[cut], &held[cut], &whole->written, false);
        heddle_add_all(&held[cut], &parts[cut].written);
    }
    heddle_select_bytes(&loose, &whole->written, &whole->loose, true);
    heddle_add_all(&twinned, &loose);
    heddle_add_all(&away, &whole->written);
    heddle_add_all(&unfetched, &whole->written);
    own->returned_bytes += own->nest->on_ranks->partial_size;
    for (const HeddleCopy *copy = launch->copies; copy != launch->copies + launch->copy_count; copy++)
        own->returned_bytes += copy->merge && copy->end > copy->begin ? copy->end - copy->begin : 0;
}

static void count_bytes(SurveyedNest *own, const Needs *whole)
{
    own->launches++;
    own->touched_bytes += heddle_bytes_in(&whole->all);
    own->written_bytes += heddle_bytes_in(&whole->written);
}

/* A long launch runs in quarters, whose times show how even its iterations are. */
static void run_launch(SurveyedNest *own, const HeddleLaunch *whole, int *last_errno)
{
    int64_t begin = whole->box.begin[0], length = whole->box.end[0] - begin;
    int count = whole->work >= LEAST_QUARTERED_WORK && length >= QUARTERS ? QUARTERS : 1;
    for (int quarter = 0; quarter < count; quarter++) {
        HeddleLaunch launch = *whole;
        launch.box.begin[0] = begin + (length * quarter / count);
        launch.box.end[0] = begin + (length * (quarter + 1) / count);
        launch.work /= count;
        double start = heddle_seconds();
        int error = heddle_run_nest(own->nest->on_ranks, &launch);
        own->quarter_seconds[quarter] += count > 1 ? heddle_seconds() - start : 0;
        *last_errno = error ? error : *last_errno;
    }
}

bool heddle_survey_launch(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, int *last_errno)
{
    static const OtherRanks imagined_ranks = {fetch, claim, end_span, bytes_away};
    static Needs whole, parts[CUTS];
    const HeddleFootprint *footprint = &launch->footprint;
    const HeddleBox box = heddle_whole_box(nest, launch);
    SurveyedNest *own = surveyed_nest(nest);
    heddle_other_ranks = &imagined_ranks;
    if (heddle_points_in(&box) == 0 || !heddle_find_needs(&whole, footprint, footprint->begin, footprint->end, false) ||
        heddle_intervals_meet(&whole.tables, &whole.written))
        return false;
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    count_bytes(own, &whole);
    bool is_distributed =
        find_parts(own, launch, parts) && would_distribute(own, &launch->on_threads, &whole, &parts[IN_TWO]);
    if (is_distributed)
        settle(own, &launch->on_threads, &whole, parts);
    heddle_end_activity(before);
    if (!is_distributed)
        return false;
    heddle_charge_launch(nest->on_ranks, &launch->on_threads, WAY_CLUSTER);
    memcpy((void *)launch->on_threads.environment, &heddle_own_mirror, sizeof heddle_own_mirror);
    run_launch(own, &launch->on_threads, last_errno);
    heddle_forget_scans(&whole.written);
    heddle_renew_span();
    return true;
}

static void copy_holding(Intervals *bytes, Interval from, Interval to)
{
    static Intervals moved;
    heddle_select_bytes(&moved, ONLY(from), bytes, true);
    for (Interval *piece = moved.items; piece != moved.items + moved.count; piece++)
        *piece = (Interval){piece->begin - from.begin + to.begin, piece->end - from.begin + to.begin};
    forget(bytes, ONLY(to));
    heddle_add_all(bytes, &moved);
}

bool heddle_survey_section(Interval from, Interval to, int byte)
{
    bool is_fill = from.begin == from.end;
    if (!heddle_in_span || !heddle_intervals_meet(is_fill ? ONLY(to) : ONLY(from), &away))
        return false;
    Activity before = heddle_begin_activity(ACTIVITY_USEFUL);
    if (is_fill) {
        memset((void *)to.begin, byte, to.end - to.begin);
    } else {
        memmove((void *)to.begin, (const void *)from.begin, to.end - to.begin);
        for (int cut = 0; cut < CUTS; cut++)
            copy_holding(&held[cut], from, to);
        copy_holding(&away, from, to);
        copy_holding(&unfetched, from, to);
    }
    heddle_forget_scans(ONLY(to));
    heddle_renew_span();
    heddle_end_activity(before);
    return true;
}

static void print_survey(FILE *file)
{
    fprintf(file, "{\"fetches\": %" PRId64 ", \"fetched_bytes\": %" PRId64 "}", fetches, fetched_bytes);
    for (const SurveyedNest *own = surveyed; own; own = own->next) {
        const HeddleSourceLoop *loop = own->nest->on_ranks->loops;
        if (!loop->file)
            continue;
        fprintf(file,
                ",\n  {\"file\": %s, \"line\": %" PRId64 ", \"launches\": %" PRId64 ", \"cut_loops\": %" PRId64
                ", \"touched_bytes\": %" PRId64 ", \"written_bytes\": %" PRId64 ", \"returned_bytes\": %" PRId64
                ", \"cuts\": [",
                loop->file, loop->line, own->launches, own->nest->cut_rank, own->touched_bytes, own->written_bytes,
                own->returned_bytes);
        for (int cut = 0; cut < CUTS; cut++)
            fprintf(file,
                    "%s{\"parts\": %" PRId64 ", \"from_host\": %" PRId64 ", \"from_ranks\": %" PRId64
                    ", \"packed\": %" PRId64 ", \"compared\": %" PRId64 "}",
                    cut ? ", " : "", part_counts[cut], own->receipts[cut].from_host, own->receipts[cut].from_ranks,
                    own->receipts[cut].packed, own->receipts[cut].compared);
        fputs("], \"quarter_seconds\": [", file);
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            heddle_print_seconds(file, own->quarter_seconds[quarter]);
            fputs(quarter + 1 < QUARTERS ? ", " : "]}", file);
        }
    }
}

__attribute__((constructor(105))) static void begin_survey(void)
{
    const char *wanted = getenv("HEDDLE_SURVEY");
    heddle_is_surveying = heddle_is_recording && heddle_ledger.size == 1 && wanted && strcmp(wanted, "1") == 0;
    if (heddle_is_surveying)
        heddle_print_survey = print_survey;
}

#include "runtime/internal.h"
#include "runtime/recording.h"

#include <errno.h>
#include <fenv.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* About a microsecond of vector code. It is fixed, because the choice between kernel and original loop may change the
 * order of a sum, and so must depend on sizes alone. */
enum { WORK_FLOOR = 1 << 15, SPINS_BEFORE_YIELD = 2000 };

enum { MOST_OWN_SCRATCH = 1 << 26, MOST_SHARED_SCRATCH = 1 << 30 };

int64_t heddle_work_floor = WORK_FLOOR;

__attribute__((constructor(101))) static void read_force(void)
{
    const char *force = getenv("HEDDLE_FORCE");
    if (force && *force && strcmp(force, "0") != 0)
        heddle_work_floor = 0;
}

/* The next block of a thread's share, or how many stages of a pipeline's block are done. */
typedef struct {
    _Alignas(CACHE_LINE) _Atomic int64_t value;
} Cursor;

typedef struct {
    const HeddleNest *nest;
    const HeddleLaunch *launch;
    Blocks blocks;
    Grid grid; /* of a tiled nest, whose blocks are the grid's */
    Copies copies;
    char *scratch; /* of a tiled nest: each thread's part, and then the shared one */
    int threads;
    Cursor *cursors;
    char *outcomes; /* for each block, its partial results and then its errno */
    int64_t outcome_size, stack_size;
    double own_seconds;
    bool is_recorded;
} Job;

typedef struct {
    Job *job;
    int thread;
} Member;

static char *partial_of(const Job *job, int64_t block)
{
    return job->outcomes + (block * job->outcome_size);
}

static int *errno_of(const Job *job, int64_t block)
{
    return (int *)(void *)partial_of(job, block + 1) - 1;
}

/* In a pipeline, if there is a recording. */
static _Thread_local double seconds_waited;

static void wait_for(const Cursor *cursor, int64_t value)
{
    bool is_timed = heddle_is_recording && atomic_load_explicit(&cursor->value, memory_order_relaxed) < value;
    double start = is_timed ? heddle_seconds() : 0;
    for (int spins = 0; atomic_load_explicit(&cursor->value, memory_order_acquire) < value; spins++)
        if (spins >= SPINS_BEFORE_YIELD) {
            sched_yield();
            spins = SPINS_BEFORE_YIELD;
        }
    if (is_timed)
        seconds_waited += heddle_seconds() - start;
}

static bool is_tiled(const Job *job)
{
    return job->nest->flags & HEDDLE_NEST_TILED;
}

static bool has_results_by_blocks(const HeddleNest *nest)
{
    return nest->partial_size && !(nest->flags & HEDDLE_NEST_BY_ROWS);
}

static int64_t whole_lines(int64_t bytes)
{
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static char *scratch_of(const Job *job, int thread)
{
    return job->scratch + (thread * whole_lines(job->launch->tiling->own_bytes));
}

static void run_stages(Job *job, int64_t block, const KernelCall *call)
{
    bool is_pipeline = job->nest->flags & HEDDLE_NEST_PIPELINE;
    Span stages = is_tiled(job) ? heddle_stages_of(&job->grid, block) : (Span){0, job->blocks.tiles};
    for (int64_t stage = stages.begin; stage < stages.end; stage++) {
        if (is_pipeline && block)
            wait_for(&job->cursors[block], stage + 1);
        if (is_tiled(job)) {
            heddle_run_stage(&job->grid, block, stage, call);
        } else if (job->nest->flags & HEDDLE_NEST_BY_ROWS) {
            heddle_run_rows(job->nest, job->launch, heddle_tile_of(&job->blocks, block, stage), call->bases);
        } else {
            HeddleBox box = heddle_tile_of(&job->blocks, block, stage);
            call->kernel(call->environment, &box, call->partial, call->bases);
        }
        if (is_pipeline)
            atomic_store_explicit(&job->cursors[block + 1].value, stage + 1, memory_order_release);
    }
    /* A block vouches for all before it, whose stages may go on beyond its own. */
    if (is_pipeline && block)
        wait_for(&job->cursors[block], INT64_MAX);
    if (is_pipeline)
        atomic_store_explicit(&job->cursors[block + 1].value, INT64_MAX, memory_order_release);
}

static void run_block(Job *job, int64_t block, int thread)
{
    const HeddleNest *nest = job->nest;
    void *bases[job->launch->copy_count + 2];
    heddle_prepare_bases(&job->copies, block, thread, bases);
    if (is_tiled(job)) {
        bases[0] = scratch_of(job, thread);
        bases[1] = scratch_of(job, job->threads);
    }
    if (has_results_by_blocks(nest))
        memcpy(partial_of(job, block), job->launch->start, (size_t)nest->partial_size);
    errno = 0;
    void *partial =
        nest->flags & HEDDLE_NEST_BY_ROWS ? heddle_total_of_row(nest, job->launch, 0) : partial_of(job, block);
    run_stages(job, block, &(KernelCall){nest->kernel, job->launch->environment, partial, bases});
    if (nest->flags & HEDDLE_NEST_SETS_ERRNO)
        *errno_of(job, block) = errno;
}

/* Each thread starts on a share of its own, the same in every launch, and then helps the others with theirs. A pipeline
 * is one share, so that a block is only taken after the one that it waits for. */
static void run_blocks(void *context)
{
    const Member *member = context;
    Job *job = member->job;
    int shares = job->nest->flags & HEDDLE_NEST_PIPELINE ? 1 : job->threads;
    for (int turn = 0; turn < shares; turn++) {
        int share = (member->thread + turn) % shares;
        int64_t begin = job->blocks.count * share / shares, count = (job->blocks.count * (share + 1) / shares) - begin;
        _Atomic int64_t *taken = &job->cursors[share].value;
        for (int64_t next; atomic_load_explicit(taken, memory_order_relaxed) < count &&
                           (next = atomic_fetch_add_explicit(taken, 1, memory_order_relaxed)) < count;)
            run_block(job, begin + next, member->thread);
    }
}

static void run_member(void *context, int thread)
{
    Member member = {context, thread};
    const HeddleNest *nest = member.job->nest;
    bool is_timed = member.job->threads > 1 && (!thread || member.job->is_recorded);
    double start = is_timed ? heddle_seconds() : 0, waited_before = seconds_waited;
    if (nest->flags & HEDDLE_NEST_DEEP_STACK)
        heddle_run_with_stack(nest->frame_size, member.job->stack_size, run_blocks, &member);
    else
        run_blocks(&member);
    if (!is_timed)
        return;
    double seconds = heddle_seconds() - start;
    if (!thread)
        member.job->own_seconds = seconds;
    if (member.job->is_recorded)
        heddle_end_member(thread, start, seconds, seconds_waited - waited_before);
}

/* Returns whether the job needs none, or has got it. */
static bool make_scratch(Job *job)
{
    const HeddleTiling *tiling = is_tiled(job) ? job->launch->tiling : NULL;
    if (tiling && tiling->own_bytes <= MOST_OWN_SCRATCH && tiling->shared_bytes <= MOST_SHARED_SCRATCH)
        job->scratch = aligned_alloc(CACHE_LINE, (size_t)((job->threads * whole_lines(tiling->own_bytes)) +
                                                          whole_lines(tiling->shared_bytes + 1)));
    return !tiling || job->scratch;
}

/* Runs the job and combines its results; returns false, having done nothing, if there is no memory for it. */
static bool run_job(Job *job, int *last_errno)
{
    const HeddleNest *nest = job->nest;
    int64_t cursor_count = nest->flags & HEDDLE_NEST_PIPELINE ? job->blocks.count + 1 : job->threads;
    job->outcome_size = whole_lines(nest->partial_size + (int64_t)sizeof(int));
    job->stack_size = nest->flags & HEDDLE_NEST_DEEP_STACK ? heddle_stack_size() : 0;
    job->copies = (Copies){job->launch, NULL, job->threads, job->blocks.count};
    char *memory = malloc((size_t)(((cursor_count + 1) * CACHE_LINE) + (job->blocks.count * job->outcome_size)));
    bool can_run = memory && make_scratch(job) && heddle_make_copies(&job->copies);
    if (can_run) {
        job->cursors = (Cursor *)(void *)(memory + (-(uintptr_t)memory % CACHE_LINE));
        job->outcomes = (char *)(job->cursors + cursor_count);
        for (int64_t i = 0; i < cursor_count; i++)
            atomic_init(&job->cursors[i].value, 0);
        heddle_run_team(job->threads, run_member, job);
        heddle_merge_copies(&job->copies);
    }
    for (int64_t block = 0; can_run && block < job->blocks.count; block++) {
        if (has_results_by_blocks(nest))
            nest->combine(job->launch->total, partial_of(job, block));
        if (nest->flags & HEDDLE_NEST_SETS_ERRNO && *errno_of(job, block))
            *last_errno = *errno_of(job, block);
    }
    heddle_free_copies(&job->copies);
    free(job->scratch);
    free(memory);
    return can_run;
}

static void count_launch(Site *site, const Job *job, bool is_threaded, double seconds)
{
    for (int level = 0; level < job->nest->rank; level++) {
        if (level &&
            (is_tiled(job) ? job->grid.counts[level] == 1 : job->blocks.pieces[level] == 1 && job->blocks.tiles == 1))
            continue;
        LoopCounters *loop = &site->loops[level];
        atomic_fetch_add_explicit(is_threaded ? &loop->threads : &loop->sequential, 1, memory_order_relaxed);
        if (is_tiled(job))
            atomic_fetch_add_explicit(&loop->tiled, 1, memory_order_relaxed);
        atomic_fetch_add_explicit(&loop->nanoseconds, (int64_t)(seconds * 1e9), memory_order_relaxed);
    }
}

static bool launch_on_threads(Site *site, HeddleNest *nest, const HeddleLaunch *launch, int *last_errno)
{
    int64_t most_blocks = heddle_blocks_for_copies(launch);
    /* Spare lanes of a tile compute what the source does not, which must not trap. */
    if (most_blocks < 2 || (nest->flags & HEDDLE_NEST_TILED && fegetexcept() > 0))
        return false;
    Job job = {.nest = nest, .launch = launch, .threads = 1};
    int available = heddle_reserve_team();
    bool is_threaded = available && (is_forced() || (available > 1 &&
                                                     heddle_workers_pay(&site->cost, launch->work, heddle_seconds()) &&
                                                     heddle_team_pays(&site->cost, launch->work, available)));
    if (is_tiled(&job)) {
        job.grid = heddle_lay_grid(nest, launch, is_threaded ? available : 1);
        job.blocks.count = job.grid.block_count;
    } else {
        job.blocks = heddle_cut_box(nest, launch, most_blocks);
        if (!is_threaded && !nest->partial_size && most_blocks == INT64_MAX && !(nest->flags & HEDDLE_NEST_PIPELINE))
            job.blocks = (Blocks){.box = job.blocks.box, .pieces = {1, 1, 1}, .count = 1, .tiles = 1};
    }
    if (is_threaded)
        job.threads = (int)clamp(job.blocks.count, 1, available);
    job.is_recorded = heddle_is_recording && job.blocks.count && heddle_begin_team(nest, launch, job.threads);
    double start = heddle_seconds();
    bool has_run = job.blocks.count && run_job(&job, last_errno);
    double seconds = heddle_seconds() - start;
    if (job.is_recorded)
        heddle_end_team(start, seconds);
    if (has_run && available > 1)
        heddle_learn(&site->cost, launch->work, job.threads, seconds, job.threads > 1 ? seconds - job.own_seconds : 0);
    if (available)
        heddle_release_team();
    if (has_run)
        count_launch(site, &job, is_threaded, seconds);
    return has_run;
}

static bool launch_by_rows(Site *site, HeddleNest *nest, const HeddleLaunch *launch, int *last_errno)
{
    const HeddleLaunch by_rows = heddle_part_rows(nest, launch);
    bool has_run = by_rows.total && launch_on_threads(site, nest, &by_rows, last_errno);
    if (has_run)
        heddle_join_rows(nest, &by_rows, launch->total);
    else
        free(by_rows.total);
    return has_run;
}

int64_t heddle_launch(HeddleNest *nest, const HeddleLaunch *launch)
{
    int last_errno = errno;
    Site *site = nest->version <= HEDDLE_ABI_VERSION ? heddle_site_of(nest) : NULL;
    bool parts_rows = nest->flags & HEDDLE_NEST_BY_ROWS && launch->start;
    bool has_run = site && (parts_rows ? launch_by_rows : launch_on_threads)(site, nest, launch, &last_errno);
    errno = last_errno;
    return has_run;
}

void heddle_decline(HeddleNest *nest)
{
    Site *site = heddle_site_of(nest);
    if (site)
        atomic_fetch_add_explicit(&site->loops[0].sequential, 1, memory_order_relaxed);
}

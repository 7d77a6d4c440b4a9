/* What the runtime's files share. Its names start with heddle_ too, since it is linked into users' programs. */
#ifndef HEDDLE_RUNTIME_INTERNAL_H
#define HEDDLE_RUNTIME_INTERNAL_H

#include "runtime/abi.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { CACHE_LINE = 64 };

static inline bool is_forced(void)
{
    return heddle_work_floor == 0;
}

static inline int64_t clamp(int64_t value, int64_t least, int64_t greatest)
{
    return value > greatest ? greatest : value < least ? least : value;
}

/* The process (process.c) */

/* Ends the program with a message. Its exit handlers do not run, since they could read stale data. */
_Noreturn void heddle_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
double heddle_seconds(void);
int64_t heddle_peak_bytes(void);
/* From `malloc`, or NULL. The program may change its directory before it ends. */
char *heddle_absolute_path(const char *path);

/* Writes the members of the counters' `intervals` (dvmh/intervals.c). */
void heddle_print_intervals(FILE *file);
/* The same with their costs, for a recording. */
void heddle_print_interval_costs(FILE *file);

/* Threads (team.c) */

/* Reserves the threads for one launch and returns their number. That is 0, and nothing is reserved, inside a parallel
 * region or while another of the program's threads has them. */
int heddle_reserve_team(void);
void heddle_release_team(void);
/* Whether a launch may go to a device or another rank, which round to nearest, never flush and never trap. */
bool heddle_can_leave_thread(void);

/* Runs `work` on up to `size` threads, of which the calling one is number 0. */
void heddle_run_team(int size, void (*work)(void *context, int thread), void *context);

/* The size of the calling thread's stack (stack.c). */
int64_t heddle_stack_size(void);

/* Runs `work` with room for `frame_size` bytes, and for the `stack_size` that the launching thread has (stack.c). */
void heddle_run_with_stack(int64_t frame_size, int64_t stack_size, void (*work)(void *context), void *context);

/* Blocks (blocks.c) */

/* A box cut into blocks, numbered in the order of their iterations. */
typedef struct {
    HeddleBox box;
    int64_t pieces[HEDDLE_MAX_RANK];
    int64_t count;
    int64_t tiles; /* along each block of a pipeline; otherwise 1 */
} Blocks;

/* The cut depends on sizes alone. */
Blocks heddle_cut_box(const HeddleNest *nest, const HeddleLaunch *launch, int64_t most_blocks);
HeddleBox heddle_tile_of(const Blocks *blocks, int64_t block, int64_t tile);

/* Results by rows (rows.c). The runtime's own launches of a HEDDLE_NEST_BY_ROWS nest may have no `start`. Their `total`
 * then holds the partial results of each row of the box, which outlast the launch. */

/* Returns a launch of that form, whose `total` is NULL if there is no memory for it. */
HeddleLaunch heddle_part_rows(const HeddleNest *nest, const HeddleLaunch *launch);
/* Combines the rows' results into `total` and frees them. */
void heddle_join_rows(const HeddleNest *nest, const HeddleLaunch *by_rows, void *total);
/* Where the results of a row go, in a launch of either form. */
void *heddle_total_of_row(const HeddleNest *nest, const HeddleLaunch *launch, int64_t row);
/* Runs a part of the box of a launch of that form. */
void heddle_run_rows(const HeddleNest *nest, const HeddleLaunch *by_rows, HeddleBox box, void *const *bases);

/* Tiles of a restructured nest (tiles.c) */

/* Tile number k along dimension d starts at origins[d] + k * sides[d]. */
typedef struct {
    const HeddleTiling *tiling;
    HeddleBox box;
    int rank;
    int64_t origins[HEDDLE_MAX_RANK], sides[HEDDLE_MAX_RANK], counts[HEDDLE_MAX_RANK];
    int64_t block_count;
} Grid;

typedef struct {
    int64_t begin, end;
} Span;

typedef struct {
    HeddleKernel *kernel;
    const void *environment;
    void *partial;
    void *const *bases;
} KernelCall;

/* The grid has no blocks if the box is too large for its work. */
Grid heddle_lay_grid(const HeddleNest *nest, const HeddleLaunch *launch, int threads);

/* A block runs in stages. In a pipeline, a stage needs those of the blocks before that have no higher number. */
Span heddle_stages_of(const Grid *grid, int64_t block);
void heddle_run_stage(const Grid *grid, int64_t block, int64_t stage, const KernelCall *call);

/* Copies of arrays (copies.c) */

typedef struct {
    const HeddleLaunch *launch;
    char **memory; /* for each HeddleCopy, all its copies one after the other */
    int64_t thread_count, block_count;
} Copies;

/* The most blocks for which the launch's reduction arrays are worth clearing and merging; under 2 if none are. */
int64_t heddle_blocks_for_copies(const HeddleLaunch *launch);

/* Makes a private copy for each thread and a reduction copy for each block; returns whether it could. */
bool heddle_make_copies(Copies *copies);

/* Stores the kernel's bases for a block, and clears its reduction copies. */
void heddle_prepare_bases(const Copies *copies, int64_t block, int thread, void **bases);
void heddle_merge_copies(const Copies *copies);
void heddle_free_copies(Copies *copies);

/* The cost model (cost.c) */

enum { WORK_CLASSES = 64 };

/* What launches of one nest with about the same work have taken, alone and on a team. */
typedef struct {
    double seconds_per_work[2];
    double until_trial; /* seconds to spend before the other way is tried again */
    int trial_launches; /* that are left of the present trial */
    bool is_known, prefers_team;
} Experience;

typedef struct {
    Experience classes[WORK_CLASSES];
    double seconds_per_work; /* of one thread, as last seen; 0 if unknown */
} CostModel;

/* Only the thread that holds the team may call these. */

/* Whether launches matter enough to have workers at all: once there are any, `malloc` and stdio take locks. */
bool heddle_workers_pay(const CostModel *model, int64_t work, double now);

bool heddle_team_pays(CostModel *model, int64_t work, int threads);

/* `overhead` is the part of `seconds` that the calling thread spent forking and joining. */
void heddle_learn(CostModel *model, int64_t work, int threads, double seconds, double overhead);

/* Counters (stats.c) */

typedef struct {
    char *file;
    int64_t line;
    _Atomic int64_t nanoseconds, sequential, threads, tiled, device, cluster, overlapped, recomputed;
} LoopCounters;

/* What the runtime knows of a nest. It outlives the nest, which may be in a library that is unloaded. */
typedef struct Site {
    struct Site *next;
    LoopCounters loops[HEDDLE_MAX_RANK];
    CostModel cost;
    struct Account *accounts[3]; /* of a recording, for each of its ways */
} Site;

/* NULL if there is no memory for it. */
Site *heddle_new_site(const HeddleSourceLoop *loops, int64_t count);
/* The one that `slot` holds, which is made at the first call. */
Site *heddle_site_in(void **slot, const HeddleSourceLoop *loops, int64_t count);
Site *heddle_site_of(HeddleNest *nest);

/* In bytes. */
typedef struct {
    _Atomic int64_t to_device, from_device, between_ranks;
    int other_ranks;
    const int64_t *other_peaks; /* of their resident memory */
} Traffic;

extern Traffic heddle_traffic;

#endif

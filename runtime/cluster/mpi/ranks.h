/* What the files of the cluster's runtime share. */
#ifndef HEDDLE_RUNTIME_CLUSTER_RANKS_H
#define HEDDLE_RUNTIME_CLUSTER_RANKS_H

#include "runtime/cluster/ledger.h"
#include "runtime/cluster_abi.h"
#include "runtime/cuda/devices.h"
#include "runtime/recording.h"

#pragma GCC visibility push(hidden)

/* Whether a count is 1, 2, 4 and so on. What is done only then costs next to nothing in the long run. */
static inline bool heddle_is_doubling(int64_t count)
{
    return count > 0 && !(count & (count - 1));
}

/* The job (job.c) */

/* Its size is 1 without a launcher, and in the child of a fork. */
extern Ledger heddle_ledger;
/* A worker's copy of the program's memory, or rank 0's twins. */
extern Mirror heddle_rank_mirror;
/* Each rank's part of the work; they add up to 1. */
extern double *heddle_weights;
/* On the other ranks: carries out orders until the job ends. */
_Noreturn void heddle_serve_orders(void);
/* What they do on the order to quit. */
_Noreturn void heddle_quit(void);
/* Unless NULL, has them take that order while they are busy with a service. Returns whether they were. */
extern bool (*heddle_interrupt_ranks)(void);

/* Recordings (recordings.c). Every rank calls both. */

void heddle_begin_recordings(void);
void heddle_gather_recordings(void);

/* The survey, in which a single rank counts what several would exchange (survey.c) */

extern bool heddle_is_surveying;
/* In a span. Returns whether ranks would run the launch; if so, it has run. */
bool heddle_survey_launch(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, int *last_errno);
/* The same for a copy, or if `from` is empty for a fill with `byte`. */
bool heddle_survey_section(Interval from, Interval to, int byte);

/* Orders, which rank 0 sends to all (orders.c) */

/* Bytes that are written, or read from the start on. Each item is aligned as a word is. */
typedef struct {
    char *bytes;
    size_t size, capacity, read;
} Message;

/* Appends the bytes, or room for them if NULL, and returns where they lie until the next call. */
void *heddle_put(Message *message, const void *bytes, size_t size);
void heddle_put_word(Message *message, int64_t word);
void heddle_put_intervals(Message *message, const Intervals *intervals);
/* Returns the next bytes, inside the message. */
void *heddle_take(Message *message, size_t size);
int64_t heddle_take_word(Message *message);
/* They point into the message. */
Intervals heddle_take_intervals(Message *message);
/* Code and constants lie equally far from each other in every rank. */
void heddle_put_symbol(Message *message, const void *symbol);
void *heddle_take_symbol(Message *message);

/* An order has the other ranks call a function, which takes the rest of it. */
typedef void Service(Message *order);
/* It starts with rank 0's claims since the last. A NULL service is the order to quit. */
Message *heddle_begin_order(Service *service);
extern int64_t heddle_orders_sent;
void heddle_defer_claim(const Intervals *where);
void heddle_send_order(void);
/* Waits for the next order, and settles its claims. */
Message *heddle_receive_order(Service **service);

/* Transfers (transfers.c) */

/* Shorter ones are packed into a message. */
enum { LONG_INTERVAL = 1 << 15 };

/* Carries them out, and returns once all are done. */
void heddle_transfer(const Transfers *sends, const Transfers *receives);
/* The same in two halves. Between them the bytes must be left alone, and messages may need advancing. */
void heddle_start_transfers(const Transfers *sends, const Transfers *receives);
void heddle_advance_transfers(void);
void heddle_finish_transfers(void);
void heddle_send_bytes(const void *bytes, size_t size, int peer);
void heddle_receive_bytes(void *bytes, size_t size, int peer);
/* On rank 0: keeps twins of loose bytes that other ranks will own, or stops doing so. */
void heddle_keep_twins(const Intervals *where);
void heddle_drop_twins(const Intervals *where);
/* The bytes that have a twin, or with `is_twinned` false that have none. They last until the next call. */
const Intervals *heddle_twinned_part(Interval interval, bool is_twinned);
/* Gives the memory of bytes that this rank no longer holds back to the system. */
void heddle_release_pages(const Intervals *where);
/* The same for what the ledger has lost, which the devices lose too. */
void heddle_release_lost(void);

/* Rank 0's spans (leading.c) */

/* Begins a span that reaches the other ranks, or lets the present one. Returns whether it could. */
bool heddle_reach_ranks(void);
/* Returns whether the ranks have room for these bytes beside all others of the span. */
bool heddle_find_places(const Needs *needs);

/* Partitions, which give each rank a box of a launch's iterations (grids.c) */

typedef struct {
    HeddleBox *boxes; /* made on first use */
    int64_t sides[HEDDLE_MAX_RANK];
    double load; /* the time of the slowest rank, as a part of the whole's on one */
} Partition;

/* Reads HEDDLE_GRID. */
void heddle_read_grid(void);
/* Stores the user's grid, folded into so many dimensions, and returns how many it has itself; 0 if there is none. */
int heddle_given_grid(int64_t dimensions, int64_t *sides);
/* Leaves every rank without iterations. */
void heddle_clear_partition(Partition *partition);
void heddle_measure_load(Partition *partition, const HeddleBox *whole);
/* Cuts the box by the ranks' weights. The last dimension varies fastest with the rank. */
void heddle_cut_afresh(Partition *partition, const HeddleBox *whole, const int64_t sides[HEDDLE_MAX_RANK]);

/* Declared distributions (declared.c) */

/* Rises when one changes. */
extern int64_t heddle_declarations;
/* The rank that is to have an address, or -1. Stores how many axes of its array's grid have several ranks. */
int heddle_declared_owner(uintptr_t address, int64_t *axes);

/* Following the data (following.c) */

/* What decides a launch's partition. */
typedef struct {
    Iterations iterations;
    int64_t cut_rank, work;
    bool keeps_order, is_pipeline;
} Task;

typedef enum { FOLLOWS_NOTHING, FOLLOWS_OWNERS, FOLLOWS_DECLARATION } Following;

/* Gives the iterations to the ranks that have what they write, or else what they read. */
Following heddle_follow_data(Partition *partition, const Task *task);

/* The choice of a partition (distribution.c) */

/* What a nest has learnt. It starts as zeros. */
typedef struct {
    int64_t sides[HEDDLE_MAX_RANK], choices;
    double regret; /* the seconds lost so far by following the data */
    bool cuts_root_only;
} Preference;

typedef struct {
    const Partition *partition; /* until the next choice */
    double loss, price;         /* in seconds: of each launch against the best partition, and of moving there */
} Choice;

Choice heddle_choose_partition(Preference *preference, const Task *task);

/* Reads through indices (picks.c) */

/* Appends, for each box and access, the addresses that its box reaches. */
void heddle_put_picks(Message *layout, const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch,
                      const HeddleBox *boxes, int count);

/* Slots, in which all ranks remember the same launches (slots.c) */

enum { EXCHANGE_SLOTS = 64, MOST_STRIPS = 4 * HEDDLE_MAX_RANK };

/* Iterations at the edge of one rank's box that its neighbour repeats. */
typedef struct {
    int owner, repeater;
    HeddleBox box;
    Needs needs;
    bool is_repeated; /* in the present launch */
} Strip;

typedef struct {
    Message description; /* the nest, its box, the footprint, its tables, and what the picks depend on */
    Message layout;      /* the boxes, and then perhaps the picks */
    HeddleClusterNest *nest;
    HeddleAccess *accesses;
    Intervals *picks;
    size_t access_capacity, pick_capacity, tables_at;
    Exchange exchange;
    bool is_cut[HEDDLE_MAX_RANK];
    int64_t runs; /* with this layout */

    HeddleBox interior;
    Needs interior_needs;
    int64_t interior_searches;
    Strip strips[MOST_STRIPS];
    int strip_count;

    /* Only rank 0 has these. */
    double load, loss, price;
    int64_t declarations, moves;
} Slot;

/* All iterations of the launch; a side that the nest lacks has one. */
HeddleBox heddle_whole_box(const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch);
/* On rank 0: the slot of launches that are described alike. It is without a layout if it is new. */
Slot *heddle_slot_for(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, const Intervals *tables);
/* On rank 0: gives it a layout, and plans its exchange. */
void heddle_lay_out(Slot *slot, const HeddleDeviceLaunch *launch, const Partition *partition);
/* Names it in an order, with its description and layout the first time. */
void heddle_put_slot(Message *order, const Slot *slot);
/* Its exchange is planned. */
Slot *heddle_take_slot(Message *order);

/* A rank's part of a launch (parts.c) */

/* A rank's own array in the place of a copied one's original. */
typedef struct {
    char *memory;
    const char *before; /* the contents that it started with, if any */
} StandIn;

typedef struct {
    Slot *slot;
    HeddleDeviceLaunch launch; /* with the whole's box and work */
    HeddleCopy *copies;
    StandIn *stand_ins;
    int64_t stages, *results; /* the partial results, and then errno */
    bool is_forced;           /* on rank 0, whose environment the others may lack */
    bool has_overlapped, has_recomputed;
} Share;

/* On rank 0: has every rank run its part. The launch gets the results. */
void heddle_run_parts(const Slot *slot, const HeddleDeviceLaunch *launch, LoopCounters *counters, int *last_errno);

/* Private and reduction arrays (stand_ins.c) */

/* On rank 0: brings home the originals that the launch needs. Returns false if one is too large or cannot be read. */
bool heddle_prepare_originals(const HeddleClusterNest *nest, const HeddleLaunch *launch);
/* The bounds of a copy may reach into a neighbour. Rank 0 cannot keep those bytes if the launch writes them. */
bool heddle_are_originals_apart(const HeddleClusterNest *nest, const HeddleLaunch *launch, const Intervals *written);
/* Afterwards: a launch may have lent out the originals that rank 0 then changed, as part of another section. */
void heddle_claim_originals(const HeddleClusterNest *nest, const HeddleLaunch *launch);
void heddle_put_copies(Message *order, const HeddleClusterNest *nest, const HeddleLaunch *launch);
void heddle_take_copies(Message *order, Share *share);
/* Rank 0 gives its launch, whose originals get the ranks' values. */
void heddle_return_copies(const Share *share, const HeddleLaunch *original);

/* Running (running.c) */

/* Runs a launch on this rank's threads, or else on the calling one. Returns the errno that it sets, or 0. */
int heddle_run_nest(HeddleNest *nest, const HeddleLaunch *launch);
/* Runs a box on this rank's threads, and adds its results to `total`. Returns the errno that it sets, or 0. */
int heddle_run_box(const Share *share, const HeddleBox *box, void *total);
/* Carries out the transfers and runs this rank's box. Returns the errno that it sets, or 0. */
int heddle_exchange_and_run(Share *share, const Transfers *sends, const Transfers *receives);
/* On rank 0: into how many stages a pipeline's boxes are cut. */
int64_t heddle_count_stages(const Slot *slot, int64_t work);

/* Recomputed shadows (shadows.c) */

/* After the launch's transfers and before it is settled: repeats the strips of neighbours where that saves a message.
 */
void heddle_recompute_shadows(Share *share);
/* After it is settled: notes the copies that this has made. */
void heddle_note_shadows(const Slot *slot);

/* Sections that move or change without a nest (sections.c, scattering.c) */

/* Sequential code streams an array if it fills that many windows. */
enum { FEWEST_WINDOWS = 3, WINDOW_BYTES = HEDDLE_FEWEST_STREAMED_BYTES / FEWEST_WINDOWS };

/* Returns whether the ranks have room for these bytes. */
bool heddle_find_place_for(Interval bytes);

/* The cost model (costs.c) */

/* The seconds of some work on a rank's threads, of a message, and of keeping track of so many intervals. */
double heddle_work_seconds(double work);
double heddle_message_seconds(double bytes);
double heddle_interval_seconds(size_t count);
/* Whether a rank had better do that work than wait for those bytes. All ranks answer alike. */
bool heddle_repeating_pays(double work, int64_t bytes);
/* The seconds that the other ranks would save a launch, apart from moving its data. */
double heddle_cluster_gain(int64_t work, double load);
/* Whether a launch that gains so many seconds should go to the cluster, given the bytes that must move if it does and
 * those that must come back if it does not. Either answer is added to the accounts. */
bool heddle_moving_pays(Patience *patience, double gain, int64_t moving_bytes, int64_t bytes_away);
/* The same for a slot. */
bool heddle_cluster_pays(Patience *patience, const Slot *slot, const Needs *needs, int64_t work);

#pragma GCC visibility pop

#endif

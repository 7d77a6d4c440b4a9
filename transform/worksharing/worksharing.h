/* OpenMP's worksharing loops, for a device or a cluster.
 *
 * A parallel region whose code outside its loops can run just once is *flattened*: the encountering thread runs that
 * code, and each loop becomes an ordinary nest. A loop that is not launched elsewhere forks a team of its own. The flat
 * version stands beside the region's fork until its loops have been analysed, and then one of the two goes. */
#ifndef HEDDLE_TRANSFORM_WORKSHARING_WORKSHARING_H
#define HEDDLE_TRANSFORM_WORKSHARING_WORKSHARING_H

#include "transform/spans/spans.h"

/* A worksharing loop of a flat version. */
typedef struct {
    const char *text;        /* of its assertions, which are known by this address */
    LLVMValueRef team, task; /* the function that forks, and what the threads run */
    bool *written_operands;  /* of `team`: it may write what they point to */
    LLVMBasicBlockRef header, latch;
    bool has_tail;           /* its team goes on to merge results, which touches more than the loop does */
    bool has_lost_exclusion; /* its `critical` and `atomic` constructs are only in its team */
    const char *obstacle;    /* to its leaving the host's threads, or NULL */
} SharedLoop;

typedef struct {
    LLVMValueRef host, outlined, fork;
    bool *written_operands; /* of `outlined` */
    LIST(SharedLoop *) loops;
    LLVMBasicBlockRef start; /* of the flat version */
    bool is_kept;
    const char *obstacle; /* to keeping it, or NULL */
} FlatRegion;

typedef struct {
    Program *program;
    const Canonicalizer *canonicalizer;
    LIST(FlatRegion *) regions;
    Map copied;   /* the functions whose code is in flat versions */
    Map loop_at;  /* header -> SharedLoop */
    Map refusals; /* function that runs only in regions without a flat version -> why they have none */
    Map chunks;   /* the headers of the loops there that Clang has made to fetch chunks */
} Worksharing;

/* Between the canonical form and read_pragmas: gives regions their flat versions (flattening.c). */
void flatten_regions(Worksharing *worksharing, Values functions);
/* Whether the function runs only in regions that have flat versions, which stand for its loops (flattening.c). */
bool is_replaced(const Worksharing *worksharing, LLVMValueRef function);

/* Whether the front end has made the function to combine a reduction, so that its loops are not the source's
 * (refusals.c). */
bool is_combiner(LLVMValueRef function);

/* The rest is in versions.c, in the order of its use. */

/* Keeps one version of each region in the function. Its blocks and their edges stay as they are. */
void choose_versions(Worksharing *worksharing, Spans *spans, LLVMValueRef function, BridgeFlow *flow);
/* Why a loop is left to OpenMP's threads, or NULL if it may be launched. */
const char *reason_to_leave_to_team(const Worksharing *worksharing, BridgeFlow *flow, BridgeLoop *loop);
/* After the gates are spliced: has teams run what no gate launches. */
void fall_back_on_teams(Worksharing *worksharing, const Spans *spans);
/* After the spans are bracketed: deletes what cannot run. */
void drop_unused_versions(Worksharing *worksharing);

#endif

/* A copy of a parallel region on its way to a flat version. The steps stand here in their order, and those that return
 * a text say why the region cannot have one, or NULL. */
#ifndef HEDDLE_TRANSFORM_WORKSHARING_DRAFT_H
#define HEDDLE_TRANSFORM_WORKSHARING_DRAFT_H

#include "transform/builder.h"
#include "transform/worksharing/worksharing.h"

typedef struct Construct Construct;

/* Who runs a block. */
typedef enum {
    ZONE_REPLICATED, /* every thread */
    ZONE_LOOP,       /* each thread for its iterations */
    ZONE_SOLO,       /* one thread, as in `single` */
    ZONE_LAST,       /* the thread that had the last iteration */
    ZONE_COMBINE,    /* the thread that folds a reduction into its shared variables */
    ZONE_FATAL       /* one whose exception ends the program */
} ZoneKind;

typedef struct {
    ZoneKind kind;
    Construct *construct;
} Zone;

/* The reductions of one directive. */
typedef struct {
    Zone zone;
    LLVMValueRef combiner; /* folds the variables of one list into those of another */
    Values list;           /* private variables, each variable-length one followed by its length as a pointer */
    LLVMValueRef lock;
} Combination;

/* A private variable that a loop writes. */
typedef struct {
    LLVMValueRef variable;
    LLVMValueRef identity; /* of a scalar reduction, where it is a constant; else NULL */
    bool copies_in, copies_out, is_reduced;
    bool is_local;  /* to an iteration */
    bool is_passed; /* to a function of the program */
} Private;

/* A worksharing loop, with Clang's code that asks the OpenMP library for iterations. */
struct Construct {
    Zone zone, last_zone;
    LLVMValueRef init, next, finish; /* the library's calls; `next` is NULL with a static schedule */
    LLVMValueRef is_last;
    LLVMBasicBlockRef before, after;
    BasicBlocks blocks;
    Map tail;                  /* those of its blocks that merge the results of threads after the loop */
    BridgeLoop *loop, *chunks; /* the latter is around the former, or NULL */
    Values results;            /* its values that lastprivate variables get */
    LIST(Private) privates;
    Combination *combination;
    SharedLoop *shared;
};

typedef struct {
    Arena *arena;
    Program *program; /* with summaries of its own, since hosts are changing */
    Worksharing *worksharing;
    FlatRegion *region;
    LLVMValueRef function;
    Values inlined;
    BridgeFlow *flow; /* as of read_constructs */
    Map zones;        /* block -> Zone */
    LIST(Construct *) constructs;
    LIST(Combination *) combinations;
    bool has_stated_size; /* by `num_threads`, or by a constant for `omp_set_num_threads` */
    bool may_have_one_thread;
} Draft;

/* Inlines orphaned constructs, and small functions that get the address of a private variable (inlining.c). */
const char *inline_callees_of_region(Draft *draft);
/* Finds the zones, and erases the library's calls outside loops (constructs.c). */
const char *read_constructs(Draft *draft);
/* Proves that all threads compute the same outside loops, and change nothing shared there (replication.c). */
const char *check_replication(Draft *draft);
/* Proves that no private memory carries anything from a loop to other code, and lists `privates` (privates.c). */
const char *check_privates(Draft *draft);
/* Proves that the merged results are those of one thread, where the program states another number (sizes.c). */
const char *check_team_size(Draft *draft);
bool sets_constant_team_size(LLVMModuleRef module);
/* Builds the loop's team, and puts a call of it beside the loop (teams.c). */
void build_team(Draft *draft, Construct *construct);
/* Makes each loop run all its iterations, under the user's word that they are independent (sequential.c). */
void make_sequential(Draft *draft);
/* Gives the loop that `dispatch` leads to the inner loops that `collapse` has merged into it (collapse.c). */
void restore_collapsed_loops(Draft *draft, LLVMValueRef dispatch);

/* `critical` and `atomic` (exclusion.c). */

bool is_critical_call(LLVMValueRef instruction);
/* Widens a construct whose blocks are known by its tail, if it has one. */
void add_tail(Draft *draft, Construct *construct);
bool is_in_tail(const Construct *construct, LLVMValueRef instruction);
/* Whether an access of the tail to shared memory leaves no trace of how many threads have run it. */
bool merges_partial_result(Draft *draft, const Construct *construct, LLVMValueRef instruction);
/* Fits the construct for a single thread, once its team is built. */
void drop_exclusion(Draft *draft, const Construct *construct);

/* Regions without a flat version (refusals.c). */

/* Extends `refusals` to the functions that only such regions call. */
void pass_refusals_on(Worksharing *worksharing, Values functions);
/* Adds the worksharing loops of such a function to `loop_at` and `chunks`, and places them at their keywords. */
void note_refused_loops(Worksharing *worksharing, LLVMValueRef function, BridgeFlow *flow);

/* What the steps share. */

const Zone *zone_of(const Draft *draft, LLVMValueRef instruction);
bool calls_named(LLVMValueRef value, const char *prefix);
Values calls_in_draft(Draft *draft, const char *prefix);
/* Whether this is the library's first call for a loop; and whether that has a loop over chunks (constructs.c). */
bool begins_loop(LLVMValueRef call);
bool has_chunks(LLVMValueRef init);
bool points_to_private(LLVMValueRef pointer);
/* Ends the block before `instruction`, and returns the new one that begins with it. */
LLVMBasicBlockRef split_before(LLVMValueRef instruction);
/* NULL unless the value has exactly one use. */
LLVMValueRef sole_user(LLVMValueRef value);
void replace_operands(LLVMValueRef user, LLVMValueRef old, LLVMValueRef replacement);
/* The loop that begins first from `block` on, right inside `outer`; or NULL. */
BridgeLoop *next_loop(Arena *arena, BridgeFlow *flow, LLVMBasicBlockRef block, BridgeLoop *outer);
/* Where the loop's `for` stands, or NULL. */
LLVMMetadataRef keyword_of(const Construct *construct);
/* Makes `location` all that is noted of a loop. */
void place_loop(LLVMValueRef back_edge, LLVMMetadataRef location);
/* Whether the block catches an exception only to end the program. */
bool is_fatal_landing(LLVMBasicBlockRef block);
/* Whether a variable holds one number or pointer. */
bool is_scalar_variable(LLVMValueRef variable);
/* Whether the memory behind `pointer` may be written in the construct, or with NULL anywhere (privates.c). */
bool may_be_written(Draft *draft, LLVMValueRef pointer, const Construct *construct);
/* A call that stands for whether a FlatRegion or a SharedLoop runs, so that no analysis can count on either answer. */
LLVMValueRef build_choice(Builder *builder, const void *matter);
/* NULL if it is settled, or stood in dead code. */
LLVMValueRef find_choice(LLVMModuleRef module, const void *matter);

#endif

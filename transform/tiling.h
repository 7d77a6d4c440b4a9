/* Plans that restructure a nest: the runtime cuts its box into tiles, and each tile runs in an order of its own. */
#ifndef HEDDLE_TRANSFORM_TILING_H
#define HEDDLE_TRANSFORM_TILING_H

#include "transform/canonical.h"
#include "transform/edges.h"
#include "transform/inner_loops.h"
#include "transform/plan.h"

/* The ways in which a nest may be restructured, by its first analysis. */
typedef enum {
    RESTRUCTURE_NEVER,
    RESTRUCTURE_AS_IT_IS,  /* the root is parallel, and the same analysis serves */
    RESTRUCTURE_FOOTPRINT, /* from a reshaped extract, under analyze_footprint */
} Restructuring;

Restructuring restructuring_of(Nest *nest);

/* Gives each store of a deep loop a block of its own, and runs a loop that rotates pointers a whole period at a time,
 * so that they stay put (reshape.c). */
void reshape_extract(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract);

/* NULL if no other order is legal, or would pay. `has_threads` says that the plain plan gives threads already. The
 * plan lasts as long as the nest. */
Plan *plan_tiling(Nest *nest, bool has_threads);

/* The statement that runs most often. */
Statement *heaviest_of(const Statements *statements);

/* Choose the plan's band and box, and the statements' coordinates; they return whether there are any (bands.c). */
bool find_parallel_band(Plan *plan, const Edges *edges);
bool find_permutable_band(Plan *plan, const Edges *edges);

/* A test for boxes that hold none of the dependences that tie statements together only along some diagonal, or NULL.
 * Stores the other edges (clearance.c). */
const Condition *find_clearance(const Plan *plan, const Edges *edges, Edges *left);

/* The order of the instances in a tile. */
typedef struct {
    isl_schedule *schedule;
    Statements leaves;
    double cycles; /* of the statements that run most often, for one instance of each */

} Order;

/* Distributes and interchanges the loops of a tile as far as the edges allow (ordering.c). */
Order order_tile(const Plan *plan, const Edges *edges);

/* The same estimate for the source's order (ordering.c). */
double cycles_as_written(const Plan *plan, const Edges *edges);

/* Chooses the sizes of tiles for an order, and the test that says whether they pay (tile_sizes.c). */
void size_tiles(Plan *plan, const Order *order, bool is_faster);

/* Places the temporaries in the scratch memory; returns whether their sizes can be had (tile_sizes.c). */
bool lay_out_temporaries(Plan *plan, const Statements *leaves);

#endif

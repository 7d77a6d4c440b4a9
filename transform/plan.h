/* The plan for one nest: whether it is launched, which loops the launch splits, and the order of its iterations. */
#ifndef HEDDLE_TRANSFORM_PLAN_H
#define HEDDLE_TRANSFORM_PLAN_H

#include "transform/statements.h"

#include <isl/ast.h>
#include <isl/schedule.h>

typedef struct {
    Nest *nest;
    const char *why;
    int rank; /* 0 if the loop stays sequential */
    Loop *band[HEDDLE_MAX_RANK];
    Interval box[HEDDLE_MAX_RANK];
    Symbol *ends[HEDDLE_MAX_RANK][2]; /* of the box that a kernel call runs */
    const Poly *end;                  /* the root's counter after the launch */
    bool is_pipeline;
    bool is_doubtful; /* the launch may well be turned down at run time, so inner loops deserve their own */

    /* Each statement's tuple has the Statement as its identifier's user pointer, and parameters are Symbols. */
    isl_ast_node *loops;

    /* The rest is for a plan that restructures its nest, after which the original loop goes on from `end`. */
    Cut *cut;
    HeddleTiling tiling; /* without what depends on sizes */
    const Formula *pays; /* a test on the sizes */
    const Formula *most_points, *scratch_bytes;
    int64_t panel_bytes;
    bool is_root_parallel;
    bool is_last_resort; /* the plain plan is tried first */

    /* Better loops, for a box that some dependences do not reach into. */
    const Condition *is_clear;
    isl_ast_node *clear_loops;
    int64_t smallest_side; /* to which other boxes are halved */
} Plan;

/* The plan that keeps the source's order. It lasts as long as the nest. */
Plan *plan_nest(Nest *nest);

/* Whether the nest is not launched, although a launch might have paid. */
bool is_denied_threads(const Plan *plan);

/* Gives a plan whose band is chosen its box and its loops; returns whether it could (schedule.c). */
bool schedule_band(Plan *plan);

/* The whole body of the band's innermost loop (schedule.c). */
Statement *body_of_band(const Plan *plan);
/* Makes the symbols for the ends of the plan's box (schedule.c). */
void name_box_ends(Plan *plan);

/* Takes the schedule; its loops last as long as the nest (schedule.c). */
isl_ast_node *loops_of(const Plan *plan, __isl_take isl_schedule *schedule);

__isl_give isl_id *statement_id(Nest *nest, const Statement *statement);

/* A schedule of these instances of `statement`, in no order yet (schedule.c). */
__isl_give isl_schedule *schedule_of(Nest *nest, const Statement *statement, __isl_take isl_set *instances);

/* What an innermost loop of a schedule may be marked with. */
#define MARK_INDEPENDENT "independent"
#define MARK_SCALAR "scalar"

/* Puts a loop over `axis` around the schedule of the leaves, under a `mark` unless that is NULL (schedule.c). */
__isl_give isl_schedule *add_loop(Nest *nest, __isl_take isl_schedule *schedule, const Statements *leaves,
                                  const Poly *const *axis, const char *mark);

/* The loop that stands for `loop` in positions and counters. */
static inline BridgeLoop *source_loop(const Nest *nest, const Loop *loop)
{
    return loop->parent ? loop->natural : nest->extract->host_loop;
}

/* The only loop in `outer`, if a box can span both as far as their form goes. */
Loop *collapsible_child(Nest *nest, Loop *outer);
/* Whether iterations are independent only for some sizes or offsets. */
bool guards_independence(const Nest *nest);

/* Whether each result is a phi of the root's header that can be had for any iteration, or does not change. */
bool has_known_results(Nest *nest);

/* Such an extreme, as Fortran's `max(m, x)`, is that of the values after the last NaN. */
bool restarts_at_nan(const Scalar *scalar);

/* Whether it is a pipeline whose results are right only if each row has its own, and those are combined in order. */
bool has_results_by_rows(const Plan *plan);

/* Whether the scalar comes out the same when iterations run in another order. */
bool can_be_tiled(const Nest *nest, const Scalar *scalar);

/* The phi of the header of `loop`, a loop of the band, that carries `scalar`; NULL if the loops between change it. */
LLVMValueRef phi_in_band(const Nest *nest, const Scalar *scalar, const Loop *loop);

/* Whether every call of the nest that may set errno takes a square root. */
bool only_roots_set_errno(const Nest *nest);

/* The operations that the nest executes, or with a `slice` those of them in it, estimated from sizes alone (cost.c). */
const Formula *estimate_work(Nest *nest, const Map *slice);

/* How often a loop's body runs each time, on average. */
const Formula *typical_trips(Nest *nest, Loop *loop);

/* The iterations of the nest's innermost loops, if that is a constant; otherwise INT64_MAX. */
int64_t constant_iterations(Nest *nest);

#endif

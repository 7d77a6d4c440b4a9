/* The plan for one nest: whether it is launched, which loops the launch splits, and the order of its iterations. */
#ifndef HEDDLE_TRANSFORM_PLAN_H
#define HEDDLE_TRANSFORM_PLAN_H

#include "analysis/nest.h"
#include "runtime/abi.h"

#include <isl/ast.h>
#include <isl/schedule.h>

/* The body of `loop`, opaque to the schedule: a function of the counters of that loop and those around it. */
typedef struct {
    Loop *loop;
} Statement;

typedef struct {
    Nest *nest;
    const char *why;
    int rank; /* 0 if the loop stays sequential */
    Loop *band[HEDDLE_MAX_RANK];
    Interval box[HEDDLE_MAX_RANK];
    bool is_pipeline;
    bool is_doubtful; /* the launch may well be turned down at run time, so inner loops deserve their own */

    /* Each statement's tuple has the Statement as its identifier's user pointer. Parameters are Symbols, except for the
     * ends of the box that a kernel call runs, which have none. */
    isl_schedule *schedule;
    isl_ast_node *loops;
} Plan;

/* The plan lasts as long as the nest. */
Plan *plan_nest(Nest *nest);

/* Gives a plan whose band is chosen its box, its schedule and that schedule's loops; returns whether it could
 * (schedule.c). */
bool schedule_band(Plan *plan);

/* The byte offset in a HeddleBox of the box parameter `id`. */
int64_t box_offset(isl_id *id);

/* The phi of the header of `loop`, a loop of the band, that carries `scalar`; NULL if the loops between change it. */
LLVMValueRef phi_in_band(const Nest *nest, const Scalar *scalar, const Loop *loop);

/* Whether every call of the nest that may set errno takes a square root. */
bool only_roots_set_errno(const Nest *nest);

/* The operations that the nest executes, or with a `slice` those of them in it, estimated from sizes alone (cost.c). */
const Formula *estimate_work(Nest *nest, const Map *slice);

/* The iterations of the nest's innermost loops, if that is a constant; otherwise INT64_MAX. */
int64_t constant_iterations(Nest *nest);

#endif

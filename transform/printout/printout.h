/* The plan of a nest in the source's own terms, from which `heddle annotate` writes directives.
 *
 * A directive applies to the loop's text, and not to its extract. So whatever the extract has made explicit by inlining
 * or by following pointers must be reachable by a name in that text. */
#ifndef HEDDLE_TRANSFORM_PRINTOUT_PRINTOUT_H
#define HEDDLE_TRANSFORM_PRINTOUT_PRINTOUT_H

#include "analysis/spelling.h"
#include "support/json.h"
#include "transform/plan.h"

/* The `plan` of the loop's findings. The nest is of no further use for lowering. */
json_object *describe_plan(Nest *nest);

/* The functions that the host's loop may call, directly or not. */
typedef struct {
    Map globals; /* that they name */
    Values changing_globals;
    int64_t frame_bytes;
    bool uses_thread_local; /* they or the loop */
    bool exist;
} Callees;

typedef struct {
    Speller speller;
    Nest *nest;
    Arena *arena;
    Callees callees;
    const char *obstacle;
    json_object *plan;
    int64_t stack_bytes;
    bool has_own_storage; /* an iteration keeps variables or temporaries in memory */
    bool needs_original;  /* the clauses hold only under the conditions, even for a single thread */
} Printout;

/* Each thread's stack must hold the copies and the callees' frames. One copy of varying size may have a part of it. */
enum { MOST_STACK_BYTES = 1 << 20, MOST_VARYING_BYTES = MOST_STACK_BYTES / 4 };

/* Notes the first reason why no directive can state the plan. */
void obstruct(Printout *printout, const char *why);

/* An innermost loop is split only where it is this long; 0 for any other. */
int64_t fewest_trips_for_team(Nest *nest);

/* The variables and guards of a DO loop (fortran.c). */
void describe_fortran_plan(Printout *printout);

/* Adds the nest's guards to the speller's conditions (guards.c). */
void spell_guards(Printout *printout);

bool is_kept_apart(const Nest *nest, const Object *object);

/* Lists the variables that need a clause (variables.c). */
void describe_variables(Printout *printout);

/* The variables that may point into an object's memory, its own among them (arrays.c). */
Strings names_for(Printout *printout, const Object *object);

json_object *describe_mention(Mention mention);
json_object *describe_texts(Strings texts);

/* Why the program's use of `errno` or of the floating-point environment rules out other threads, or NULL
 * (thread_state.c). */
const char *thread_state_obstacle(const Nest *nest);

Callees callees_of_loop(Arena *arena, const Nest *nest);

#endif

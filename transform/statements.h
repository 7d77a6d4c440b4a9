/* The statements that a schedule orders, and what passes between them. */
#ifndef HEDDLE_TRANSFORM_STATEMENTS_H
#define HEDDLE_TRANSFORM_STATEMENTS_H

#include "analysis/nest.h"
#include "analysis/structure.h"
#include "runtime/abi.h"

/* An array of Heddle's own that gives each iteration of `loop` its own scalar, or its own private array. */
typedef struct {
    Loop *loop;
    LLVMTypeRef element;
    const Object *object; /* the private array, or NULL */
    Interval bytes;       /* of the private array */

    /* The layout. Neighbours in memory differ in the counter of `lane`, or with NULL in the private array's element. */
    Loop *lane;
    bool has_lane;
    const Formula *start, *origins[DEEPEST_NEST], *strides[DEEPEST_NEST], *spread;
} Temporary;

/* A value that a statement leaves in a temporary when it ends. */
typedef struct {
    Temporary *temporary;
    LLVMValueRef value;
} Handover;

/* What a statement reads from one place and puts back there, changed. The place is a store's or else a temporary. */
typedef struct {
    LLVMValueRef before, after;
    Access *store;
    Temporary *temporary;
} Accumulator;

typedef LIST(Web) Webs;

/* Blocks that are opaque to the schedule: a function of the counters of `loop` and the loops around it. */
typedef struct Statement {
    int index; /* in the source's order */
    Loop *loop;
    LIST(Block *) blocks;
    Block *next;     /* where control goes from the last block */
    Scalars scalars; /* of the root, which it updates */

    /* The rest is for a nest that is cut into several statements. */
    Map needs; /* the instructions that it computes, its own or not */
    LIST(Access *) accesses;
    LIST(Temporary *) inputs;
    LIST(Handover) outputs;
    Accumulator accumulator;
    const Poly *coordinates[HEDDLE_MAX_RANK]; /* where in the launch's box an instance lies */

    /* A leaf of the schedule is a copy of a statement that knows how it runs there. */
    Loop *innermost;
    Loop *wave_length; /* if it runs in wavefronts, the loop along which they move */
    bool is_jammed;    /* a few iterations of an outer loop go on side by side, and stride */
    bool is_isolated;  /* its instances depend on each other only through the accumulator */
    Webs sums;         /* that may be reordered along `innermost` */
    struct Contraction *contraction;
} Statement;

typedef LIST(Statement *) Statements;

/* A nest cut at its affine loops. */
typedef struct {
    Nest *nest;
    Statements statements;
    Map is_scheduled;  /* Loop */
    Map owners;        /* Block -> Statement */
    Map recomputable;  /* value -> bool */
    Map access_of;     /* load or store -> Access */
    Map temporary_for; /* value or Reference -> Temporary */
    LIST(Temporary *) temporaries;
} Cut;

bool is_affine(const Poly *poly);

/* Whether a schedule can take the loop's iterations over, given that it has taken those of the loops around it. */
bool can_be_scheduled(const Nest *nest, const Loop *loop);

/* Gives every block of the nest to a statement (segments.c). */
Cut *cut_nest(Nest *nest);

/* Whether any statement can compute `value` for itself (segments.c). */
bool is_recomputable(Cut *cut, LLVMValueRef value);

/* Whether `phi` is a variable of a scheduled loop that follows from the counters (segments.c). */
bool is_plain_induction(const Cut *cut, LLVMValueRef phi);

/* What a phi behind a scheduled loop receives from it; any other value as it is (segments.c). */
LLVMValueRef through_exits(const Cut *cut, LLVMValueRef value);

/* Whether a load is of a value that addresses or bounds rely on, and that was made before the nest (segments.c). */
bool is_loaded_before(Nest *nest, LLVMValueRef value);

/* Finds what each statement needs, expands what crosses from one to another into temporaries, and drops the
 * statements that do nothing. Returns whether all of that could be done (temporaries.c). */
bool connect_statements(Cut *cut);

/* The type in which all of `references` are loaded and stored, in whole elements; or NULL (temporaries.c). */
LLVMTypeRef common_element(Nest *nest, const References *references);
/* The temporary from which the statement reads a value, or NULL if it computes it (temporaries.c). */
const Temporary *temporary_read_by(Cut *cut, const Statement *statement, LLVMValueRef value);

/* Whether the address follows from the statement's counters, fixed values and tables that the nest leaves alone
 * (segments.c). */
bool has_plain_address(const Cut *cut, const Statement *statement, const Access *access);

/* The loop at `depth` that `loop` is or lies in. */
static inline Loop *loop_at(Loop *loop, int depth)
{
    while (loop->depth > depth)
        loop = loop->parent;
    return loop;
}

#endif

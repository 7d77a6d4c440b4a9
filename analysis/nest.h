/* The model of one source loop and everything inside it. Each stage of analyze_nest fills in its part. */
#ifndef HEDDLE_ANALYSIS_NEST_H
#define HEDDLE_ANALYSIS_NEST_H

#include "analysis/formula.h"
#include "analysis/program.h"
#include "runtime/device_abi.h"

#include <isl/map_type.h>

/* An integer of an extract that is nearly always `constant`. */
typedef struct {
    LLVMValueRef value;
    int64_t constant;
    const char *text; /* of its guard */
    /* With these, the extract is right only then. A call of `llvm.fake.use` with the value and the expectation's index
     * then stands for `value`, and has EXPECTATION_MARK. */
    const char *blocker, *advice;
    bool is_doubtful;
} Expectation;

#define EXPECTATION_MARK "heddle.expected"

/* A copy of a loop as a function of its own, with calls inlined and scalars in registers. Its entry block computes
 * only from the arguments. Its one block that returns true stores the results: the values with which the original
 * loop would begin its last, incomplete pass. */
typedef struct {
    LLVMValueRef host; /* the function that the loop came from */
    BridgeFlow *host_flow;
    BridgeLoop *host_loop;
    LLVMBasicBlockRef host_exiting, host_exit; /* the loop's regular way out, or NULL */
    LLVMValueRef function;
    Values inputs;  /* the host's value for each argument but the last, which points to a slot for each of `carried` */
    Values carried; /* the phis of the host loop's header */
    Map moved_variables; /* stack variable of the extract -> the host's, which lives only within an iteration */
    Map sizes;           /* argument -> an annotation whose operands multiply to the size of its allocation */
    Values unchanging;   /* loads whose arrays the loop must not write, or the extract would compute something else */
    Values speculated;   /* loads that the original loop may skip */
    LIST(Expectation) expectations;
} Extract;

enum { RESULT_SLOT_BYTES = 64 };

typedef struct Block Block;
typedef struct Object Object;
typedef struct Copy Copy;

/* Where in the iteration space a block runs: where its parent does, and `condition` holds. */
typedef struct Place {
    struct Place *parent;
    Loop *loop;
    const Condition *condition;
    LLVMValueRef branch; /* if one two-way branch decides it */
    bool side;
    isl_set *set;
    int set_generation;
    LIST(struct KnownInterval) intervals;
} Place;

typedef enum { LOOP_NEW, LOOP_BEING_COUNTED, LOOP_READY } LoopState;

/* The complete iterations are first <= counter < end; one more pass runs from the header to `exiting`. */
struct Loop {
    BridgeLoop *natural;
    Loop *parent;
    int depth; /* 1 for the root */
    LIST(Loop *) children;
    Block *header, *preheader, *latch;
    LIST(struct Exit) exits; /* error paths aside */
    LoopState state;
    Symbol *counter;
    const Poly *first, *end; /* `end` is NULL if the iterations cannot be counted beforehand */
    Block *exiting;
    LIST(struct Promise) promises;
};

typedef struct Exit {
    Block *from;
    LLVMBasicBlockRef to;
} Exit;

struct Block {
    LLVMBasicBlockRef ir;
    int order; /* within one pass, blocks run in rising order */
    Loop *loop;
    LIST(Block *) next; /* within one pass: a latch leads to its loop's exits, and error paths are left out */
    Block *join;        /* the first block that every path through `next` reaches */
    Place *place;
    bool is_excluded; /* a guard makes sure that it does not run */
};

/* One read or write of memory by one instruction. */
typedef struct {
    LLVMValueRef instruction;
    int operand; /* which one is the pointer; -1 for a global that a callee touches itself */
    Block *block;
    int position; /* in the order of one pass */
    bool writes;
    bool is_partial; /* it may leave some of its bytes alone */
    Symbol *base;
    const Poly *offset, *size; /* NULL if unknown */
    struct Reference *reference;
} Access;

enum { MAX_SUBSCRIPTS = 12 };

/* Neighbouring reads, or neighbouring writes, of one block: the unit of the footprint. */
typedef struct Reference {
    Object *object;
    LIST(Access *) accesses;
    Block *block;
    int position; /* of its first read or its last write */
    bool writes, is_partial;
    bool follows_write; /* its block has just written these bytes */
    Symbol *base;
    const Poly *offset, *size;
    const Poly *subscripts[MAX_SUBSCRIPTS]; /* one for each table and stride, then the first byte */
    isl_map *elements;
    Copy *copy;
} Reference;

typedef LIST(Reference *) References;

/* The memory behind one base pointer, or behind all the pointers in one table. */
struct Object {
    Symbol *base; /* of the outermost table, if there are tables */
    Object *table;
    int64_t table_stride, table_phase;
    LLVMValueRef pointer; /* some value of the base */
    References references;
    bool is_written;
    bool is_local;     /* each iteration of the root has its own */
    bool is_unknown;   /* its base changes in ways that cannot be followed */
    bool is_cell;      /* its scalars are held in registers, and stored with the results */
    bool must_stay;    /* the analysis relies on values loaded from it */
    bool is_rehearsed; /* a rehearsal has settled its conflicts, and it has one flat subscript */
    int subscript_count;
    Interval bytes;      /* of an object that a guard keeps apart from another */
    bool has_open_reads; /* `bytes` are only those that it writes */
};

typedef enum { OP_NONE, OP_SUM, OP_PRODUCT, OP_AND, OP_OR, OP_XOR, OP_MIN, OP_MAX } Operator;

/* How a reduction combines values. A minimum or maximum takes a new value if `predicate(new, old)`, or, where
 * `intrinsic` names one, by that intrinsic. */
typedef struct {
    Operator op;
    int predicate;
    const char *intrinsic;
    bool subtracts; /* the update would overflow on the identity, so blocks start from the value before the nest */
} Reduction;

/* Part of an object that iterations need copies of: a private array, or with an operator a reduction array. */
struct Copy {
    Object *object;
    References references;
    Reduction reduction;
    LLVMTypeRef element;
    Interval bytes;
    bool copies_in, is_live_after;
};

/* Offsets that are a sum of the rest and, for each depth with a slope, of a multiple of that loop's counter. */
typedef struct {
    const Poly *slopes[HEDDLE_MOTION_TERMS];
    Interval counters[HEDDLE_MOTION_TERMS], rest;
} Movement;

/* The `size` bytes at `origin` + scale * v, for each index v of a scan. */
typedef struct {
    const Scan *scan;
    const Poly *origin;
    int64_t scale, size;
} Picks;

/* What some references to one object may touch, in a form that can be evaluated before the nest. */
typedef struct {
    Object *object;
    References references;
    bool writes;
    Interval bytes, tables[HEDDLE_MAX_TABLES]; /* the outermost table first */
    /* Tests, or NULL: the tables' entries are all read; every byte is the object's; every byte is written. */
    const Formula *tables_exist, *is_solid, *is_covered;
    /* With a slope, iteration x of the root stays within slope * x + rest: in the first table, or else in the bytes. */
    const Poly *slope;
    Interval rest;
    bool moves_in_table;
    /* Of a read through indices, on a cluster: the bytes that the root's iterations between the `part_ends` reach. */
    Interval part_bytes;
    Picks part_picks;        /* the same element by element, if it has a scan */
    const Movement *motions; /* on a cluster, unless NULL: one for each table, and then one for the bytes */
} Section;

typedef enum { SCALAR_CARRIED, SCALAR_INDUCTION, SCALAR_REDUCTION, SCALAR_LAST, SCALAR_POSITION } ScalarKind;

/* The values through which a scalar passes in one iteration. */
typedef struct {
    Values members;
    Map has;
} Web;

/* A phi of a loop's header. A position is a last value that is set together with a minimum or maximum. */
typedef struct Scalar {
    LLVMValueRef phi;
    ScalarKind kind;
    Web web;
    const Poly *step;
    Reduction reduction;
    LLVMValueRef comparison, update; /* of a minimum or maximum that has just one of each */
    struct Scalar *extreme;
} Scalar;

typedef LIST(Scalar *) Scalars;

/* A guard of scratch tests that an array is written before it is read. Unlike one of independence, it seldom fails. */
typedef enum { GUARD_NO_WRAP, GUARD_BOUNDS, GUARD_INDEPENDENCE, GUARD_SCRATCH } GuardKind;

typedef struct {
    GuardKind kind;
    const Formula *holds;
    const char *text;
    bool is_assumed; /* readings and intervals rest on it, and those are cached */
} Guard;

/* Two objects that must not overlap at run time; one table paired with itself must have separate rows. */
typedef struct {
    Object *first, *second;
    bool may_coincide;
} Separation;

/* A branch that must never go to `side`. */
typedef struct {
    LLVMValueRef branch;
    bool side;
} Exclusion;

typedef struct {
    const char *code, *message, *advice;
    LLVMValueRef at, other; /* instructions; `other` is where a dependence begins */
} Blocker;

typedef enum { DEPENDENCE_FLOW, DEPENDENCE_ANTI, DEPENDENCE_OUTPUT } DependenceKind;

enum { MAX_DISTANCES = 8 };
#define UNBOUNDED INT64_MIN

typedef struct {
    const char *name;
    DependenceKind kind;
    bool is_certain, is_scalar;
    LLVMValueRef source, sink;
    int depth; /* of the loops around both ends */
    int64_t least[MAX_DISTANCES], greatest[MAX_DISTANCES];
} Dependence;

typedef enum { VERDICT_SEQUENTIAL, VERDICT_PIPELINE, VERDICT_PARALLEL } Verdict;

typedef struct {
    Arena *arena;
    Program *program;
    const Extract *extract;
    bool keeps_conflicts; /* see analyze_footprint */
    bool is_for_host;     /* see analyze_accesses */

    /* The analysis is optimistic. What turns out wrong is retracted, and the nest is then analysed afresh. */
    Map *retracted;
    bool is_stale;
    bool is_verified; /* it is too late to retract anything */

    BridgeFlow *flow;
    Loop *root;
    LIST(Loop *) loops;   /* outer before inner */
    LIST(Block *) blocks; /* in order */
    Map block_of, position_of;
    Block *entry, *finish;
    LIST(Exit) error_exits;

    LIST(Symbol *) symbols;
    Map symbols_of, readings, scopes, steps, written_roots, sources, rehearsals;
    const Condition *assumed;
    int generation; /* rises when cached sets go out of date */
    int depth_of_reading;
    isl_set *busy[2];

    LIST(Access *) accesses;
    LIST(Object *) objects;
    int first_hazard;     /* position of the first instruction after which a later load might not run as foreseen */
    int64_t array_length; /* the shortest declared array that the root's counter indexes, or 0 */
    Values errno_setters;
    bool has_open_stack; /* it calls functions or makes variable-length arrays */

    Scalars scalars;
    LIST(Copy *) copies;
    LIST(Section) sections; /* in a program with devices */
    Symbol *part_ends[2];
    const Condition *part; /* unless NULL, places hold only these iterations of the root */
    LIST(Guard) guards;
    LIST(Separation) separations;
    LIST(Object *) in_place; /* for two objects that may coincide, their references as those of one */
    LIST(Exclusion) exclusions;
    Values speculated;           /* loads that blocks may make where the sequential loop does not */
    LIST(Object *) beside_errno; /* fixed places that must not be `errno` itself */
    LIST(Object *) probed;       /* their bytes must prove readable */
    Map error_slice;             /* the instructions that decide whether an error path is taken */
    Map relied_on;               /* the user's assertions that the verdict rests on */
    LIST(Dependence) dependences;
    LIST(Blocker) blockers;
    int plain_blocker_count; /* those found without the footprint, which stand even if that runs out of budget */
    Verdict verdict;
    int64_t skew; /* of a pipeline: adding this times the first counter to the second makes no distance negative */
} Nest;

/* Analyses the loop of `extract`. The result lasts as long as `arena`, and as the extract stays unchanged. */
Nest *analyze_nest(Arena *arena, Program *program, const Extract *extract);

/* The same for a plan that will honour every dependence through memory: none is recorded, guarded or resolved by
 * copies. The verdict means nothing; without blockers, the guards make the footprint true. */
Nest *analyze_footprint(Arena *arena, Program *program, const Extract *extract);

/* The same for a loop that runs as it is written. Without blockers, the guards make the sections true. */
Nest *analyze_accesses(Arena *arena, Program *program, const Extract *extract);

void add_blocker(Nest *nest, Blocker blocker);
void retract(Nest *nest, const void *optimism);
bool is_retracted(const Nest *nest, const void *optimism);

static inline bool is_in_host_loop(const Extract *extract, LLVMBasicBlockRef block)
{
    return loop_holds(extract->host_flow, extract->host_loop, block);
}

static inline Block *block_for(const Nest *nest, LLVMBasicBlockRef block)
{
    return map_get(&nest->block_of, block);
}

static inline Block *block_around(const Nest *nest, LLVMValueRef instruction)
{
    return block_for(nest, block_of(instruction));
}

static inline int depth_of(const Loop *loop)
{
    return loop ? loop->depth : 0;
}

/* Whether `inner` is `outer` or lies in it. */
static inline bool is_within(const Loop *inner, const Loop *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static inline Loop *deeper(Loop *a, Loop *b)
{
    return depth_of(a) >= depth_of(b) ? a : b;
}

static inline Loop *common_loop(Loop *a, Loop *b)
{
    while (a && !is_within(b, a))
        a = a->parent;
    return a;
}

#endif

/* The library of `heddle check`, which judges a sequential run as if it were a parallel one. */
#ifndef HEDDLE_RUNTIME_CHECK_INTERNAL_H
#define HEDDLE_RUNTIME_CHECK_INTERNAL_H

#include "runtime/check/arrays.h"
#include "runtime/watch/conflicts.h"

enum { COPIES_TABLE = MOST_LAYERS, LOST_TABLE, VERSIONS_TABLE };

typedef struct {
    const HeddleSite *site;
    uintptr_t address, size, base;
    const int64_t *subscripts;
    bool writes;
    Object *object;
    Cells cells;
    bool is_buffered; /* it goes to the copy of a `remote_access` */
    bool is_crossing; /* it reads what an `across` declares */
} Access;

/* Faults (faults.c) */

typedef enum {
    UNDECLARED_DEPENDENCE,
    UNINITIALIZED_PRIVATE,
    READ_ONLY_WRITE,
    REDUCTION_MISUSE,
    PENDING_REDUCTION,
    NONLOCAL_READ,
    NONLOCAL_WRITE,
    SHADOW_WRITE,
    STALE_SHADOW,
    OUT_OF_BOUNDS,
    REMOTE_BUFFER_WRITE,
    STALE_HOST,
    STALE_DEVICE
} Fault;

bool is_reported(const HeddleSite *site, Fault fault);

/* Once for each site and fault. The message is the element that is accessed, and then the formatted text. */
void report(const Access *access, Fault fault, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The same at another site. `excuser` is NULL, or a loop in which the compiler may have given the variable copies. */
void report_at(const HeddleSite *site, const Access *access, Fault fault, const HeddleLoop *excuser, const char *text);

/* Tells the command that the run has something to check. */
void report_activity(void);

/* An access whose verdict has to wait. */
typedef struct {
    Access access;
    int64_t subscripts[HEDDLE_MOST_SUBSCRIPTS];
} KeptAccess;

void keep_access(KeptAccess *kept, const Access *access);
/* Without its object, which may be gone. */
const Access *kept_access(KeptAccess *kept);

/* Accesses within libraries (callers.c) */

/* The site itself if it is in the user's code, or NULL. Otherwise one that is like it, at the user's latest call. */
const HeddleSite *site_for_user(const HeddleSite *site);

/* Parallel loops (frames.c) */

typedef enum {
    ROLE_SHARED,     /* no two iterations may conflict on it */
    ROLE_UNASSERTED, /* the same, unless the compiler has given it copies or nothing is asserted of it */
    ROLE_FREE,       /* nothing is checked */
    ROLE_READ_ONLY,
    ROLE_PRIVATE,
    ROLE_REDUCTION,
    ROLE_PER_PROCESS, /* of the older dialects: read-only or private, as its first access tells */
} Role;

/* How `across` relates an array to the counters. */
typedef struct {
    const Mention *mention;
    int counters[MOST_DIMENSIONS]; /* for each dimension, or -1 */
    int64_t scales[MOST_DIMENSIONS], offsets[MOST_DIMENSIONS];
    Widths widths[MOST_DIMENSIONS];
    int64_t strides[MOST_DIMENSIONS];
    uintptr_t start;
    bool has_offsets[MOST_DIMENSIONS], allows_writes;
} Crossing;

/* What one execution of a loop makes of an object. */
typedef struct {
    uint64_t execution; /* its first time */
    Role role;
    uintptr_t base; /* the role holds only for accesses from there, or 0 */
    ReductionKind reduction;
    long double extreme;
    bool has_extreme;
    uint64_t time_of_read;
} Use;

/* What Object.state points to. */
typedef struct {
    Array *array; /* if it is distributed */
    Use uses[MOST_LAYERS];
    bool is_set;                 /* some of it has been written */
    const HeddlePlace *lost_in;  /* the last loop in which it was private */
    const char *reduction_group; /* that it waits for, or NULL */
    uint64_t region;             /* the last one that has used or named it */
    uintptr_t read_only_base;    /* of what that region names only as `in`, or 0 */
    bool is_all_on_device;
} Facts;

static inline Facts *facts_of(Object *object)
{
    return object->state ? object->state : (object->state = allocate(sizeof(Facts)));
}

/* NULL unless the object is a distributed array. */
static inline Array *array_of(const Object *object)
{
    return object && object->state ? ((const Facts *)object->state)->array : NULL;
}

/* The pointers that a table has from `address` on. */
static inline int64_t rows_in(const Object *table, uintptr_t address)
{
    return address ? (int64_t)((table->start + table->size - address) / sizeof address) : 0;
}

static inline uintptr_t row_at(uintptr_t address, int64_t index)
{
    return ((const uintptr_t *)address)[index];
}

/* The last read of a reduction variable in this iteration, which no update has followed yet. */
typedef struct {
    const Use *use;
    bool needs_update;
    KeptAccess kept;
} PartialRead;

typedef enum { DVMH_FRAME, OPENMP_FRAME, ASSERTED_FRAME } FrameKind;

/* A parallel loop or nest that is under way. */
typedef struct {
    Execution execution;
    FrameKind kind;
    const HeddleLoop *loop;
    uint64_t shared_births; /* what is born later is not shared */
    bool is_iterating;
    int reentries;       /* of the same loop, by a recursion */
    Issued issued;       /* DVMH's directive */
    Placement placement; /* of its iterations; has no root if there is none or it is unknown */
    Position position;   /* of this iteration */
    const HeddleLoop *nest[MOST_DIMENSIONS];
    bool computes_shadows;
    int crossing_count;
    Crossing *crossings;
    bool is_independent; /* by a plain `#pragma heddle independent` */
    Strings functions;   /* that `independent` names */
    LIST(PartialRead) partial_reads;
} Frame;

extern Frame frames[MOST_LAYERS];
extern int frame_count;
/* The one that is DVMH's, or NULL. */
extern Frame *dvmh_frame;

/* NULL if too many are under way. */
Frame *push_frame(FrameKind kind, const HeddleLoop *loop, int counter_count);
/* The innermost frame of the loop, or NULL. */
Frame *frame_of(const HeddleLoop *loop);
void next_iteration(Frame *frame);
/* Ends it, and any that a jump has left open within it. */
void pop_frame(Frame *frame);

/* Gives the object at `address` a role, and returns its use; NULL if there is no such object. */
Use *claim(const Frame *frame, uintptr_t address, Role role);
/* Returns the role in the innermost frame that has copies of the object, or else ROLE_SHARED. */
Role check_in_frames(const Access *access);
/* A function that is not watched may have written the cells. */
void define_in_frames(Object *object, Cells cells);

/* Dependences (dependences.c) */

void check_dependences(Frame *frame, const Access *access, Role role);
/* Of a variable that no clause names, and of which each process has a copy. */
void check_per_process(Frame *frame, const Access *access);
void forget_values(void);

/* Privates and reductions (privates.c, reductions.c) */

void check_private(const Frame *frame, const Access *access);
/* Outside the loops in which the object is private. */
void check_lost_value(const Access *access);

void check_reduction(Frame *frame, Use *use, const Access *access);
/* For a write that is neither private nor a reduction. */
void check_leak(Frame *frame, const Access *access);
void end_reductions_of_iteration(Frame *frame);
/* At the end of a DVMH nest. */
void finish_reductions(const Issued *issued);
void wait_for_reductions(const char *group);
void check_pending_reduction(const Access *access);

/* DVMH's nests (nests.c) */

void announce_nest(const Issued *issued);
void enter_nest_loop(const HeddleLoop *loop);
void iterate_nest_loop(const HeddleLoop *loop, int64_t counter);
void leave_nest_loop(const HeddleLoop *loop);
Role role_in_nest(const Frame *frame, const Access *access);

/* `across` (crossings.c) */

void begin_crossings(Frame *frame);
/* Sets `is_crossing`. */
void note_crossing(Frame *frame, Access *access);

/* OpenMP (openmp.c) and `#pragma heddle` (assertions.c) */

extern int lock_depth, static_depth;
extern bool knows_thread_number;

void check_atomic_write(Access *access);
void enter_shared_loop(const HeddleLoop *loop);
/* The scalar that a clause has made the copy for, or NULL. */
Object *original_of(const Object *copy);
Role role_in_shared_loop(const Frame *frame, const Access *access);
void enter_asserted_loop(const HeddleLoop *loop);

/* Elements and their owners (bounds.c, locality.c) */

/* The access's own, or NULL if they are those of another shape. */
const int64_t *written_subscripts(const Access *access, const Array *array);
/* Returns whether the access lies within its array, if that is distributed. */
bool check_bounds(const Access *access);
/* By an `inherit` directive. */
void inherit_parameters(const Issued *issued);
/* For every access, since own computations need the writes. */
void check_locality(Access *access);

/* `remote_access` (remotes.c) */

void begin_remote_access(const Issued *issued);
void end_remote_access(const HeddleDirective *record);
/* Fortran's directive is about one statement, whose end is not reported. It lasts until the next directive. */
void end_remote_statement(void);
bool is_in_remote_section(const Access *access, const int64_t *indices);
bool has_remote_section(const Object *object);

/* Shadows (shadows.c) */

/* By Fortran's `shadow`. */
void declare_shadows(const Issued *issued);
void renew_shadows(const Issued *issued, const Clause *clause);
void create_shadow_group(const Issued *issued, const char *name);
void start_shadow_group(const char *name);
void wait_for_shadow_group(const char *name);
void note_shadowed_write(const Access *access);
/* NULL if the shadow is fresh, or reported as under way. `offsets` tell how far beyond the runner's own part it is. */
const char *why_stale(const Access *access, const int64_t *offsets);

/* The copies on the host and on a device (copies.c) */

void begin_region(const Issued *issued);
void end_region(void);
void set_host_section(bool is_open);
/* And not in one of its host sections. */
bool is_in_region(void);
/* `actual` and `get_actual`. */
void move_data(const Issued *issued);
void check_copies(const Access *access);
/* The code that is running has written the cells, or may have. */
void note_result(Object *object, Cells cells);
void note_lending(Object *object, Cells cells);

#endif

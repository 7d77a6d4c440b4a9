/* What a program that is compiled with -fheddle-watch= reports. A tool is a library that defines these functions.
 *
 * Every field has 64 bits. The records are static and writable, and their `state` starts as NULL and is the tool's. */
#ifndef HEDDLE_RUNTIME_WATCH_ABI_H
#define HEDDLE_RUNTIME_WATCH_ABI_H

#include <stdint.h>

enum { HEDDLE_WATCH_VERSION = 1, HEDDLE_MOST_SUBSCRIPTS = 16 };

typedef struct {
    const char *file, *function;
    int64_t line, column;
    const char *directory; /* from which a relative `file` counts; may be empty */
} HeddlePlace;

typedef enum {
    HEDDLE_OTHER_VALUE,
    HEDDLE_SIGNED_VALUE,
    HEDDLE_UNSIGNED_VALUE,
    HEDDLE_FLOATING_VALUE,
    HEDDLE_POINTER_VALUE
} HeddleValueKind;

typedef enum {
    HEDDLE_STATIC_STORAGE,
    HEDDLE_THREAD_STORAGE,
    HEDDLE_LOCAL_STORAGE,
    HEDDLE_COPY_STORAGE, /* what an OpenMP clause has made */
    HEDDLE_HEAP_STORAGE
} HeddleStorage;

/* A declared variable, or a call that allocates, which goes by the name of the pointer that it is assigned to. */
typedef struct {
    void *state;
    HeddlePlace place;
    const char *name;
    int64_t storage;
    int64_t kind, element_size; /* of the elements of an array, or else of the variable */
    int64_t rank;
    const int64_t *extents; /* 0 for one that is not a constant */
    int64_t reduction;      /* the HeddleUpdate by which OpenMP combines such copies */
} HeddleVariable;

/* How a stored value comes from the one that it replaces. */
typedef enum {
    HEDDLE_NO_UPDATE, /* not in any way that is plain to see */
    HEDDLE_SUM_UPDATE,
    HEDDLE_PRODUCT_UPDATE,
    HEDDLE_AND_UPDATE,
    HEDDLE_OR_UPDATE,
    HEDDLE_XOR_UPDATE,
    HEDDLE_MIN_UPDATE,
    HEDDLE_MAX_UPDATE,
    HEDDLE_CHOICE_UPDATE, /* a comparison with the old value decides on the new one */
    HEDDLE_MIXED_UPDATE   /* by operators that make no reduction together */
} HeddleUpdate;

enum {
    HEDDLE_WRITES = 1,
    HEDDLE_IS_BULK = 2,           /* as by `memcpy` */
    HEDDLE_IS_TRANSFER = 4,       /* to or from a file */
    HEDDLE_THROUGH_POINTER = 8,   /* `base` is the value of a pointer, and no variable's address */
    HEDDLE_THROUGH_ARGUMENT = 16, /* and that pointer is a parameter */
    HEDDLE_IS_COUNTER = 32,       /* of some loop of the function */
    HEDDLE_IS_ATOMIC = 64,
    HEDDLE_IS_PER_THREAD = 128, /* the address comes from `omp_get_thread_num` */
    HEDDLE_IS_IN_LIBRARY = 256  /* in one of the system's headers */
};

/* A place in the source that reads or writes. */
typedef struct HeddleSite {
    void *state;
    HeddlePlace place;
    const char *name;     /* such as `grid->u`; empty if there is none */
    const char *spelling; /* with a `%` for each subscript, as in `grid->u[%][%].x`, and `%%` for a `%` */
    int64_t subscript_count;
    int64_t
        first_own_subscript; /* those before it lead to `base`, as in a table of rows, or are as Fortran writes them */
    int64_t flags, kind, update;
    const struct HeddleSite *feeds; /* the write of the statement that uses what is read or written here, or NULL */
} HeddleSite;

typedef enum { HEDDLE_PLAIN_LOOP, HEDDLE_WORKSHARING_LOOP, HEDDLE_SIMD_LOOP } HeddleLoopKind;

typedef struct {
    void *state;
    HeddlePlace place;
    int64_t kind;
    int64_t counter_count; /* 0 if it has none, and over 1 only where OpenMP collapses loops */
    const char *const *counters;
    int64_t level, depth; /* in the nest of a DVMH directive, from 1; else 0 */
} HeddleLoop;

/* A DVMH directive as directive_to_text gives it, or one clause of a `#pragma heddle`. */
typedef struct {
    void *state;
    HeddlePlace place;
    const char *text;
    int64_t array_operand; /* the one with the address of the distributed array that it declares, or -1 */
} HeddleDirective;

/* Each file, before any constructor of the program. */
void heddle_watch_unit(int64_t version, HeddleSite *const *sites, int64_t site_count);

/* `variables`. A birth may come again without a death, as after `longjmp`, and so may a death. The address may be NULL.
 * A local scalar has none of these events if its accesses have none. */
void heddle_watch_birth(HeddleVariable *variable, void *address, int64_t size);
void heddle_watch_death(void *address);

/* `loops` or `marked`. Accesses to a counter within its loop have no events. `remaining` iterations follow this one, or
 * -1 if that is not known. A jump out of the function's middle, as by `longjmp`, skips `leave`. */
void heddle_watch_enter(HeddleLoop *loop);
void heddle_watch_iteration(HeddleLoop *loop, int64_t counter, int64_t remaining);
void heddle_watch_leave(HeddleLoop *loop);

/* `reads` and `writes`, before a read and after a write. Own subscripts count from `base`, in C's order.
 * Atomic reads have none. Atomic writes and updates count as writes, and only with `marked`. */
void heddle_watch_read(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts);
void heddle_watch_write(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts);

/* The rest come only with `marked`. */

typedef struct {
    void *state;
    HeddlePlace place;
} HeddleCaller;

/* Before the user's code makes a call that may lead into one of the system's headers. */
void heddle_watch_call(HeddleCaller *caller);

/* After a call of a function that is not watched, and may have written there. */
void heddle_watch_lent(void *address);

/* A directive that precedes a statement is also told when that ends. One that declares a heap array comes again after
 * each allocation. The operands are those of directives/directive.h. */
void heddle_watch_directive(HeddleDirective *directive, const int64_t *operands);
void heddle_watch_directive_end(HeddleDirective *directive);

/* Before the loop that it is about. `address` is that of the variable, of what it points to, or NULL. */
void heddle_watch_assertion(HeddleDirective *clause, void *address, int64_t is_table_of_rows);

/* An OpenMP loop has this in place of heddle_watch_iteration. */
void heddle_watch_shared_iteration(HeddleLoop *loop, const int64_t *counters);

typedef enum {
    HEDDLE_TEAM_BEGINS,
    HEDDLE_LONE_TEAM_BEGINS, /* its `if` clause is false */
    HEDDLE_TEAM_ENDS,
    HEDDLE_LOCKS, /* by `critical`, `ordered` or a lock */
    HEDDLE_UNLOCKS,
    HEDDLE_SHARES_LOOP,       /* which is then entered once for each chunk */
    HEDDLE_ORDERS_ITERATIONS, /* by `ordered(N)` */
    HEDDLE_ENDS_ORDER,
    HEDDLE_BEGINS_STATIC, /* C++ initializes it once, before any thread may use it */
    HEDDLE_ENDS_STATIC,
    HEDDLE_ASKS_THREAD_NUMBER /* and passes it on, so that any address may come from it */
} HeddleTeamEvent;

void heddle_watch_team(int64_t event);

#endif

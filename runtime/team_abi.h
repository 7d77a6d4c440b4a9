/* The launch ABI's part for OpenMP teams that span the ranks, under the rules of abi.h.
 *
 * Where heddle_in_team says so, compiled code calls `heddle_team_NAME` in the place of `__kmpc_NAME` or `omp_NAME`.
 * Where heddle_team_is_away is set, it does so for the allocator's functions, and for atomic instructions. */
#ifndef HEDDLE_RUNTIME_TEAM_ABI_H
#define HEDDLE_RUNTIME_TEAM_ABI_H

#include "abi.h"

#include <stddef.h>

enum { HEDDLE_TEAM_ABI_VERSION = 1 };

typedef struct {
    char *address;
    int64_t size;
    const char *name; /* as a JSON string */
} HeddleSharedGlobal;

/* What a program with such teams defines as `heddle_shared_program`. */
typedef struct {
    int64_t version;
    int64_t global_count;
    const HeddleSharedGlobal *globals; /* all that a region may reach */
    int64_t import_count;
    const char *const *imports; /* symbols of unseen code, which must not bring variables into the executable */
} HeddleSharedProgram;

enum {
    HEDDLE_REGION_SPREADS = 1,
    HEDDLE_REGION_SEES_TEAM = 2,        /* so it has as many threads on rank 0 as it would have on all ranks */
    HEDDLE_REGION_HAS_THREAD_STATE = 4, /* so it must spread every time or never */
    HEDDLE_REGION_MAY_CEDE = 8,         /* it announces when it exposes memory, and no other code does */
};

typedef struct {
    int64_t version;
    void *site; /* the runtime's own; starts as NULL */
    const HeddleSharedProgram *program;
    int64_t flags;
    HeddleSourceLoop source;
    void *place; /* the OpenMP library's record of that */
    /* Runs one thread's part. The first two arguments are the OpenMP library's. */
    void (*enter)(int32_t *thread, int32_t *number, const uint64_t *arguments);
    int64_t argument_count;
} HeddleRegion;

typedef enum {
    HEDDLE_ATOMIC_LOAD,
    HEDDLE_ATOMIC_SWAP,
    HEDDLE_ATOMIC_COMPARE_AND_SWAP,
    HEDDLE_ATOMIC_ADD,
    HEDDLE_ATOMIC_SUBTRACT,
    HEDDLE_ATOMIC_AND,
    HEDDLE_ATOMIC_NAND,
    HEDDLE_ATOMIC_OR,
    HEDDLE_ATOMIC_XOR,
    HEDDLE_ATOMIC_MAX,
    HEDDLE_ATOMIC_MIN,
    HEDDLE_ATOMIC_UNSIGNED_MAX,
    HEDDLE_ATOMIC_UNSIGNED_MIN,
    HEDDLE_ATOMIC_REAL_ADD,
    HEDDLE_ATOMIC_REAL_SUBTRACT,
    HEDDLE_ATOMIC_REAL_MAX,
    HEDDLE_ATOMIC_REAL_MIN,
} HeddleAtomicOperation;

enum {
    HEDDLE_ATOMIC_RELEASES = 1,
    HEDDLE_ATOMIC_ACQUIRES = 2,
    HEDDLE_ATOMIC_ACQUIRES_IF_EQUAL = 4,
    HEDDLE_ATOMIC_IS_UNREAD = 8, /* nothing uses the old value */
};

#pragma GCC visibility push(hidden)

/* Whether the ranks have found at the start that they can share the program's memory. */
extern int64_t heddle_ranks_share;
/* Whether this is another rank than 0, and in a region. */
extern int64_t heddle_team_is_away;
/* Whether the innermost team of the calling thread spans the ranks. */
int64_t heddle_in_team(void);

/* Whether an error path calls `heddle_team_NAME` in the place of `exit`, `printf` and the like. */
int64_t heddle_fails_away(void);

/* In the place of `__kmpc_fork_call`. */
void heddle_fork_team(HeddleRegion *region, const uint64_t *arguments);
/* Notes a `num_threads` clause for the calling thread's next region, or with 0 forgets it. */
void heddle_request_team(int64_t size);

/* Works on an aligned value of 1, 2, 4 or 8 bytes, and returns the old one. All values are extended with zeros. */
uint64_t heddle_team_atomic(void *address, int64_t size, int64_t operation, uint64_t operand, uint64_t expected,
                            int64_t flags);

/* Called before a library may hand any memory to the system, and before a block is freed or resized. */
void heddle_team_expose_memory(void);
void heddle_team_expose_block(void *block);

/* Where heddle_ranks_share is set, these take the place of their namesakes in the whole program. */
int heddle_team_get_max_threads(void);
void heddle_team_set_num_threads(int size);
void heddle_team_set_num_threads_at(const int *size);
void heddle_team_init_lock(uint64_t *lock);
void heddle_team_destroy_lock(uint64_t *lock);
void heddle_team_set_lock(uint64_t *lock);
int heddle_team_test_lock(uint64_t *lock);
void heddle_team_unset_lock(uint64_t *lock);
void heddle_team_set_nest_lock(uint64_t *lock);
int heddle_team_test_nest_lock(uint64_t *lock);
void heddle_team_unset_nest_lock(uint64_t *lock);

#pragma GCC visibility pop

#endif

/* What a program that is built for `heddle debug` tells of its blocks, under the rules of abi.h. A block is a loop
 * whose results are compared when it ends, however it has run. Blocks that run inside another are ignored. */
#ifndef HEDDLE_RUNTIME_BLOCK_ABI_H
#define HEDDLE_RUNTIME_BLOCK_ABI_H

#include "abi.h"

enum { HEDDLE_MOST_STRIDES = 8, HEDDLE_MOST_COUNTERS = 16, HEDDLE_SCALAR_BYTES = 16, HEDDLE_SMALLEST_ALLOCATION = 256 };

typedef enum {
    HEDDLE_INTEGERS,
    HEDDLE_UNSIGNED_INTEGERS,
    HEDDLE_REALS,
    HEDDLE_UNCOMPARED, /* pointers, private arrays, and what has no known type */
} HeddleElementKind;

/* A statement or a loop, with the counters of the loops around it, the outermost first. */
typedef struct {
    const char *file;
    int64_t line, column, counter_count;
    const char *const *counters;
    /* Of a store in Fortran: its array, and the number of subscripts, whose values follow those of the counters. */
    const char *array;
    int64_t rank;
} HeddleStatement;

/* The elements that one access may reach: those at phase + k * period from the base. */
typedef struct {
    int64_t phase, period; /* the period is 0 for a single element */
} HeddleField;

/* In place of a rank: the bounds are not known, or not even the size of an element. */
enum { HEDDLE_BY_POSITION = -1, HEDDLE_BY_BYTE = -2 };

/* How the source names the parts of a type. An array has one part without a name, and a number has none. */
typedef struct HeddleShape {
    const char *name; /* of a member, with its `.` or `->`; NULL for an element */
    int64_t offset, size, part_count;
    const struct HeddleShape *const *parts;
    /* An element of Fortran's has all its subscripts at once: the lower bound and the extent of each, of which the last
     * extent is not needed. The rank is 0 in C. */
    int64_t rank;
    const int64_t *dimensions;
} HeddleShape;

/* What a block writes, or reads, of one object with one type. A scalar has no fields. */
typedef struct {
    int64_t label; /* the runtime's own; starts as 0 */
    const char *name;
    const char *key; /* the same in both programs */
    int64_t kind, size, is_written, is_left_to_calls, field_count;
    const HeddleField *fields;
    const HeddleShape *shape; /* of what the strides lead to, or NULL */
} HeddleOperand;

/* Where an array lies in one run of its block. */
typedef struct {
    HeddleSection section;
    int64_t is_solid;                         /* all of it lies within its object */
    int64_t strides[HEDDLE_MOST_STRIDES + 1]; /* of its subscripts after those of the tables, and then 0 */
} HeddleExtent;

typedef struct {
    int64_t label, tally, runs, has_differed; /* the runtime's own; start as 0 */
    const char *key, *function;
    const HeddleStatement *place;
    int64_t knows_writes; /* all the numbers that it writes are compared */
    int64_t can_replay, array_count;
    HeddleOperand *const *arrays;
} HeddleBlock;

/* A static variable of at least HEDDLE_SMALLEST_ALLOCATION bytes. Their list ends with a size of 0. */
typedef struct {
    void *start;
    int64_t size;
} HeddleVariableExtent;

/* Returns whether this run of the block is compared. If so, heddle_describe_block follows unless a guard fails. */
int64_t heddle_enter_block(HeddleBlock *block, const int64_t *counters, const HeddleVariableExtent *variables);
void heddle_describe_block(const HeddleExtent *extents);
/* Returns whether the caller is to replay the loop before it runs, as below. */
int64_t heddle_needs_survey(void);

/* The scalars that the block leaves have HEDDLE_SCALAR_BYTES each in `values`, and may be corrected there.
 *
 * Returns whether an array differs and is to be traced to its iteration. Memory is then as it was before the block, and
 * the caller replays the loop in source order, with heddle_replay_store at each store and heddle_end_replay after. */
int64_t heddle_leave_block(HeddleOperand *const *scalars, int64_t count, void *values);
void heddle_replay_store(const HeddleStatement *statement, const void *address, int64_t size, const int64_t *counters);
void heddle_end_replay(void);

#endif

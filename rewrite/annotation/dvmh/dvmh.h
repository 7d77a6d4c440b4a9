/* Choices as C-DVMH directives. */
#ifndef HEDDLE_REWRITE_ANNOTATION_DVMH_DVMH_H
#define HEDDLE_REWRITE_ANNOTATION_DVMH_DVMH_H

#include "rewrite/annotation/choice.h"

enum { MOST_DIMENSIONS = 7 };

/* `scale * variable + offset`, where the variable may be missing. It is a counter of the directive, or fixed. */
typedef struct {
    bool is_known, counts;
    const Entity *variable;
    int64_t scale, offset;
} Subscript;

/* How many cells below and above. */
typedef struct {
    int64_t low, high;
} Width;

/* An array along which a pipeline's dependences run. */
typedef struct {
    const Entity *array;
    int rank;
    Subscript written[MOST_DIMENSIONS];
    Width widths[MOST_DIMENSIONS];
} Crossing;

typedef struct DvmhLoop {
    LIST(Crossing) crossings;
    bool suits_devices;
    const char *home, *exchanges; /* what follows `on`, and the clauses that go with it; NULL if it is not mapped */
} DvmhLoop;

/* The arrays, structs and pointers to arrays that something uses. */
typedef struct {
    Entities used, written;
} Data;

/* Neighbouring loops in one `region`. If it has a guard, it has just one. */
typedef struct {
    Choices loops;
    Data data;
} Region;

typedef LIST(Region *) Regions;

/* Completes a choice, or says why C-DVMH cannot state it (clauses.c). */
const char *fit_dvmh(Annotator *annotator, Choice *choice);
const char *parallel_directive(Arena *arena, const Choice *choice);

/* With a blank before it; empty without items (clauses.c). */
const char *spell_clause(Arena *arena, const char *keyword, Strings items);

/* Adds the lines for all choices (regions.c). */
void write_dvmh(Annotator *annotator);

/* Adds `actual` and `get_actual` for the arrays of regions that suit devices, and then their guards (transfers.c). */
void add_transfers(Annotator *annotator, Regions regions);

/* Adds `actual` before `first` for what is used, and `get_actual` after `last` for what is written (transfers.c). */
void add_transfer_pair(Arena *arena, Node *first, Node *last, Data data);

/* Adds the directives for distributed arrays, and maps the loops that use them (distribution.c). */
void distribute_arrays(Annotator *annotator);

/* Finds a pipeline's crossings, or says why `across` cannot name them; and gives its clauses (across.c). */
const char *find_crossings(Arena *arena, Choice *choice);
const char *across_clauses(Arena *arena, const Choice *choice);

/* The rest is in subscripts.c. */

Subscript read_subscript(Arena *arena, const Choice *choice, Node *node);

/* Whether both are known, and differ only by their offsets. */
bool are_parallel(Subscript first, Subscript second);

/* In brackets, which are empty if it is not known. */
const char *spell_subscript(Arena *arena, Subscript subscript);
const char *spell_widths(Arena *arena, const Width *widths, int rank);
void widen(Width *width, int64_t distance);

#endif

/* In which iterations two accesses can meet. */
#ifndef HEDDLE_REWRITE_LOOPS_ORDER_H
#define HEDDLE_REWRITE_LOOPS_ORDER_H

#include "rewrite/loops/counters.h"

enum { MOST_LEVELS = 6, MOST_COMPARED = 2000 };

/* When the second access may come, seen from the first, in one loop. */
enum { MEETS_EARLIER = 1, MEETS_SAME = 2, MEETS_LATER = 4, MEETS_ANY = 7 };

/* Nested loops, outermost first. The two accesses may be in different loops, if those count alike. */
typedef struct {
    const Counted *of_first[MOST_LEVELS], *of_second[MOST_LEVELS];
    int count;
    Touches effects; /* of all these loops */
} Levels;

/* Whether one of the accesses writes what the other touches. If so, sets a combination of MEETS_ for each level. */
bool may_conflict(RewriteJob *job, const Levels *levels, const Touch *first, const Touch *second, int *meetings);

/* The accesses of a piece of a loop's body, without those to automatic variables that the piece declares. Refuses if
 * there are more than MOST_COMPARED. */
Touches shared_effects(RewriteJob *job, const Syntax *piece);

#endif

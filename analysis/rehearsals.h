/* Accesses that no formula describes, but that are the same in every iteration of the root, as in an FFT of each row.
 *
 * If neither the branches around an object's accesses nor their offsets depend on memory or on the root's counter,
 * apart from one common step, the first iteration stands for all. Its addresses are worked out before the nest. */
#ifndef HEDDLE_ANALYSIS_REHEARSALS_H
#define HEDDLE_ANALYSIS_REHEARSALS_H

#include "analysis/slices.h"

struct Rehearsal {
    const Object *object;
    const Poly *step; /* how far each iteration's accesses lie from those of the one before */
    Slice slice;
    bool must_write_first; /* the launch is refused if a byte is read before it is written */
};

/* The first and last byte of the object that the nest touches, as a rehearsal finds them; unbounded if none can. */
Interval rehearsed_bytes(Nest *nest, const Object *object);

/* Where some subscript is sure to need a rehearsal, settles by rehearsals every object that formulas would fit only
 * loosely. Comes before subscripts are recovered, so that no guard on their rows is left behind. */
void rehearse_irregular_objects(Nest *nest);

/* Removes an object's conflicts by a guard that rehearses an iteration, if it can; returns whether it has. */
bool resolve_by_rehearsal(Nest *nest, Object *object);

/* The exit of an inner loop that a rehearsal takes when it has run for too long: a two-way branch in every pass. */
const Exit *emergency_exit(const Nest *nest, const Loop *loop);

#endif

/* Reads what passes/pragmas.cpp has left in the IR for `#pragma heddle`. */
#ifndef HEDDLE_TRANSFORM_PRAGMAS_H
#define HEDDLE_TRANSFORM_PRAGMAS_H

#include "analysis/nest.h"

/* Before the canonical form, which would drop the pragmas and the variables' addresses: moves each pragma into its
 * loop, as a call that keeps hold of the variable. */
void anchor_pragmas(Program *program);

/* After the canonical form: turns those calls into the program's assertions and its loops' properties. */
void read_pragmas(Program *program);

/* Cuts the flow from one iteration to the next through the scalars that are asserted private. Returns whether
 * there was any (asserted_privates.c). */
bool privatize_asserted(Program *program, const Extract *extract);

#endif

/* Arrays that a loop uses only as working space. */
#ifndef HEDDLE_REWRITE_LOOPS_SCRATCH_H
#define HEDDLE_REWRITE_LOOPS_SCRATCH_H

#include "rewrite/loops/job.h"

/* Refuses unless each pass through the loop writes every element of the array before it reads it, and nothing else
 * reads what a pass leaves. `array` may be a pointer to an allocation of its own. */
void require_scratch(RewriteJob *job, const Entity *array, const Syntax *loop);

bool is_scratch(RewriteJob *job, const Entity *array, const Syntax *loop);

#endif

/* OpenMP regions whose threads are spread over the ranks, on memory that is shared by pages. */
#ifndef HEDDLE_TRANSFORM_TEAMS_TEAMS_H
#define HEDDLE_TRANSFORM_TEAMS_TEAMS_H

#include "analysis/findings.h"

/* Spreads each region that still forks and can leave rank 0, and says why any other cannot. It needs the canonical
 * form, and comes after all else that changes the program. */
void spread_regions(Program *program, Findings *findings);

#endif

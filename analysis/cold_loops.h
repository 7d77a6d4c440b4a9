/* The loops that a profile marks as cold: all of them together took too little of its run to be worth a launch. */
#ifndef HEDDLE_ANALYSIS_COLD_LOOPS_H
#define HEDDLE_ANALYSIS_COLD_LOOPS_H

#include "analysis/nest.h"

/* Whether the profile of the program's options marks the loop, in a file that is still the same, and the loop gives
 * the same bits without a launch as with one. */
bool stays_cold(Program *program, const Extract *extract);

#endif

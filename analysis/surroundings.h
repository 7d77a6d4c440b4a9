/* What a program's declarations and definitions say of its use of a device. */
#ifndef HEDDLE_ANALYSIS_SURROUNDINGS_H
#define HEDDLE_ANALYSIS_SURROUNDINGS_H

#include "analysis/program.h"

/* Of the options, only the target and the hoisting count. */
Surroundings survey_surroundings(Program *program, Options options);

#endif

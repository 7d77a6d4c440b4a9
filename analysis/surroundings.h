/* What a program's declarations and definitions say of its use of a device. */
#ifndef HEDDLE_ANALYSIS_SURROUNDINGS_H
#define HEDDLE_ANALYSIS_SURROUNDINGS_H

#include "analysis/program.h"

Surroundings survey_surroundings(Program *program, DeviceKind device, Hoisting hoisting);

#endif

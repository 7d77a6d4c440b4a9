/* Which loops of a profile are not worth a launch, for `-fheddle-profile`. */
#ifndef HEDDLE_TOOLCHAIN_PROFILES_COLD_H
#define HEDDLE_TOOLCHAIN_PROFILES_COLD_H

#include "toolchain/profiles/profile.h"
#include "toolchain/system/arguments.h"

/* Sets `cold` in the shortest loops, as many as the run can bear without their threads. */
void mark_cold_loops(Arena *arena, json_object *profile);

/* Ends the process if the arguments name a file that is no profile. Warns where a profile can have no effect. */
void check_profile_of(Arena *arena, const CompilerArguments *arguments);

#endif

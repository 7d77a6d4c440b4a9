/* Tells the user how to carry out the rewrites that make a loop parallel. */
#ifndef HEDDLE_DRIVER_EDITING_ADVICE_H
#define HEDDLE_DRIVER_EDITING_ADVICE_H

#include "driver/call.h"
#include "rewrite/loops/suggestions.h"

/* The shell command that shows a suggestion as a diff, for the program of `call`. */
const char *command_for(Arena *arena, const Call *call, const Suggestion *suggestion);

/* Gives each loop that a rewrite makes parallel the member `rewrites`, and adds the first to the advice of its first
 * blocker. `findings` are those of `sources`. The search has a budget, so some loops may go without. */
void add_verified_rewrites(Arena *arena, const Call *call, Sources sources, json_object *findings);

#endif

/* Has a program report what it does, through runtime/watch_abi.h. */
#ifndef HEDDLE_TRANSFORM_WATCH_WATCH_H
#define HEDDLE_TRANSFORM_WATCH_WATCH_H

#include "analysis/ir.h"

/* `events` is the list of -fheddle-watch=. The IR must be as the front end has left it, with debug information.
 * Returns a message about a word that is not understood, or NULL. */
const char *watch_module(Arena *arena, LLVMModuleRef module, const char *events);

#endif

/* Has a program report what it does, through runtime/watch_abi.h. */
#ifndef HEDDLE_TRANSFORM_WATCH_WATCH_H
#define HEDDLE_TRANSFORM_WATCH_WATCH_H

#include "analysis/ir.h"

/* `events` is the list of -fheddle-watch=. The IR must be as the front end has left it, with debug information.
 * Returns a message about a word that is not understood, or NULL. */
const char *watch_module(Arena *arena, LLVMModuleRef module, const char *events);

/* The elements that Fortran's stores name, for `heddle debug` (subscripts.c). The notes are made in the front end's IR,
 * read after any inlining, and dropped before the program is planned. */
typedef struct {
    const char *array; /* NULL without a note */
    Values subscripts; /* words */
} NotedElement;

void note_subscripts(LLVMValueRef function);
NotedElement noted_element(Arena *arena, LLVMValueRef store);
void drop_noted_subscripts(LLVMModuleRef module);

#endif

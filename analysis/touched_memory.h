/* The memory that a function touches, by the names that the source has for it. */
#ifndef HEDDLE_ANALYSIS_TOUCHED_MEMORY_H
#define HEDDLE_ANALYSIS_TOUCHED_MEMORY_H

#include "analysis/program.h"

/* All that goes by one name: a pointer counts together with what it points to, and a table with its rows. */
typedef struct {
    const char *name;
    LLVMValueRef first_access;
    bool is_written;
    Values origins;   /* its identified objects, and one value for each other way that its pointers arise */
    Values sources;   /* in the whole program */
    bool is_untraced; /* there may be more sources */
    Values typical;   /* one access for each type-based alias tag */
    bool is_untyped;  /* some access has no tag */
} Memory;

typedef LIST(Memory *) Memories;

/* What the function's own loads, stores and calls name, in the order of first access. */
Memories memory_touched_by(Arena *arena, Program *program, LLVMValueRef function);

bool memories_may_overlap(Program *program, const Memory *a, const Memory *b);

#endif

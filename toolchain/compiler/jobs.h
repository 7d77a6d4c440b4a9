/* What Clang means to do with a command line. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_JOBS_H
#define HEDDLE_TOOLCHAIN_COMPILER_JOBS_H

#include "support/arena.h"

/* Each job is its words, or empty if there is no such job. Of several, it is the last. */
typedef struct {
    bool is_native;
    Strings front_end, code_generation, link;
    Strings objects;      /* what the code generation jobs write */
    bool can_be_repeated; /* each of them makes one object from source, and would make the same from its bitcode */
} Jobs;

/* If Clang objects to the words there are no jobs, and it will say why when it is run. */
Jobs ask_clang(Arena *arena, const char *clang, Strings words);

/* The options of a code generation job that still matter when its input is bitcode. Flang's begin with `-fc1`. */
Strings options_for_bitcode(Arena *arena, Strings job);

/* Whether the job's `-Rpass=` or `-Rpass-missed=`, as `option` says, selects Heddle's remarks. */
bool selects_remarks(const Strings *job, const char *option);

#endif

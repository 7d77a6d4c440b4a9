/* What calls do: summaries of the module's own functions, and what is known of the C library. */
#ifndef HEDDLE_ANALYSIS_EFFECTS_H
#define HEDDLE_ANALYSIS_EFFECTS_H

#include "analysis/program.h"

/* Why code must run in its turn. Of two hazards, the later one is the more telling. */
typedef enum { HAZARD_NONE, HAZARD_UNTRACKED_WRITE, HAZARD_UNSAFE, HAZARD_VOLATILE, HAZARD_IO } Hazard;

enum { MOST_TRACKED_ARGUMENTS = 64 };
#define ARGUMENT(index) (UINT64_C(1) << (index))

typedef struct {
    Hazard hazard;
    const char *culprit;    /* the function that the hazard comes from */
    uint64_t reads, writes; /* a bit for each argument whose memory it may read or write */
    Values read_globals, written_globals;
    bool reads_anything, sets_errno, allocates, frees, may_throw;

    /* If `extent` is not 0, it touches that many bytes from each pointer, times the arguments in `extent_factors`. */
    int64_t extent;
    uint64_t extent_factors;
    bool writes_all;

    int size, own_size; /* in instructions, with its callees inlined and without */
    bool is_recursive;
} Effects;

Effects effects_of_call(Program *program, LLVMValueRef call);

/* What the body of `function` does, with all that it calls. */
Effects effects_of_function(Program *program, LLVMValueRef function);

/* The functions that a call through a pointer may reach; none unless they are all known. */
Values indirect_targets(Program *program, LLVMValueRef call);

/* The hazard of any instruction, the effects of a call included. */
Effects effects_of_instruction(Program *program, LLVMValueRef instruction);

/* Whether the body of `function` is the one that will run. */
bool has_known_body(LLVMValueRef function);

/* Stores the effects of a function of the C library; returns whether `name` is one that is known. */
bool library_effects(const char *name, Effects *effects);

/* Whether `name` is in a list that has a space on both sides of each word. */
bool is_word_of(const char *list, const char *name);
/* Whether this function finds one of the calling thread's tables for <ctype.h>. */
bool is_locale_table(const char *name);

/* Whether ISO C leaves the name of this library function free for programs to use. */
bool is_library_extension(const char *name);
/* Whether it is a header of the system's libraries, and none of the user's files. */
bool is_system_file(const char *file);

#endif

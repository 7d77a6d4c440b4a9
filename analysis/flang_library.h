/* What is known of the functions of Flang's runtime library, and of its symbols. */
#ifndef HEDDLE_ANALYSIS_FLANG_LIBRARY_H
#define HEDDLE_ANALYSIS_FLANG_LIBRARY_H

#include "analysis/effects.h"

#define FLANG_PREFIX "_FortranA"

/* None of them leaves anything running when it returns. */
bool is_flang_function(const char *name);

/* As library_effects. */
bool flang_effects(const char *name, Effects *effects);

/* Whether a function with a hazard is shallow all the same (host_calls.h); if so, stores what it touches. */
bool is_shallow_in_flang(const char *name, Effects *effects);

/* The statement, intrinsic or procedure that a symbol of Flang's stands for; NULL for any other symbol. */
const char *fortran_name_of(Arena *arena, const char *symbol);

/* Whether it is a call that goes on with an input or output statement, which an earlier one has begun. */
bool continues_statement(LLVMValueRef instruction);

#endif

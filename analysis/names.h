/* The source's names for the values of a nest. Without debug information they are the IR's, or placeholders. */
#ifndef HEDDLE_ANALYSIS_NAMES_H
#define HEDDLE_ANALYSIS_NAMES_H

#include "analysis/nest.h"

bool is_fortran_nest(const Nest *nest);

/* Has what lies at that offset from an argument go by the name of `copy`, a variable that folding will remove. */
void keep_name_at(Arena *arena, LLVMValueRef argument, int64_t offset, LLVMValueRef copy);

const char *object_name(Nest *nest, const Object *object);
/* What a pointer points to, or a `std::vector` holds; or NULL. */
LLVMMetadataRef pointee_type(LLVMMetadataRef type);
/* The source's type of what lies at the base of an object that is no row, or NULL. */
LLVMMetadataRef object_type(Nest *nest, const Object *object, bool *is_variable);

/* What a pointer of the program itself points into, or NULL. */
const char *pointer_name(Arena *arena, Program *program, LLVMValueRef pointer);

/* The variable that a phi of the root's header holds. */
const char *scalar_name(Nest *nest, LLVMValueRef phi);

/* The store of the results that a phi of the root's header goes to, or NULL. */
LLVMValueRef result_of(const Nest *nest, LLVMValueRef phi);

/* The variables that the host's loop assigns in registers. */
Strings assigned_variables(Nest *nest);

/* The variable that a fixed condition tests, or NULL. */
const char *tested_name(Nest *nest, LLVMValueRef condition);

const char *function_name(Arena *arena, LLVMValueRef function);

/* A symbol as a message shows it: in C++ as a signature, and in Fortran without its scopes. */
const char *readable_symbol(Arena *arena, const char *symbol);

#endif

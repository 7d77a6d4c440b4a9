/* Where a pointer comes from in the whole program: through arguments, and through globals that hold pointers. */
#ifndef HEDDLE_ANALYSIS_SOURCES_H
#define HEDDLE_ANALYSIS_SOURCES_H

#include "analysis/ir.h"

/* Whether only this module can name a function or a variable. */
bool is_internal(LLVMValueRef global);

/* Whether it is an instruction of Heddle's own code, which only repeats what the program's does. */
bool is_in_generated_code(LLVMValueRef user);

/* Lists the program's calls of `function`; returns whether nothing else can call it. */
bool find_calls(Arena *arena, LLVMValueRef function, Values *calls);

/* Whether an argument points to a copy that each call makes. */
bool is_passed_by_value(LLVMValueRef argument);

/* Whether `value` calls `malloc` or the like, or a function that only hands such memory on. */
bool is_allocation(LLVMValueRef value);

/* Lists the loads that may read the pointer that `store` stores; returns whether nothing else can. */
bool find_readers(Arena *arena, LLVMValueRef store, Values *loads);

/* The variables, allocations and functions that `pointer` may point into; none unless they are all known. */
Values sources_of(Arena *arena, LLVMValueRef pointer);

/* Whether nothing of the variable or allocation lies before `pointer`, wherever that comes from. */
bool points_to_start(Arena *arena, LLVMValueRef pointer);

/* The functions that `call` may reach through `pointer`; none unless they are all known and have the call's type. */
Values targets_of(Arena *arena, LLVMValueRef call, LLVMValueRef pointer);

#endif

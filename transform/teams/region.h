/* What the files of this folder share. Code is *away* if a thread of another rank than 0 may run it. */
#ifndef HEDDLE_TRANSFORM_TEAMS_REGION_H
#define HEDDLE_TRANSFORM_TEAMS_REGION_H

#include "analysis/program.h"
#include "transform/builder.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Some code, with all that it may call. */
typedef struct {
    Values instructions, functions;
    Map is_reached; /* of functions and blocks */
} Reach;

typedef struct {
    LLVMValueRef fork;
    Reach all, away;
    Values thread_locals;
    const char *obstacle; /* to spreading it, or NULL */
} TeamRegion;

typedef struct {
    Program *program;
    Arena *arena;
    Values pointed_to; /* the functions that the program may call through a pointer */
    const char *foreign_source, *exception_source;
    LIST(TeamRegion *) regions;
} Teams;

static inline bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* Each rank has its own descriptors and flags. */
static inline bool is_generated_variable(LLVMValueRef global)
{
    return has_prefix(symbol_name(global), "heddle.data") ||
           (LLVMIsDeclaration(global) && has_prefix(symbol_name(global), "heddle_"));
}

/* The user's own, or a copy of it for spans. */
static inline bool is_users_code(LLVMValueRef function)
{
    return !is_generated(function) || strstr(symbol_name(function), ".in_span");
}

/* A virtual table's fillers end the program. Clang looks for the initializer of any thread-local variable of another
 * file, and calls it only if there is one. */
static inline bool is_placeholder(LLVMValueRef function)
{
    return has_prefix(symbol_name(function), "__cxa_pure") || has_prefix(symbol_name(function), "__cxa_deleted") ||
           (has_prefix(symbol_name(function), "_ZTH") && LLVMGetLinkage(function) == LLVMExternalWeakLinkage);
}

/* reach.c */

Values functions_pointed_to(Arena *arena, LLVMModuleRef module);
/* A library's function that may give the program pointers to others, or NULL. */
const char *foreign_source_of_functions(LLVMModuleRef module);
/* The same for exceptions, whose virtual functions take nothing but the object. */
const char *foreign_source_of_exceptions(LLVMModuleRef module);
/* The function that a call names, also by an alias or with another type; or NULL. */
LLVMValueRef named_callee(LLVMValueRef call);
/* Its name if the program lacks its body; otherwise "". */
const char *external_callee(LLVMValueRef call);
Values targets_of_call(const Teams *teams, LLVMValueRef call);
Reach reach_of(const Teams *teams, LLVMValueRef function, bool only_away);
/* Appends the variables that a constant or the operands of an instruction name, unless the list has them. */
void add_named_globals(Arena *arena, Values *globals, LLVMValueRef user);

/* obstacles.c */

/* Why the region's own code keeps it on rank 0, or NULL. */
const char *obstacle_to_spreading(const Teams *teams, const TeamRegion *region);
/* Whether this function of a library is OpenMP's, or one that other ranks may call. */
bool is_known_away(const char *name);
/* Whether another rank could not make this call. */
bool must_run_at_home(const Teams *teams, LLVMValueRef call);
/* As in ` at line 12`, with the file unless it is the region's; empty if that is not known. */
const char *at_line_of(Arena *arena, const TeamRegion *region, LLVMValueRef instruction);

/* exposures.c */

/* Whether rank 0 may protect pages while regions run, given that they announce their exposures. */
bool may_cede_pages(const Program *program);
bool exposes_memory(const Teams *teams, LLVMValueRef instruction);
void announce_exposure(LLVMValueRef call);

/* escapes.c */

/* An instruction that may give other threads the address of a thread's own variable, or NULL. */
LLVMValueRef find_escape(const Teams *teams, const TeamRegion *region);

/* diversions.c */

/* Whether the runtime has a stand-in for this function of a library. */
bool has_stand_in(const char *name);
/* Whether the call is an `exit`, or prints shortly before the program ends. */
bool is_part_of_failure(LLVMValueRef call);
/* Has the regions that spread use the stand-ins. */
void divert_calls(const Teams *teams);

/* atomics.c */

/* Whether it is atomic or volatile, and may touch what other threads do. */
bool is_synchronizing(LLVMValueRef instruction);
bool can_be_sent_home(LLVMValueRef instruction);
/* Has rank 0 carry it out for the other ranks. */
void send_home(LLVMValueRef instruction);
/* Whether the runtime's word of that name is set. */
LLVMValueRef build_is_set(Builder *builder, const char *name);

/* sharing.c */

/* Whether the program may get an address from this symbol of unseen code. */
bool may_hand_out_addresses(LLVMValueRef global);
/* Defines the HeddleSharedProgram. */
LLVMValueRef describe_sharing(const Teams *teams);

#endif

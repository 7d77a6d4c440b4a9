/* Reads what passes/pragmas.cpp has left in the IR for `#pragma heddle` and for DVMH. */
#ifndef HEDDLE_TRANSFORM_PRAGMAS_H
#define HEDDLE_TRANSFORM_PRAGMAS_H

#include "analysis/assertions.h"

/* Before the canonical form, which would drop the pragmas and the variables' addresses: moves each pragma into its
 * loop, as a call that keeps hold of the variable. */
void anchor_pragmas(Program *program);

/* Before all else: gives the markers of Fortran-DVMH the form of C's (directives/fortran_markers.c). A program that
 * `is_watched` keeps the addresses that no assertion could hold on to. */
void adopt_fortran_markers(LLVMModuleRef module, bool is_watched);

/* As anchor_pragmas, for DVMH's directives; some become calls of the runtime (directives/markers.c). */
void obey_directives(Program *program, bool is_cluster);

/* After the canonical form: turns those calls into the program's assertions and its loops' properties. */
void read_pragmas(Program *program);

/* Cuts the flow from one iteration to the next through the scalars that are asserted private. Returns whether
 * there was any (asserted_privates.c). */
bool privatize_asserted(Program *program, const Extract *extract);

/* Gives each iteration a variable of its own for the local arrays that a directive calls private, where the analysis
 * could not follow their addresses. Returns whether there was any (directives/private_arrays.c). */
bool renew_private_arrays(Arena *arena, const Program *program, Extract *extract);

/* Has a nest with a `parallel` directive leave no last values in globals that nothing reads. Returns whether there were
 * any (directives/counters.c). */
bool drop_unread_results(const Program *program, const Extract *extract);

/* What both kinds of pragma need. */

/* The operands of `llvm.annotation`. */
enum { ANNOTATION_VALUE, ANNOTATION_TEXT, ANNOTATION_FILE, ANNOTATION_LINE };

/* Empty if that operand is no string. */
const char *annotation_text(LLVMValueRef call, int index);

/* Those with annotations, in the module's order. */
Values annotated_functions(Arena *arena, LLVMModuleRef module);

/* The first block of the statement that follows the pragma in `block`: the other side of the branch that guards it.
 * NULL if there is no such branch. */
LLVMBasicBlockRef statement_after(BridgeFlow *flow, LLVMBasicBlockRef block);

/* Passes further pragmas and the loop's initialization. NULL if the loop never repeats, and so is none in the IR. */
BridgeLoop *loop_starting_at(BridgeFlow *flow, LLVMBasicBlockRef block);

/* The phis that `phi` flows into, itself included; or none, if anything but they and `ignored` reads one of them. */
Values unread_web(Arena *arena, LLVMValueRef phi, LLVMValueRef ignored);
void erase_web(Values web);

/* Has the assertion reach its loop through the canonical form. `variable` is the address of its variable, or NULL. */
void anchor_assertion(Program *program, LLVMBasicBlockRef header, LLVMValueRef variable, Assertion assertion);

#endif

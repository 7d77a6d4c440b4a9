/* Moving globals between the modules of one context. */
#ifndef HEDDLE_BRIDGE_MODULES_H
#define HEDDLE_BRIDGE_MODULES_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Moves a function, variable, alias or ifunc. Its uses stay as they are, and it gets a new name if its own is taken. */
void bridge_move_global(LLVMValueRef global, LLVMModuleRef module);

/* The global of any kind that has `name`, or NULL. */
LLVMValueRef bridge_find_global(LLVMModuleRef module, const char *name);

bool bridge_is_dso_local(LLVMValueRef global);
void bridge_set_dso_local(LLVMValueRef global, bool is_local);

/* Keeps the optimizer from deleting a global that nothing uses yet. */
void bridge_keep_unused(LLVMValueRef global);

/* Copies a function's calling convention and attributes. */
void bridge_copy_interface(LLVMValueRef from, LLVMValueRef to);

/* Replaces the uses of `global` but those by an alias or ifunc, and with `keeps_calls` those as a callee. */
void bridge_redirect_uses(LLVMValueRef global, LLVMValueRef replacement, bool keeps_calls);

typedef LLVMValueRef BridgeGlobalReplacer(void *context, LLVMValueRef global);

/* Makes the body or initializer of `user` refer to what `replace` answers for each global in it. */
void bridge_replace_globals(LLVMValueRef user, BridgeGlobalReplacer *replace, void *context);

/* Empties every body and initializer, so that the module uses no global any more. It is of no use afterwards. */
void bridge_drop_references(LLVMModuleRef module);

/* The names of struct types depend on what else the context has seen. */
void bridge_forget_type_names(LLVMModuleRef module);

/* Lists the compile units that the module's code was inlined from, without their variables and types. The change to
 * them lasts while `act(context)` runs. */
void bridge_with_inlined_units(LLVMModuleRef module, void (*act)(void *), void *context);

/* Adds a section that the linker leaves out of its output. It holds `prefix`, then the module as it is now. */
void bridge_embed_module(LLVMModuleRef module, const char *section, BridgeText prefix);

/* Links in what the module declares of a file of bitcode. Returns whether it could. */
bool bridge_link_needed(LLVMModuleRef module, const char *path);

/* Has the context print Heddle's remarks of the chosen kinds to standard error, as Clang words them. */
void bridge_print_remarks(LLVMContextRef context, bool passed, bool missed);

#ifdef __cplusplus
}
#endif

#endif

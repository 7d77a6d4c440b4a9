/* A whole program: the units of one link, joined into one module for planning and taken apart again afterwards.
 *
 * heddle-ld describes the link in a JSON manifest. Sets of symbols are objects, of which only the keys count.
 *   units       for each: `bitcode` and `output` paths, `settings`, and the symbols `undefined` in its object
 *   used        symbols that other code refers to
 *   redirected  symbols for which another definition than a unit's may prevail
 *   wrapped     symbols of --wrap options
 *   open        any symbol may be used
 *   partial     the output is an object that will be linked again
 */
#ifndef HEDDLE_PASSES_LINKING_H
#define HEDDLE_PASSES_LINKING_H

#include "bridge/caching.h"
#include "passes/settings.h"

#include <json-c/json.h>

typedef struct {
    LLVMModuleRef module; /* keeps the flags, assembly and lists of constructors while its globals are away */
    const char *output;
    BridgeDigest digest; /* of its bitcode */
    Settings settings;
    bool has_changed;
} Unit;

/* Where a global came from, and how it was there. */
typedef struct {
    LLVMValueRef global;
    Unit *unit;
    const char *name;
    LLVMLinkage linkage;
    LLVMVisibility visibility;
    bool is_dso_local;
    bool has_moved; /* into the joined module */
} Origin;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LIST(Unit *) units;
    LIST(Origin *) origins;
    Map origin_of; /* global -> Origin; generated globals have none */
} WholeProgram;

/* Reads the units and joins them as the linker resolved their symbols. What only they can reach becomes internal.
 * `words` are settings for every unit. Returns what went wrong, or NULL. */
const char *join_units(WholeProgram *program, json_object *manifest, Strings words);

/* Makes internal all that a module with a `main` defines for itself. */
void internalize_module(LLVMModuleRef module);

/* Gives each unit its globals back, with the generated code that they use, and writes those that have changed.
 * Returns what went wrong, or NULL. */
const char *write_changed_units(WholeProgram *program);

/* The module's functions, variables, aliases and ifuncs. */
Values globals_of(Arena *arena, LLVMModuleRef module);

static inline bool is_local_linkage(LLVMLinkage linkage)
{
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

#endif

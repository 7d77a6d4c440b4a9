/* Object files and archives, as far as LLVM-C does not read them. */
#ifndef HEDDLE_BRIDGE_OBJECTS_H
#define HEDDLE_BRIDGE_OBJECTS_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void BridgeSymbolVisitor(void *context, BridgeText name, bool is_defined, bool is_weak);

/* Visits the global symbols of an object or of bitcode, or with `dynamic` those in an ELF file's dynamic table. A
 * common symbol counts as weak. Returns whether the file could be read. */
bool bridge_visit_symbols(BridgeText file, bool dynamic, BridgeSymbolVisitor *visit, void *context);

/* The contents of an object's section, which point into `file`. Empty if there is none. */
BridgeText bridge_find_section(BridgeText file, const char *name);

/* `contents` points into the archive. A thin archive's member has none, and a `path` instead. */
typedef void BridgeMemberVisitor(void *context, BridgeText name, BridgeText path, BridgeText contents);

/* Returns whether the archive could be read. */
bool bridge_visit_members(BridgeText archive, const char *path, BridgeMemberVisitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif

/* A module's inline assembly, which can do what its IR does not show. */
#ifndef HEDDLE_PASSES_ASSEMBLY_H
#define HEDDLE_PASSES_ASSEMBLY_H

#include "analysis/ir.h"

/* Every word in it that could be a symbol. */
Strings words_in_assembly(Arena *arena, LLVMModuleRef module);

/* Whether it may take in a file, which can have changed by the time of the link. */
bool assembly_reads_files(LLVMModuleRef module);

#endif

/* The memory that a function touches, as a tree in which only a node's ancestors and descendants may overlap it. */
#ifndef HEDDLE_ANALYSIS_ALIAS_TREE_H
#define HEDDLE_ANALYSIS_ALIAS_TREE_H

#include "analysis/program.h"

#include <json-c/json.h>

/* Returns the root, as the findings show it. */
json_object *describe_aliases(Program *program, LLVMValueRef function);

#endif

/* The program's macros, which the preprocessor also expands in the lines that are added. */
#ifndef HEDDLE_REWRITE_ANNOTATION_MACROS_H
#define HEDDLE_REWRITE_ANNOTATION_MACROS_H

#include "rewrite/annotation/tree.h"

void note_macro(Tree *tree, CXCursor definition);

/* The first word of the text that a macro of the node's unit may replace, or NULL. */
const char *macro_in(const Tree *tree, const Node *node, const char *text);

#endif

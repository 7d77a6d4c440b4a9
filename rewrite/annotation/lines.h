/* The whole lines that are added around statements, and the edits that add them. */
#ifndef HEDDLE_REWRITE_ANNOTATION_LINES_H
#define HEDDLE_REWRITE_ANNOTATION_LINES_H

#include "rewrite/annotation/placement.h"

/* Each of these adds a line outside those added so far, in the node's indentation. A line that is too long is folded.
 */
void add_before(Arena *arena, Node *node, Version version, const char *line);
void add_after(Arena *arena, Node *node, Version version, const char *line);

/* The same for what is a statement of its own, and may need braces around the node. */
void add_statement_before(Arena *arena, Node *node, Version version, const char *line);
void add_statement_after(Arena *arena, Node *node, Version version, const char *line);

/* Puts the statements from `first` to `last` in a block with a directive before it. */
void add_block(Arena *arena, Node *first, Node *last, Version version, const char *directive);

/* Has the loop run only if all conditions hold, and otherwise a copy with its IN_COPY lines so far. */
void add_guard(Arena *arena, Node *loop, Strings conditions);

/* Adds to the file the macros that its edits use (definitions.c). */
void add_definitions(Arena *arena, const Text *text);

/* Turns all lines into edits of the tree's files. */
void make_edits(Tree *tree);

#endif

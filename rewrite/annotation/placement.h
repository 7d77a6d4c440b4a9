/* The lexical side of statements: where they begin and end, and which directives stand near them. */
#ifndef HEDDLE_REWRITE_ANNOTATION_PLACEMENT_H
#define HEDDLE_REWRITE_ANNOTATION_PLACEMENT_H

#include "rewrite/annotation/tree.h"

#define WORD_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
#define FALLBACK_MARK "/* heddle: the same loop, for when the condition fails */"

/* Whether the node's own text begins with `word`, rather than with a macro. */
bool begins_with(const Node *node, const char *word);

/* The text, on one line, of an expression that ends at a closing bracket or a semicolon; NULL if a macro has both it
 * and what stands before it. */
const char *text_of(const Node *node);

/* The same where it is not NULL, in parentheses unless it is a name or a number. */
const char *enclosed_text(Arena *arena, const Node *node);

/* The tokens between two offsets, without comments and line ends. */
const char *text_on_one_line(const Text *text, int begin, int end);

/* Whether a directive just before the node starts with these words, as in "pragma omp ". */
bool follows_directive(const Node *node, const char *words);

/* Whether one within the statement does. */
bool holds_directive(const Node *node, const char *words);

/* Whether the node lies in the copy that an earlier run has made for when a guard fails. */
bool is_in_fallback(const Node *node);

/* Whether a pragma just before the loop must stay there. Heddle's own may have a directive before them. */
bool has_loop_hint(const Node *loop);

/* Whether the token before the node is the one that its syntax asks for, and not a part of some macro. */
bool follows_plain_text(const Node *node);

/* Why no line can be added before the node, or around it; or NULL. */
const char *obstacle_before(const Node *node);
const char *obstacle_around(const Node *node);

/* Whether only comments stand between two statements. */
bool are_adjacent(const Node *first, const Node *second);

/* Where lines go before and after a node that has no obstacle. */
size_t offset_before(const Node *node);
size_t offset_after(const Node *node);

#endif

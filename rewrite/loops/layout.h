/* Statements as text: where they stand, and how to add and remove them in the file's own style. */
#ifndef HEDDLE_REWRITE_LOOPS_LAYOUT_H
#define HEDDLE_REWRITE_LOOPS_LAYOUT_H

#include "rewrite/loops/job.h"

/* Whether the node's span holds the node and nothing else. It does not if the node is only a part of a macro. */
bool stands_alone(const Tree *tree, const Syntax *node);

/* The node's text, and the statement's span with its semicolon. Both refuse unless it stands alone. */
const char *source_of(RewriteJob *job, const Syntax *node);
Span statement_span(RewriteJob *job, const Syntax *statement);

/* The node's text on one line and of limited length, for a message. */
const char *quoted(const RewriteJob *job, const Syntax *node);

const char *indentation_of(const RewriteJob *job, int offset);

/* One step more than `indentation`. */
const char *deeper(const RewriteJob *job, const char *indentation);

/* The text with `to` in place of `from` at the start of each line but the first. */
const char *reindented(const RewriteJob *job, const char *text, const char *from, const char *to);

bool begins_line(const Tree *tree, int offset);

/* Where the comments end that follow `offset` on its line, or `offset` if there are none or code follows them. */
int after_trailing_comments(const Tree *tree, int offset);

/* Where the comments begin that stand on lines of their own right above the statement at `offset`, or `offset`. */
int before_leading_comments(const Tree *tree, int offset);

/* The comments in a span, each with a blank before it. */
const char *comments_in(const RewriteJob *job, Span span);

/* What separates this statement from a neighbour: a new line with its indentation, or a blank on a shared line. */
const char *separator_at(const RewriteJob *job, const Syntax *statement);

/* Adds statements before and after one, with braces if it is not in a block. Their lines have no indentation of their
 * own, and either may be NULL. */
void surround_statement(RewriteJob *job, const Syntax *statement, const char *before, const char *after);

/* Adds statements at the start of a loop's body. */
void begin_body_with(RewriteJob *job, const Syntax *body, const char *text);

/* Removes the span, with its line if nothing else is on it. */
void remove_span(RewriteJob *job, Span span);
void remove_statement(RewriteJob *job, const Syntax *statement);

/* Removes a variable's declaration, or its part of one that has several. */
void remove_declaration(RewriteJob *job, const Syntax *declaration);
void remove_declaration_if_possible(RewriteJob *job, const Entity *variable);

/* The statements and comments of a body, without its braces and indentation. The job's edits in it are taken along. */
const char *take_contents(RewriteJob *job, const Syntax *body);

bool has_declarations(const Syntax *block);

#endif

/* Whether a scalar's value may still be read. The answer is yes for all but local variables that do not escape. */
#ifndef HEDDLE_REWRITE_LOOPS_LIVENESS_H
#define HEDDLE_REWRITE_LOOPS_LIVENESS_H

#include "rewrite/loops/syntax.h"

/* A local scalar that nothing reaches but its name. */
bool is_plain_scalar(const Entity *variable);

bool is_live_after(const Tree *tree, const Entity *variable, const Syntax *statement);

/* Whether the statements, run in order, may read the value that the variable had before them. */
bool is_read_first(const Tree *tree, const Entity *variable, Nodes statements);

/* Whether each pass through the body sets the variable before it reads it, and nothing reads it after `loop`. */
bool is_private_to(const Tree *tree, const Entity *variable, Syntax *body, const Syntax *loop);

#endif

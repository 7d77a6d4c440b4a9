/* How a directive stands in IR: behind a branch that is never taken, so that any optimizer drops it unread.
 *
 *     if (never) { annotation(number, "dvm:TEXT"); annotation(operand, "dvm"); ... } else STATEMENT
 *
 * TEXT is from directive_to_text, and tells which operands follow. A directive that is a statement itself has an empty
 * one. One about a declaration comes right after it; outside functions, in a constructor of its own. */
#ifndef HEDDLE_DIRECTIVES_MARKERS_H
#define HEDDLE_DIRECTIVES_MARKERS_H

#define MARKER_PREFIX "dvm:"
#define MARKER_OPERAND "dvm"
#define MARKER_CONSTRUCTOR "heddle_declaration_"

#endif

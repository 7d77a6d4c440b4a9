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

/* Fortran has no way to say that. So its source gets calls, which become a marker before anything else reads the IR:
 *
 *     if (command_argument_count() < 0) then
 *         call head(text); call operand(number, value); call name(number, text); ...
 *     end if
 *
 * A text ends in a zero and has blanks between its words. A name is the address of a template. Other operands are 0. */
#define FORTRAN_MARKER_HEAD "heddle_marker_head"
#define FORTRAN_MARKER_OPERAND "heddle_marker_operand"
#define FORTRAN_MARKER_NAME "heddle_marker_name"

#endif

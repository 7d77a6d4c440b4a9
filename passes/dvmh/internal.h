/* A directive's way through Clang: its tokens become a marker (directives/markers.h), which is checked once its
 * function is parsed. */
#ifndef HEDDLE_PASSES_DVMH_INTERNAL_H
#define HEDDLE_PASSES_DVMH_INTERNAL_H

#include "directives/directive.h"
#include "passes/dvmh/unit.h"

#include <string.h>

/* A directive in the code. One before a declaration has an occurrence for each variable. */
typedef struct {
    const Directive *directive;
    const Word *declared; /* or NULL */
    bool is_misplaced;    /* and has been reported */
    bool is_implied;      /* by one before a prototype, which has been checked there */
} Occurrence;

/* A parameter that an `inherit` names before a declaration without a body. */
typedef struct {
    const char *function, *name;
    Words words;
    int position, parameter_count;
} Inheritance;

enum { LONGEST_KEYWORD = 16 };

struct DvmhUnit {
    Arena *arena;
    BridgeFrontEnd *front_end;
    const char *never;
    bool obeys_dvmh;
    Words line;
    LIST(Occurrence *) occurrences;

    /* Where the parser stands. */
    LIST(char) brackets;
    char recent[2][LONGEST_KEYWORD]; /* the starts of the last token and the one before */
    LIST(Occurrence *) before_statement;
    LIST(const Directive *) before_declaration;
    Words declaration;
    int declaration_depth;
    LIST(Inheritance) inheritances;
    Words head; /* from the name on, of what may be the definition of one of their functions */

    Map declared;     /* a variable's identity -> the Directive that declares or inherits it */
    Strings borrowed; /* the names of pointers to arrays that are distributed elsewhere */
};

void report(DvmhUnit *unit, unsigned place, const char *format, ...) __attribute__((format(printf, 3, 4)));
void warn(DvmhUnit *unit, unsigned place, const char *format, ...) __attribute__((format(printf, 3, 4)));

static inline bool is_text(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

/* As parse_directive, but first expands in `words` the macros that stand for names or clauses (expansion.c). */
const Directive *parse_expanded(DvmhUnit *unit, Dialect dialect, Words *words, ParseFault *fault);

/* Following the tokens (stream.c). */

/* Puts the directive's marker into the code, now or after its declaration. */
void place_directive(DvmhUnit *unit, const Directive *directive);

/* From a prototype to its definition (inheritance.c). */

/* At the end of `declaration`. Returns whether it has such a parameter. */
bool await_definition(DvmhUnit *unit, const char *parameter);
void follow_definitions(DvmhUnit *unit, Word word, bool is_global);

/* Markers (markers.c). */

/* Adds `if (never) { ... } else`, and then `after`. */
Occurrence *add_marker(DvmhUnit *unit, const Directive *directive, const Word *declared, const char *after);

typedef LIST(BridgeSyntax *) Syntaxes;

typedef struct {
    const Occurrence *occurrence; /* NULL for `#pragma heddle` */
    const Directive *directive;
    Syntaxes operands;
    bool is_sound;           /* Clang has found no fault in it */
    BridgeSyntax *statement; /* that follows */
} Marker;

/* Whether the statement is a marker; if so, reads it. */
bool read_marker(DvmhUnit *unit, BridgeSyntax *statement, Marker *marker);
BridgeSyntax *syntax_of_expression(DvmhUnit *unit, const Marker *marker, const Expression *expression);
BridgeSyntax *syntax_of_name(DvmhUnit *unit, const Marker *marker, const Mention *mention);
void complete_marker(DvmhUnit *unit, const Marker *marker);

Syntaxes children_of(DvmhUnit *unit, BridgeSyntax *syntax);
/* NULL if there is no such child, or no `syntax`. */
BridgeSyntax *child_of(DvmhUnit *unit, BridgeSyntax *syntax, int index);
bool has_text(DvmhUnit *unit, const BridgeSyntax *syntax, const char *text);
/* The statement behind any `#pragma heddle`. */
BridgeSyntax *behind_assertions(DvmhUnit *unit, BridgeSyntax *statement);

/* Checks. */

/* The variables and numbers that a directive names (operands.c). Notes what it declares. */
void check_operands(DvmhUnit *unit, const Marker *marker);
/* Whether the variable is known to be a distributed array or a pointer to one. */
bool is_distributed(const DvmhUnit *unit, BridgeDeclared variable);

typedef LIST(BridgeDeclared) Counters;

/* The heads of a parallel nest's loops (nests.c). Returns its innermost body, or NULL after a fault. */
BridgeSyntax *check_nest(DvmhUnit *unit, const Marker *marker, Counters *counters);

#endif

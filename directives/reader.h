/* What the grammars share. After a fault the reader stands at the end, so no caller needs to test for one. */
#ifndef HEDDLE_DIRECTIVES_READER_H
#define HEDDLE_DIRECTIVES_READER_H

#include "directives/directive.h"

typedef struct {
    Arena *arena;
    Directive *directive;
    int next;
    ParseFault fault;
} Reader;

/* Words (reader.c). */

bool is_at_end(const Reader *reader);
/* The next word, or one past the last. */
const Word *here(const Reader *reader);
bool comes(const Reader *reader, int ahead, const char *text);
bool take(Reader *reader, const char *text);
/* Takes one of `count` words, of which any may be NULL, and returns its index; or else -1. */
int take_one_of(Reader *reader, const char *const *texts, int count);
void expect(Reader *reader, const char *text);
void skip_to_end(Reader *reader);

/* Only the first fault counts. */
void refuse(Reader *reader, const Word *at, const char *format, ...) __attribute__((format(printf, 3, 4)));
void expected(Reader *reader, const char *what);

const Word *read_name(Reader *reader);
/* How many words there are before the next `]`, `)`, `,`, `;` or `:` that belongs to no expression. */
int measure_expression(Reader *reader);
/* The next `count` words, which stay unread. */
Expression *new_expression(Reader *reader, int count);
Expression *take_expression(Reader *reader, int count);
Expression *read_expression(Reader *reader);

/* Parts of directives (phrases.c). */

typedef void SubscriptForm(Reader *reader, Subscript *subscript);

/* Each reads what stands between two brackets, if anything does. */
SubscriptForm as_format, as_axis, as_position, as_range, as_tie;

Subscripts read_subscripts(Reader *reader, SubscriptForm *form);
Mention *new_mention(Reader *reader, const Word *name);
/* A name with any number of subscripts, or with none if `form` is NULL. */
Mention *read_mention(Reader *reader, SubscriptForm *form);
Mention *read_subscripted(Reader *reader, SubscriptForm *form);
/* A name that stands for the variable itself. */
Mention *read_variable(Reader *reader);
Expressions read_extents(Reader *reader);
void read_counters(Reader *reader);
void read_distribution(Reader *reader);
/* From the subject's axes on. */
void read_alignment(Reader *reader, const char *with);
/* `names` go by ReductionKind. */
Mention *read_reduction(Reader *reader, const char *const *names);

/* One item of a clause other than a reduction. In a plain list, its subscripts have the form `otherwise`. */
Mention *read_clause_item(Reader *reader, ClauseKind kind, SubscriptForm *otherwise);

/* A clause that starts at `first`. */
Clause *begin_clause(Reader *reader, ClauseKind kind, const Word *first);
void end_clause(Reader *reader, Clause *clause);
/* The numbers, targets or variables between the parentheses of a clause. */
void read_clause_items(Reader *reader, Clause *clause, Mention *(*read_item)(Reader *, ClauseKind));
/* Those of an `exitinterval`, or else one or none. */
void read_interval_numbers(Reader *reader);

/* The grammars. */

void read_pragma(Reader *reader);
void read_macro(Reader *reader);
void read_sapfor(Reader *reader);
void read_fortran(Reader *reader);
Subscripts read_fortran_subscripts(Reader *reader, SubscriptForm *form);

#endif

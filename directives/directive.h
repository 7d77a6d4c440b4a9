/* A DVMH directive, whichever way it is spelt. Nothing here knows a compiler. */
#ifndef HEDDLE_DIRECTIVES_DIRECTIVE_H
#define HEDDLE_DIRECTIVES_DIRECTIVE_H

#include "support/arena.h"

enum { MOST_DIMENSIONS = 15, MOST_DIRECTIVE_WORDS = 10000, DEEPEST_BRACKETS = 64 };

/* A token. Its place means something only to whoever has made it. */
typedef struct {
    const char *text;
    unsigned place;
} Word;

typedef LIST(Word) Words;

/* An integer expression of the host language, which is left to its compiler. */
typedef struct {
    const Word *first;
    int count;
    int operand;
} Expression;

typedef LIST(Expression *) Expressions;
typedef struct Mention Mention;

typedef enum {
    SUBSCRIPT_WHOLE,
    SUBSCRIPT_SINGLE, /* `low` */
    SUBSCRIPT_RANGE,  /* from `low` to `high`, or the two widths of a shadow */
    SUBSCRIPT_LINEAR, /* `scale` times a counter plus `low`; either may be NULL */
    SUBSCRIPT_BLOCK,
    SUBSCRIPT_GENBLOCK,  /* with the sizes in `values` */
    SUBSCRIPT_WGTBLOCK,  /* with `low` weights in `values` */
    SUBSCRIPT_MULTBLOCK, /* in multiples of `low` */
} SubscriptKind;

typedef struct {
    SubscriptKind kind;
    const Word *at;
    Expression *low, *high, *scale;
    bool is_negated; /* the counter, where there is no scale */
    int counter;     /* among the directive's */
    Mention *values;
} Subscript;

/* In C's order, so Fortran's last comes first. */
typedef LIST(Subscript) Subscripts;

typedef enum {
    REDUCE_NOTHING,
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_MINLOC,
    REDUCE_MAXLOC
} ReductionKind;

/* A variable that a directive names, with what it says of it. */
struct Mention {
    const Word *name;
    Subscripts subscripts;
    Expressions element; /* the subscripts that pick it from an array of pointers or flags */
    bool has_corners;
    ReductionKind reduction;
    Mention *position; /* of a `minloc` or `maxloc` */
    Expression *position_count;
    bool means_variable; /* a pointer stands for itself, and not for its array */
    /* Where it is. The next operands are the bytes of all of it, and of a part for each subscript; 0 if unknown. */
    int operand;
};

typedef LIST(Mention *) Mentions;

typedef enum {
    CLAUSE_PRIVATE,
    CLAUSE_REDUCTION,
    CLAUSE_SHADOW_RENEW,
    CLAUSE_ACROSS,
    CLAUSE_REMOTE_ACCESS,
    CLAUSE_CUDA_BLOCK,
    CLAUSE_STAGE,
    CLAUSE_TIE,
    CLAUSE_SHADOW_START,
    CLAUSE_SHADOW_WAIT,
    CLAUSE_SHADOW_COMPUTE,
    CLAUSE_IN,
    CLAUSE_OUT,
    CLAUSE_LOCAL,
    CLAUSE_INOUT,
    CLAUSE_INLOCAL,
    CLAUSE_TARGETS,
    CLAUSE_ASYNC,
    CLAUSE_LIST /* what a directive without clauses is about */
} ClauseKind;

typedef struct {
    ClauseKind kind;
    Expression spelling;
    Mention *group;
    const Word *group_name; /* in Fortran, where a group is no variable */
    Mentions mentions;
    Expressions numbers;
    bool allows_devices; /* for `targets` */
} Clause;

typedef enum {
    /* These precede a declaration. */
    DIRECTIVE_ARRAY,
    DIRECTIVE_TEMPLATE,
    DIRECTIVE_SHADOW_GROUP,
    DIRECTIVE_REDUCTION_GROUP,
    DIRECTIVE_REMOTE_GROUP,
    DIRECTIVE_COPY_FLAG,
    DIRECTIVE_BORROWED, /* a pointer to an array that is distributed elsewhere */
    DIRECTIVE_INHERIT,
    /* These precede a statement. */
    DIRECTIVE_PARALLEL,
    DIRECTIVE_COPY,
    DIRECTIVE_REGION,
    DIRECTIVE_HOST_SECTION,
    DIRECTIVE_REMOTE_ACCESS,
    DIRECTIVE_TIMED_STATEMENT,
    /* These are statements. */
    DIRECTIVE_REDISTRIBUTE,
    DIRECTIVE_REALIGN,
    DIRECTIVE_ACTUAL,
    DIRECTIVE_GET_ACTUAL,
    DIRECTIVE_INTERVAL,
    DIRECTIVE_END_INTERVAL,
    DIRECTIVE_EXIT_INTERVAL,
    DIRECTIVE_CREATE_SHADOW_GROUP,
    DIRECTIVE_SHADOW_START,
    DIRECTIVE_SHADOW_WAIT,
    DIRECTIVE_REDUCTION_START,
    DIRECTIVE_REDUCTION_WAIT,
    DIRECTIVE_PREFETCH,
    DIRECTIVE_RESET,
    DIRECTIVE_COPY_WAIT,
    DIRECTIVE_BARRIER,
    DIRECTIVE_END_REGION, /* these two are Fortran's */
    DIRECTIVE_END_HOST_SECTION,
    /* `#pragma spf region`, and what a compiler has no use for. */
    DIRECTIVE_SEARCHED_REGION,
    DIRECTIVE_NOTHING
} DirectiveKind;

/* `#pragma dvm`, the older `DVM(...)`, `#pragma spf`, and `!dvm$`. Outside regions, that has the older meaning too. */
typedef enum { DIALECT_PRAGMA, DIALECT_MACRO, DIALECT_SAPFOR, DIALECT_FORTRAN, DIALECT_OLDER_FORTRAN } Dialect;

typedef struct {
    DirectiveKind kind;
    Dialect dialect;
    Words words;
    const Word *keyword;

    /* What is declared or remapped; a declaration's has no name in C. Its subscripts are formats if it
     * `is_distributed`, and otherwise the axes that `base` uses. */
    Mention *subject;
    bool is_distributed, drops_values;
    Mention *base; /* what the subject or the iterations are aligned with, or NULL */
    LIST(const Word *) counters;
    Subscripts shadows;
    Expressions numbers; /* a template's extents, the depth of a nest, or the numbers of intervals */
    LIST(Clause *) clauses;
    const Word *group_name; /* as in a clause */

    /* All that a compiler must resolve or compute, wherever it stands above. */
    Expressions expressions;
    Mentions mentions;
    int operand_count;

    const char *warning; /* about a part that has no effect, or NULL */
} Directive;

typedef struct {
    const char *message; /* NULL if there is no fault */
    int word;            /* the index of the word at fault; their count for the end of the line */
} ParseFault;

/* Reads the words after `#pragma dvm`, `DVM(`, `#pragma spf` or `!dvm$`, which must last. NULL at a fault. */
Directive *parse_directive(Arena *arena, Dialect dialect, Words words, ParseFault *fault);

bool is_in_fortran(const Directive *directive);

/* The first clause of that kind, or NULL. */
const Clause *find_clause(const Directive *directive, ClauseKind kind);

/* The words as a person would write them. */
const char *spell(Arena *arena, Expression expression);

bool is_name(const char *text);

/* A directive as one line for each word, and back. The first line tells the dialect. */
const char *directive_to_text(Arena *arena, const Directive *directive);
Directive *directive_from_text(Arena *arena, const char *text, ParseFault *fault);

#endif

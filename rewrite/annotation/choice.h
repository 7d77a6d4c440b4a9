/* The loops that get directives, each with its plan checked against its text. */
#ifndef HEDDLE_REWRITE_ANNOTATION_CHOICE_H
#define HEDDLE_REWRITE_ANNOTATION_CHOICE_H

#include "rewrite/annotation/annotation.h"
#include "rewrite/annotation/lines.h"
#include "rewrite/annotation/uses.h"

/* `for (counter = start; counter < bound; counter += step) body` */
typedef struct {
    Node *loop, *start, *bound, *body;
    Entity *counter;
    int64_t step; /* 0 unless it is a constant */
    bool declares_counter;
    bool is_plain; /* it has an integer counter on the left of `<`, `<=`, `>` or `>=`, and steps by `++`, `--`, `+=` or
                      `-=` */
} Head;

/* Returns why the loop has no head that a directive takes, or NULL (heads.c). */
const char *read_head(Arena *arena, Node *loop, Head *head);

/* The conditions under which a directive gets the loop's test right (heads.c). */
Strings test_conditions(Arena *arena, const Head *head);

typedef enum { LAST_NONE, LAST_ALWAYS, LAST_SOMETIMES } LastValue;

/* A variable of which each thread has a copy. The texts are empty where they do not apply. */
typedef struct {
    Entity *variable;
    const char *reduction, *section, *extreme, *step;
    LastValue last;
    bool is_induction, copies_in, has_varying_size;
    bool is_out_of_reach;                /* callees name it, or the directive cannot */
    bool may_start_unbounded, drops_nan; /* of a floating-point extreme */
} Copy;

typedef struct Choice {
    Node *loop;
    json_object *plan;
    LIST(Head) band; /* tightly nested and rectangular loops that may be split, outermost first */
    bool is_pipeline;
    LIST(Copy) copies;   /* all but the root's counter */
    bool leaves_counter; /* its last value is used */
    Strings conditions;
    const char *worth;  /* the test that it is long enough; may be empty */
    Entities mentioned; /* by the conditions, and by the test of its worth */
    bool keeps_original;
    int depth; /* of the loops that the directive covers */
    struct DvmhLoop *dvmh;
} Choice;

typedef LIST(Choice *) Choices;

typedef struct Annotator {
    Arena *arena;
    Tree *tree;
    const Request *request;
    json_object *entries; /* place -> the findings of each program and each copy there */
    json_object *result;
    Choices choices;
    Map in_parallel; /* the functions that parallel loops may call */
    /* Completes a choice for the model, or says why that cannot state it. */
    const char *(*fit)(struct Annotator *annotator, Choice *choice);
} Annotator;

/* Fills in the annotator's choices, and lists the loops that it leaves alone (choosing.c). */
void choose_loops(Annotator *annotator);

/* Whether a directive of the source has the statement run in parallel (choosing.c). */
bool is_under_directive(const Node *node);

/* A choice for the loop as far as both models agree. Stores the reason if there is none (matching.c). */
Choice *match_plan(Annotator *annotator, Node *loop, const char **reason);

/* Extends the band beyond its root, as far as the plan and the text both allow (band.c). */
void match_band(Arena *arena, Choice *choice);

/* NULL if the variable is shared (matching.c). */
Copy *copy_of(const Choice *choice, const Entity *variable);

/* The rest is in entries.c. */

/* The findings for a loop; none if it was never compiled. */
JsonList entries_of(const Annotator *annotator, const Node *loop);
const char *key_of_place(Arena *arena, Place place);
Strings texts_at(Arena *arena, json_object *object, const char *key);

/* Lists a loop or an array under `key` in the result. */
json_object *report(Annotator *annotator, const char *key, const Node *node, const char *reason);
json_object *report_place(Annotator *annotator, const char *key, Place place, const char *reason);

#endif

/* One attempt at one rewrite: what it is about, its edits, and its way to refuse. */
#ifndef HEDDLE_REWRITE_LOOPS_JOB_H
#define HEDDLE_REWRITE_LOOPS_JOB_H

#include "rewrite/loops/syntax.h"

#include <setjmp.h>

/* The program that a file is part of. Its findings are made when they are first asked for. */
typedef struct {
    Arena *arena;
    Sources sources;
    bool is_project;
    json_object *findings;
    const Syntax *nest; /* the only one that they cover, or NULL */
} Draft;

typedef struct {
    Arena *arena;
    const Tree *tree;
    Draft *draft;
    Syntax *at;        /* the innermost node at the position, or the statement after the mark */
    bool is_marked;    /* `at` is a whole statement, and the rewrite is about what is in it */
    Strings arguments; /* of the rewrite */

    EditedFile file;
    Strings new_names;
    const char *title;       /* what was done, for a menu; NULL if that only prepares the next round */
    const Syntax *repeat_at; /* a loop or block that stays, and in which doing it again may find more */
    const Syntax *culprit;   /* where the reason for a refusal stands */
    const char *reason;
    jmp_buf *escape;

    Map effects, summaries, counted; /* caches */
    Nodes atoms;                     /* for sums.c */
} RewriteJob;

/* Ends the innermost attempt. */
_Noreturn void refuse_at(RewriteJob *job, const Syntax *culprit, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Runs `work`, and returns false if it refuses. Its edits are undone then, and the job has the reason. */
bool attempt(RewriteJob *job, void (*work)(RewriteJob *job, void *subject), void *subject);

/* Attempts `work` on each node, or only until it succeeds. If it never does, refuses for the first one's reason, or for
 * `if_none` when there are no nodes. */
void attempt_each(RewriteJob *job, void (*work)(RewriteJob *job, void *node), Nodes nodes, bool only_one,
                  const char *if_none);

/* Refuses if the span holds a directive other than a mark, or an earlier edit. */
void replace_text(RewriteJob *job, int begin, int end, const char *text);

/* The text of a span with the job's edits within it, which are taken from the job. */
const char *take_edited_text(RewriteJob *job, Span span);

/* Has the rewrite done again in `scope` if that is a loop or a block. */
void repeat_within(RewriteJob *job, const Syntax *scope);

/* Notes a name in the title: the first call gives `verb` and `name`, and later ones add theirs. */
void add_to_title(RewriteJob *job, const char *verb, const char *name);

int line_of(const Tree *tree, int offset);
int column_of(const Tree *tree, int offset);

/* These are in choosing.c. */

/* The loop that the job is about. It is written out in the file, with no directive before or in it. */
Syntax *chosen_loop(RewriteJob *job);

/* The function that the job is about. */
Syntax *chosen_function(RewriteJob *job);

/* The statement that a mark or a position names, or the body if they name a function. */
Syntax *chosen_statement(RewriteJob *job);

/* Whether the job's argument, or else a variable's name at its position, leaves `variable` as a choice. */
bool may_choose(const RewriteJob *job, const Entity *variable);

/* The rest is in requirements.c. */

/* Refuses if a directive other than a mark stands within the span, or a pragma applies to what starts there. */
void require_no_directives(RewriteJob *job, const Syntax *node, Span span);

/* Refuses unless the function's body would do the same under another name, or in another function. */
void require_movable_body(RewriteJob *job, const Syntax *function);

/* Refuses unless it is a `for` or `while` that is written out, with no directive before or in it. */
void require_plain_loop(RewriteJob *job, const Syntax *loop);

/* Refuses if control can leave or enter the loop's body other than by its ends, or by a `continue` if that is allowed.
 */
void require_no_jumps(RewriteJob *job, const Syntax *loop, bool allows_continue);

#endif

/* A file on its way through rewrites. Each works on the text that the one before has left. */
#ifndef HEDDLE_REWRITE_LOOPS_REVISION_H
#define HEDDLE_REWRITE_LOOPS_REVISION_H

#include "rewrite/loops/rewrites.h"

typedef struct {
    Draft *draft;
    const Tree *tree;     /* of the text as it is now */
    const Tree *original; /* and as it was */
    EditedFile changes;   /* from then to now */
    int anchor;           /* the place in the text that the next rewrite is about */
    const char *title;    /* of the last rewrite */
    const char *reason;   /* for a refusal */
    int culprit;          /* where that reason stands in the original text */
} Revision;

typedef enum {
    AT_BYTE,     /* the innermost thing at the anchor */
    AT_LINE,     /* the outermost that starts there */
    AT_STATEMENT /* the same, and never what is around it */
} Aim;

Revision begin_revision(Draft *draft, const Tree *tree);

/* Carries the request out at the anchor, or returns false; the revision then serves only to tell why. */
bool revise(Revision *revision, Request request, Aim aim);

/* Makes edits to the text as it is now. Returns false if it would no longer compile. */
bool apply_to_revision(Revision *revision, const EditedFile *edits);

/* Where an offset of the original text has gone. Text that was inserted there comes before it. */
int edited_offset(const EditedFile *edits, int offset);

/* Where an offset of the edited text has come from. */
int original_offset(const EditedFile *edits, int offset);

/* Carries out and removes the marks in the file, the last one first. Returns how many there were, or -1 at a refusal
 * (marks.c). */
int follow_marks(Revision *revision);

#endif

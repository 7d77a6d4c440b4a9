/* Fortran source by its lines: statements, DO loops, program units and the comments that are directives.
 *
 * This is no parser. It takes any text, and its answers are right for text that Flang accepts. */
#ifndef HEDDLE_FORTRAN_SOURCE_H
#define HEDDLE_FORTRAN_SOURCE_H

#include "support/arena.h"

enum { FIXED_MARGIN = 6, FIXED_WIDTH = 72 };

typedef struct {
    bool is_fixed, d_lines_are_code;
    int width; /* of fixed form */
} FortranForm;

/* The form that Flang takes from the file's ending and from its flags. */
FortranForm fortran_form(const char *path, Strings flags);

typedef struct {
    const char *file; /* this and `number` are what a compiler would report */
    int number;
    const char *text; /* without its line end */
    size_t offset;    /* in its own file */
    bool is_included;
    bool is_left_out; /* by the preprocessor; whoever knows that sets it before read_fortran_statements */
} FortranLine;

typedef enum {
    FORTRAN_ACTION,
    FORTRAN_ASSIGNMENT, /* or a statement function */
    FORTRAN_DO,
    FORTRAN_END_DO,
    FORTRAN_CONSTRUCT, /* opens any other, such as `if (...) then` */
    FORTRAN_BRANCH,    /* `else`, `case` and their like */
    FORTRAN_END_CONSTRUCT,
    FORTRAN_SPECIFICATION,
    FORTRAN_NESTED, /* within an interface block or the definition of a type */
    FORTRAN_UNIT,
    FORTRAN_CONTAINS,
    FORTRAN_END_UNIT
} FortranKind;

typedef struct FortranUnit FortranUnit;
typedef struct FortranLoop FortranLoop;

typedef struct FortranStatement {
    FortranKind kind;
    const char *text; /* in lower case, without blanks, label and construct name; strings are empty */
    const char *name; /* of its construct, or NULL */
    int label;
    int index;
    int first_line, last_line; /* indices into the source's lines */
    int column;                /* in bytes from 1, after the label */
    bool starts_line, ends_line;
    FortranUnit *unit;
    FortranLoop *loop;                        /* the innermost that it heads, ends or lies in; or NULL */
    const struct FortranStatement *enclosure; /* the DO, construct or branch whose block it ends or lies in; or NULL */
} FortranStatement;

struct FortranLoop {
    FortranStatement *head, *end; /* loops may share their end */
    FortranLoop *parent;
    int label;
    const char *counter, *start, *bound, *step; /* NULL unless it counts; `step` also if it has none */
    bool is_concurrent;
};

typedef enum { FORTRAN_PROGRAM, FORTRAN_MODULE, FORTRAN_SUBMODULE, FORTRAN_PROCEDURE, FORTRAN_DATA } FortranUnitKind;

struct FortranUnit {
    FortranUnitKind kind;
    const char *name; /* may be empty */
    FortranUnit *host;
    FortranStatement *first, *contains, *end; /* `contains` may be NULL */
};

typedef struct {
    const char *text; /* as it is written */
    int line, column; /* an index into the lines, and bytes from 1 */
} FortranToken;

/* Flang's preprocessor drops comments, but keeps its own directives. So there this stands for `!dvm$`, and with a `+`
 * after it for a continuation line. */
#define CARRIED_SENTINEL "!dir$ dvm$"

typedef enum { SENTINEL_DVM, SENTINEL_OPENMP, SENTINEL_CONDITIONAL /* `!$` */ } FortranSentinel;

/* A comment that is a directive, with its continuation lines. */
typedef struct {
    FortranSentinel sentinel;
    LIST(FortranToken) tokens;
    int first_line, last_line;
    int next;          /* the index of the first statement that ends after it; their count if none does */
    const char *fault; /* in its continuation, or NULL */
    bool is_cut;       /* fixed form has dropped what looks like a part of it */
} FortranComment;

typedef struct {
    FortranForm form;
    LIST(FortranLine) lines; /* those of included files stand in the place of their `include` */
    Strings included;        /* the paths of those files */
    LIST(FortranStatement *) statements;
    LIST(FortranLoop *) loops;
    LIST(FortranUnit *) units;
    LIST(FortranComment *) comments;
} FortranSource;

/* Returns the text of the file that `from` includes as `name`, and stores its path; or returns NULL. */
typedef const char *FortranIncluder(void *context, const char *from, const char *name, const char **path);

/* The first step, which fills in only the lines. `includer` may be NULL (lines.c). */
FortranSource *read_fortran_lines(Arena *arena, const char *path, const char *text, FortranForm form,
                                  FortranIncluder *includer, void *context);

/* The second step (statements.c). */
void read_fortran_statements(Arena *arena, FortranSource *source);

/* The statement that opens the construct of a branch; any other is its own (structure.c). */
const FortranStatement *construct_of(const FortranStatement *branch);

/* The loop that is all of the body of `loop`, or NULL (structure.c). */
FortranLoop *tightly_nested_loop(const FortranSource *source, const FortranLoop *loop);

/* What follows the `#` of a line for the preprocessor, or NULL for any other line (lines.c). */
const char *preprocessor_command(const FortranLine *line, FortranForm form);

#endif

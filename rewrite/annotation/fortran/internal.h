/* The steps of annotate_fortran. One that returns a text returns why the loop can have no directive, or NULL. */
#ifndef HEDDLE_REWRITE_ANNOTATION_FORTRAN_INTERNAL_H
#define HEDDLE_REWRITE_ANNOTATION_FORTRAN_INTERNAL_H

#include "fortran/references.h"
#include "fortran/text.h"
#include "rewrite/annotation/fortran/fortran.h"

typedef struct {
    const FortranSource *source;
    const FortranScope *global;
    EditedFile *edited;
    Map references; /* a unit -> its FortranReferences, with those of the procedures that it contains */
} DoFile;

typedef LIST(DoFile *) DoFiles;
typedef LIST(const FortranSymbol *) FortranSymbols;

/* A variable of which each thread has a copy. The texts are empty where they do not apply. */
typedef struct {
    const FortranSymbol *symbol;
    const char *name; /* in lower case, as the loop knows it */
    const char *reduction, *extreme;
    bool keeps_last, copies_in, counts;
} DoCopy;

typedef struct {
    Annotator *annotator;
    Arena *arena;
    DoFile *file;
    const FortranLoop *loop;
    const FortranScope *scope;
    json_object *plan;
    const char *verdict, *reason; /* the latter if it is left alone */
    FortranReferences references;
    LIST(DoCopy) copies;            /* all but the root's counter */
    FortranSymbols written;         /* the shared variables that it may change */
    LIST(const FortranLoop *) band; /* tightly nested and rectangular loops that may be split, outermost first */
    bool leaves_counter;            /* its last value is used */
    bool writes_unnamed;            /* something that only its callees name */
    const char *across;             /* the clauses of a pipeline */
} DoChoice;

typedef LIST(DoChoice *) DoChoices;

/* Where the loop stands, and what it holds (places.c). */
const char *existing_fortran_directive(const DoFile *file, const FortranLoop *loop);
const char *check_place(const DoChoice *choice);
void match_do_band(DoChoice *choice);

/* Whether a jump to a label, or unless `needs_label` a `cycle`, stands before the statement in the loop (places.c). */
bool follows_jump(const DoChoice *choice, const FortranStatement *statement, bool needs_label);

/* Fills in the copies and what is written (variables.c). */
const char *match_do_variables(DoChoice *choice);
const DoCopy *do_copy_of(const DoChoice *choice, const FortranSymbol *symbol);
bool is_among_symbols(const FortranSymbols *symbols, const FortranSymbol *symbol);

/* Whether a variable, or the part that a reference names, may have another value in another iteration (variables.c). */
bool varies_in(const DoChoice *choice, const FortranSymbol *symbol);
bool has_varying_value(const DoChoice *choice, const FortranReference *reference);

/* What the rest of the program does with a variable (surroundings.c). */
bool only_counts_loops(const DoChoice *choice, const FortranSymbol *symbol);
bool is_used_outside_loop(const DoChoice *choice, const FortranSymbol *symbol);
const char *check_other_names(const DoChoice *choice, const DoCopy *copy);
const char *check_program(const DoChoice *choice, DoFiles files);

/* Drops the guards that Fortran's own rules imply, and narrows the band to match (guards.c). */
const char *check_guards(DoChoice *choice);

/* Reads a subscript that is the counter, or that plus or minus a number (guards.c). */
bool read_offset(const char *subscript, const char *counter, int *offset);

/* Gives a reason to each choice that would run within another, or around one (calls.c). */
void sift_nested(Annotator *annotator, DoFiles files, DoChoices choices);

const char *fit_fortran_openmp(DoChoice *choice);
void write_fortran_openmp(const DoChoice *choice);

const char *fit_fortran_dvmh(DoChoice *choice);
void write_fortran_dvmh(DoChoices choices);

/* These are in lines.c. */

/* Adds a directive before the loop or after it, in its indentation and the case of its `do`. */
void add_directive_before(const DoChoice *choice, const char *sentinel, const char *text);
void add_directive_after(const DoChoice *choice, const char *sentinel, const char *text);

/* `opening`, the items with commas between them, and a closing bracket; empty without items. */
const char *clause_of(Arena *arena, const char *opening, Strings items);

const FortranLine *head_line(const DoFile *file, const FortranLoop *loop);

/* A `#define` from the macro's name on, or NULL for any other line. */
const char *macro_defined_by(const FortranSource *source, int line);

#endif

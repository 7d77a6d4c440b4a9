/* The names that executable statements use, with what each stands for. */
#ifndef HEDDLE_FORTRAN_REFERENCES_H
#define HEDDLE_FORTRAN_REFERENCES_H

#include "fortran/symbols.h"

typedef struct {
    const char *name;
    const FortranSymbol *symbol; /* NULL for a macro, or a name of a construct's own */
    const FortranStatement *statement;
    Strings subscripts;           /* or arguments: what stands in the brackets right after the name */
    Strings components;           /* the names after each `%` */
    Strings component_subscripts; /* what stands in the brackets after those */
    const FortranSymbol *callee;  /* if it is a whole argument of a procedure that is not intrinsic */
    bool is_assigned;             /* it is the left side of an assignment, or the counter of a DO */
    bool is_inquired;             /* only its shape is asked for, as by `size` */
    bool is_associated;           /* an `associate` or `select` around it gives that name */
} FortranReference;

typedef LIST(FortranReference) FortranReferences;

/* Those of the statements from `first` to `last`, in the order of the text. */
FortranReferences references_from(Arena *arena, const FortranSource *source, const FortranScope *global,
                                  const FortranStatement *first, const FortranStatement *last);

/* Those of an expression as it stands in a statement of that scope. */
FortranReferences references_in_expression(Arena *arena, const FortranScope *scope, const char *expression);

/* The scope of the innermost `block` around the statement, or else that of its unit; NULL if the table lacks it. */
const FortranScope *scope_of_statement(const FortranSource *source, const FortranScope *global,
                                       const FortranStatement *statement);

/* Whether it names a procedure that is not intrinsic. */
bool is_procedure(const FortranSymbol *symbol);

#endif

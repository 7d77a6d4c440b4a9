/* What the names of a source stand for, from the table that `flang -fc1 -fdebug-dump-symbols` prints. */
#ifndef HEDDLE_FORTRAN_SYMBOLS_H
#define HEDDLE_FORTRAN_SYMBOLS_H

#include "fortran/source.h"

#include <stdint.h>

typedef struct FortranScope FortranScope;

typedef struct {
    const char *name;       /* where it is declared */
    const char *attributes; /* see has_fortran_attribute */
    const char *type;       /* such as `REAL(8)`; empty for what is no data */
    const char *shape;      /* such as `1_8:5_8,:`; empty for a scalar */
    int rank;
    int64_t size; /* in bytes; that of its descriptor unless its shape is constant */
    bool is_variable, is_dummy, is_result, has_constant_shape, is_equivalenced;
    FortranScope *scope;
    const char *module, *original; /* while it is only a name for what a module has */
} FortranSymbol;

struct FortranScope {
    const char *name; /* empty for a construct */
    bool is_module, is_construct, is_block;
    FortranScope *parent;
    LIST(FortranScope *) children, types;
    LIST(FortranSymbol *) symbols;
};

/* Returns the global scope. */
FortranScope *read_fortran_symbols(Arena *arena, const char *table);

/* NULL if the table lacks the unit. */
const FortranScope *scope_of_unit(const FortranScope *global, const FortranUnit *unit);

/* What a name in lower case means in the scope or its hosts, or NULL. */
const FortranSymbol *find_fortran_symbol(const FortranScope *scope, const char *name);

/* Whether a `block`, `associate` or other construct of the scope has a name like that of its own. */
bool is_named_in_construct(const FortranScope *scope, const char *name);

/* Whether any derived type in the scope, or below it, has a pointer of that name. */
bool has_pointer_component(const FortranScope *scope, const char *name);

/* Such as `ALLOCATABLE`, `INTENT(IN)` or `InCommonBlock`. */
bool has_fortran_attribute(const FortranSymbol *symbol, const char *attribute);

/* Of the standard's kind, or what one of Cray's points to. */
bool is_fortran_pointer(const FortranSymbol *symbol);

/* Whether a descriptor says where its data is. */
bool is_allocatable_or_pointer(const FortranSymbol *symbol);

#endif

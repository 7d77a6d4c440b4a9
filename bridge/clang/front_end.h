/* A C API over Clang's preprocessor and syntax trees, for the pragma plugin. A place is a source location. */
#ifndef HEDDLE_BRIDGE_CLANG_FRONT_END_H
#define HEDDLE_BRIDGE_CLANG_FRONT_END_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BridgeFrontEnd BridgeFrontEnd;
/* A statement or an expression, without the parentheses, implicit conversions and attributes around it. */
typedef struct BridgeSyntax BridgeSyntax;

void bridge_diagnose(BridgeFrontEnd *front_end, unsigned place, bool is_error, const char *message);

/* Adds code that counts as expanded at `place`, or one token that is spelt there. */
void bridge_add_code(BridgeFrontEnd *front_end, const char *text, unsigned place, bool is_spelt_there);
/* Has the parser read the added code next, with its macros expanded. */
void bridge_insert_code(BridgeFrontEnd *front_end);

/* What a macro without parameters stands for, with a newline after each token; NULL if there is no such macro. It lasts
 * until the next call. */
const char *bridge_macro_text(BridgeFrontEnd *front_end, const char *name);

/* The token that is spelt after `*place` in its file, unexpanded, or "" if there is none. Moves `*place` to it. The
 * text lasts until the next call. */
const char *bridge_next_spelling(BridgeFrontEnd *front_end, unsigned *place);

/* Whether its class in Clang has that name, such as "ForStmt". False for NULL. */
bool bridge_syntax_is(const BridgeSyntax *syntax, const char *class_name);
unsigned bridge_syntax_place(const BridgeSyntax *syntax);
/* Stores as many children as there is room for, with NULL for a part that is left out. Returns how many there are. */
int bridge_syntax_children(BridgeSyntax *syntax, BridgeSyntax **children, int room);
/* An operator's spelling, or the name of a label or a called function, or a string's text; otherwise empty. It lasts
 * until the next call. */
const char *bridge_syntax_text(BridgeFrontEnd *front_end, const BridgeSyntax *syntax);
bool bridge_syntax_constant(BridgeFrontEnd *front_end, const BridgeSyntax *syntax, int64_t *value);

typedef enum { BRIDGE_OTHER, BRIDGE_VOID, BRIDGE_INTEGER, BRIDGE_REAL, BRIDGE_COMPLEX, BRIDGE_POINTER } BridgeTypeClass;

BridgeTypeClass bridge_syntax_type(const BridgeSyntax *expression);

typedef struct {
    const void *identity; /* NULL if there is no variable */
    const char *name;
    unsigned place;          /* of the declaration that is meant */
    int rank;                /* of its arrays, where a pointer counts as the first */
    int depth;               /* of all its arrays and pointers */
    BridgeTypeClass element; /* what `rank` subscripts lead to */
    int64_t element_count;   /* if it is an array of constant size */
    bool is_pointer, has_variable_size, is_parameter, is_extern, has_initializer;
} BridgeDeclared;

/* The variable that an expression names, or the only one that a statement declares. */
BridgeDeclared bridge_syntax_variable(const BridgeSyntax *syntax);

/* Each replaces the first argument of a call by an unsigned long: the address of the variable that `name` names, or
 * the pointer that it holds; or the bytes of what so many subscripts lead to, if that has a size. */
void bridge_pass_address(BridgeFrontEnd *front_end, BridgeSyntax *call, BridgeSyntax *name, bool passes_value);
void bridge_pass_size(BridgeFrontEnd *front_end, BridgeSyntax *call, const BridgeSyntax *name, int subscript_count);

#ifdef __cplusplus
}
#endif

#endif

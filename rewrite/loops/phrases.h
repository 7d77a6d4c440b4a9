/* Expressions and names as text: what may be written where, and with which parentheses. */
#ifndef HEDDLE_REWRITE_LOOPS_PHRASES_H
#define HEDDLE_REWRITE_LOOPS_PHRASES_H

#include "rewrite/loops/job.h"

typedef enum {
    BINDS_AS_COMMA,
    BINDS_AS_ASSIGNMENT,
    BINDS_AS_CHOICE,
    BINDS_AS_LOGIC, /* from `||` to `&` */
    BINDS_AS_COMPARISON,
    BINDS_AS_SHIFT,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_PREFIX,
    BINDS_AS_NAME
} Binding;

/* An expression that is to be written. */
typedef struct {
    const char *text;
    Binding binding;
    bool is_number; /* `text` is just the digits of `number` */
    int64_t number;
} Phrase;

/* The expression as it is written, without parentheses around it. */
Phrase phrase_of(RewriteJob *job, const Syntax *expression);
Binding binding_of(const Tree *tree, const Syntax *expression);
Phrase name_phrase(const char *name);
Phrase number_phrase(RewriteJob *job, int64_t number);

/* The text, in parentheses unless it binds at least as tightly as `needed`. */
const char *operand_text(RewriteJob *job, Phrase phrase, Binding needed);

/* For integers: `sign` is '+', '-', '*' or '/'. Small numbers are folded. */
Phrase combined(RewriteJob *job, Phrase left, char sign, Phrase right);

/* The first value or bound of a loop plus `amount`, which goes into a number that it ends with. It gets a cast if the
 * loop converts it in a way that other operators would not. */
Phrase loop_end_phrase(RewriteJob *job, const Syntax *end, int64_t amount);

Phrase cast_to(RewriteJob *job, const char *type, Phrase phrase);

/* Whether the value needs a cast to have the type of `target`, a declaration or an expression; and the value with it.
 */
bool needs_conversion(const Tree *tree, const Syntax *value, const Syntax *target);
Phrase converted_phrase(RewriteJob *job, const Syntax *value, const Syntax *target);

/* Writes the phrase in place of an expression that stands alone, or of a variable's name in a macro's argument. */
void replace_expression(RewriteJob *job, const Syntax *expression, Phrase phrase);

/* Whether writing `value` at `place` might change which products the compiler fuses with a sum (contraction.c). */
bool might_contract(const RewriteJob *job, const Syntax *value, const Syntax *place);

/* Whether the program might tell a variable, a value and a literal zero apart at `place` (categories.c). */
bool category_matters(const Tree *tree, const Syntax *place);

/* These are in declarators.c. */

/* The type of an expression or a declaration as the source names it, without `const`. */
const char *type_name_of(RewriteJob *job, const Syntax *node);

const char *spelling_of_type(RewriteJob *job, CXType type, const Syntax *culprit);

/* A declaration of `declarator` with a type of the given spelling. */
const char *declared_as(RewriteJob *job, const char *type, const char *declarator);

/* The same with the type of a declared array, less its first `skipped` lengths. They keep their macros. */
const char *declared_with_lengths(RewriteJob *job, const Syntax *array, int skipped, const char *declarator);

/* The rest is in names.c. */

/* Writes the text in place of a name, which may be in the argument of a macro. */
void replace_name(RewriteJob *job, const Syntax *name, const char *text);

/* Gives the variable another name within `scope`. */
void rename_within(RewriteJob *job, const Entity *variable, const Syntax *scope, const char *name);

/* `wanted`, with a number if anything in the file or its headers has that name. */
const char *fresh_name(RewriteJob *job, const char *wanted);

/* What a function or block declares under `name` for code at `place`, or NULL. */
Entity *local_named(const Syntax *place, const char *name);

/* Refuses unless each name in `text` that it does not declare itself means the same at `place`. */
void require_same_meaning(RewriteJob *job, const Syntax *text, const Syntax *place);

/* The same for the names in a declaration's type, which a cast repeats. */
void require_same_type_names(RewriteJob *job, const Syntax *declaration, const Syntax *place);

#endif

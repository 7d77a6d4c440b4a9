/* The values that are fixed for a nest, as C expressions that can be evaluated just before its loop. */
#ifndef HEDDLE_ANALYSIS_SPELLING_H
#define HEDDLE_ANALYSIS_SPELLING_H

#include "analysis/bindings.h"

/* What a name must mean at the loop. Debug information cannot tell whether a declaration hides another. */
typedef struct {
    const char *name;
    int line; /* 0 at file scope */
    bool is_external, is_in_scope;
} Mention;

/* A polynomial that is not negative, with the condition that says so if there is one. */
typedef struct {
    const Poly *poly;
    const char *text;
} Fact;

/* What is spelled may be evaluated only after the `conditions` have held, in their order. */
typedef struct {
    Nest *nest;
    Arena *arena;
    const Bindings *bindings;
    Strings conditions;
    LIST(Fact) known;
    LIST(Mention) mentions;
    Strings loads;       /* the expressions that read memory */
    Strings fixed_loads; /* those of them that the nest does not write */
    const char *failure; /* why something cannot be spelled; the texts are then of no use */
    int depth;
} Speller;

/* An expression that needs no parentheses. With `is_storage`, the value is its address. */
typedef struct {
    const char *text;
    LLVMMetadataRef type; /* NULL if unknown */
    bool is_storage;
    Mention variable; /* has a name if the expression is just that */
} Spelled;

#define ASSERT_INSTEAD "; `#pragma heddle independent` can take its place"

/* Notes the first failure, and returns a placeholder (spelled_values.c). */
const char *cannot_spell(Speller *speller, const char *why);

/* The variable that is stored at a global or a stack address of the host. Its text is NULL if there is none. */
Spelled stored_variable(Speller *speller, LLVMValueRef address);
Mention mention_of(Speller *speller, LLVMMetadataRef variable);

/* A pointer of the extract or the host. */
Spelled spell_pointer(Speller *speller, LLVMValueRef pointer);

/* An integer in a type that holds it: `long` if it has 64 bits, and else `unsigned` only if it has 32 and is read so.
 */
const char *spell_integer(Speller *speller, LLVMValueRef value, bool is_unsigned);

/* A pointer as the address of its own elements, or of bytes. The size of an element is 0 if it is not known. */
const char *spell_address(Speller *speller, Spelled pointer, bool in_bytes);
int64_t element_size(Spelled pointer);

/* The value of a formula. It is a `double` where 64 bits might overflow, unless `is_integer` (spelled_formulas.c). */
const char *spell_formula(Speller *speller, const Formula *formula, bool is_integer);

/* Adds conditions under which a test holds, apart from those that are known to. */
void spell_test(Speller *speller, const Formula *test);

/* The rest of a formula's way into text is in known_ranges.c and plain_formulas.c. */

/* The symbol of a polynomial that is plus or minus just that, and a constant; or NULL. */
Symbol *lone_symbol(const Poly *poly);

/* Whether the conditions so far, and the tests that the program has made on its way here, show `poly >= 0`; and whether
 * the conditions rule that out. */
bool is_known(const Speller *speller, const Poly *poly);
bool is_impossible(const Speller *speller, const Poly *poly);

/* Whether no step of the formula's evaluation can overflow a `long`. */
bool fits_in_long(const Speller *speller, const Formula *formula);

/* `bytes / unit`, rounded up or down; NULL if that is no formula without quotients. */
const Formula *in_units(Arena *arena, const Formula *bytes, int64_t unit, bool rounds_up);

/* The bound or the test with the extremes of constant tables in place of scans of them. */
const Formula *with_tables_read(const Speller *speller, const Formula *formula);

/* A test that implies `test`, without common factors and without the alternatives for tiny or negative sizes. */
const Formula *plain_test(Arena *arena, const Formula *test);

/* A formula with the same value where the conditions hold, and with fewer minima and maxima if they allow it. It may
 * add the conditions that the nest's loops are entered, and that strides and sizes are not negative. */
const Formula *simplified(Speller *speller, const Formula *formula);

#endif

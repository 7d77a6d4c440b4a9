#include "analysis/expectations.h"

#include "analysis/guards.h"
#include "analysis/names.h"
#include "analysis/symbols.h"

static bool guard(Nest *nest, Expectation expectation)
{
    Arena *arena = nest->arena;
    Symbol *symbol = symbol_for(nest, expectation.value, false);
    const Poly *gap = poly_offset(arena, poly_symbol(arena, symbol), -expectation.constant);
    int known = nest->guards.count;
    if (symbol->scope || !establish(nest, (Claim){gap, 0, 0, GUARD_BOUNDS, true}, nest->entry))
        return false;
    const char *name = expectation.array ? object_name(nest, &(Object){.pointer = expectation.array}) : NULL;
    if (nest->guards.count > known)
        LAST(nest->guards).text = name ? arena_format(arena, "`%s` %s", name, expectation.text) : expectation.text;
    return true;
}

const Poly *read_expected(Nest *nest, LLVMValueRef value)
{
    EACH (expectation, nest->extract->expectations)
        if (expectation.value == value && !nest->is_verified && guard(nest, expectation))
            return poly_constant(nest->arena, expectation.constant);
    return NULL;
}

void check_expectations(Nest *nest)
{
    EACH (expectation, nest->extract->expectations)
        if (expectation.is_needed && !guard(nest, expectation))
            add_blocker(nest, (Blocker){"dependence", "the value that a reduction starts from cannot be tested",
                                        "start it from a constant", NULL, NULL});
}

#include "analysis/expectations.h"

#include "analysis/guards.h"
#include "analysis/symbols.h"

#include <string.h>

static bool guard(Nest *nest, LLVMValueRef value, Expectation expectation)
{
    int64_t constant;
    if (is_integer_constant(value, &constant))
        return constant == expectation.constant;
    Symbol *symbol = symbol_for(nest, value, false);
    const Poly *gap = poly_offset(nest->arena, poly_symbol(nest->arena, symbol), -expectation.constant);
    GuardKind kind = expectation.is_doubtful ? GUARD_INDEPENDENCE : GUARD_BOUNDS;
    int known = nest->guards.count;
    if (symbol->scope || !establish(nest, (Claim){gap, 0, 0, kind, true}, nest->entry))
        return false;
    if (nest->guards.count > known)
        LAST(nest->guards).text = expectation.text;
    return true;
}

const Poly *read_expected(Nest *nest, LLVMValueRef value)
{
    EACH (expectation, nest->extract->expectations)
        if (expectation.value == value && !nest->is_verified && guard(nest, value, expectation))
            return poly_constant(nest->arena, expectation.constant);
    return NULL;
}

void check_expectations(Nest *nest)
{
    if (!nest->extract->expectations.count)
        return;
    unsigned mark = LLVMGetMDKindIDInContext(LLVMGetModuleContext(nest->program->module), EXPECTATION_MARK,
                                             strlen(EXPECTATION_MARK));
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (annotation, block->ir) {
            if (!LLVMGetMetadata(annotation, mark))
                continue;
            Expectation own = nest->extract->expectations.items[LLVMConstIntGetSExtValue(operand(annotation, 1))];
            if (!guard(nest, operand(annotation, 0), own))
                add_blocker(nest, (Blocker){"unsafe-call", own.blocker, own.advice, annotation, NULL});
        }
}

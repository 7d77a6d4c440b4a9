/* A DVMH directive as the program executes it. */
#ifndef HEDDLE_RUNTIME_CHECK_DIRECTIVES_H
#define HEDDLE_RUNTIME_CHECK_DIRECTIVES_H

#include "directives/directive.h"
#include "runtime/watch/objects.h"

/* The operands last until the same directive comes again. */
typedef struct {
    const HeddleDirective *record;
    const Directive *directive;
    int64_t *operands;
} Issued;

typedef struct {
    int64_t low, high;
} Widths;

/* For all that lasts as long as the process. */
Arena *lasting_arena(void);

static inline int64_t value_or(const Issued *issued, const Expression *expression, int64_t otherwise)
{
    return expression ? issued->operands[expression->operand] : otherwise;
}

static inline int64_t scale_of(const Issued *issued, const Subscript *subscript)
{
    return value_or(issued, subscript->scale, subscript->is_negated ? -1 : 1);
}

static inline Widths widths_of(const Issued *issued, const Subscript *subscript, Widths otherwise)
{
    return (Widths){value_or(issued, subscript->low, otherwise.low), value_or(issued, subscript->high, otherwise.high)};
}

/* 0 if it is unknown. */
static inline uintptr_t address_of(const Issued *issued, const Mention *mention)
{
    return (uintptr_t)issued->operands[mention->operand];
}

/* The bytes that so many subscripts lead to, or 0 if that is unknown. */
static inline int64_t size_of(const Issued *issued, const Mention *mention, int subscript_count)
{
    return issued->operands[mention->operand + 1 + subscript_count];
}

/* NULL if it has none. */
static inline const char *group_of(const Clause *clause)
{
    const Word *name = clause->group ? clause->group->name : clause->group_name;
    return name ? name->text : NULL;
}

#endif

/* The clauses of `#pragma heddle`. */
#include "runtime/check/internal.h"

#include <string.h>

/* What HeddleDirective.state points to. */
typedef struct {
    Role role;
    ReductionKind reduction;
    const char *name; /* NULL for a plain `independent` */
} Assertion;

typedef struct {
    const Assertion *assertion;
    uintptr_t address;
    bool is_table;
} Asserted;

/* About the loop that comes next. */
static LIST(Asserted) waiting;

/* The text is such as `independent`, `private(t)` or `reduction(max:s)`. */
static Assertion *read_assertion(const char *text)
{
    static const char *const operators[] = {NULL, "+", "*", "&", "|", "^", "min", "max"};
    char *rest = arena_format(lasting_arena(), "%s", text);
    const char *keyword = strsep(&rest, "("), *operator_name = strchr(text, ':') ? strsep(&rest, ":") : NULL;
    Assertion *assertion = NEW(lasting_arena(), Assertion);
    assertion->role = operator_name ? ROLE_REDUCTION : strcmp(keyword, "private") == 0 ? ROLE_PRIVATE : ROLE_SHARED;
    assertion->name = strsep(&rest, ")");
    for (int i = REDUCE_SUM; operator_name && i < COUNT(operators); i++)
        if (strcmp(operator_name, operators[i]) == 0)
            assertion->reduction = (ReductionKind)i;
    return assertion;
}

void heddle_watch_assertion(HeddleDirective *clause, void *address, int64_t is_table_of_rows)
{
    if (!is_watched_thread)
        return;
    clause->state = clause->state ? clause->state : read_assertion(clause->text);
    PUSH(lasting_arena(), waiting, (Asserted){clause->state, (uintptr_t)address, is_table_of_rows});
}

static void claim_as(const Frame *frame, uintptr_t address, const Assertion *assertion)
{
    const Object *object = object_at(address);
    const Use *old = object && object->state ? &((const Facts *)object->state)->uses[frame->execution.layer] : NULL;
    /* A variable with copies needs no independence. */
    if (old && old->execution == frame->execution.first && assertion->role == ROLE_SHARED)
        return;
    Use *use = claim(frame, address, assertion->role);
    if (use)
        use->reduction = assertion->reduction;
}

static void apply(Frame *frame, Asserted asserted)
{
    const Assertion *assertion = asserted.assertion;
    const Object *table = asserted.is_table ? object_at(asserted.address) : NULL;
    if (!assertion->name)
        frame->is_independent = true;
    else if (!asserted.address && assertion->role == ROLE_SHARED)
        PUSH(lasting_arena(), frame->functions, assertion->name);
    else if (!table)
        claim_as(frame, asserted.address, assertion);
    for (int64_t i = 0; table && i < rows_in(table, asserted.address); i++)
        claim_as(frame, row_at(asserted.address, i), assertion);
}

void enter_asserted_loop(const HeddleLoop *loop)
{
    Frame *frame = waiting.count ? push_frame(ASSERTED_FRAME, loop, (int)loop->counter_count) : NULL;
    for (int i = 0; frame && i < waiting.count; i++)
        apply(frame, waiting.items[i]);
    waiting.count = 0;
}

/* Checks that a parallel nest is tight and rectangular, and counts as its directive says. */
#include "passes/dvmh/internal.h"

enum { FOR_START, FOR_TEST = 2, FOR_STEP, FOR_BODY };

static bool names(const BridgeSyntax *expression, BridgeDeclared counter)
{
    return bridge_syntax_is(expression, "DeclRefExpr") &&
           bridge_syntax_variable(expression).identity == counter.identity;
}

/* Reports the first use of a counter in the expression, and returns whether there is none. */
static bool check_invariant(DvmhUnit *unit, BridgeSyntax *expression, const Counters *counters)
{
    if (bridge_syntax_constant(unit->front_end, expression, &(int64_t){0}))
        return true;
    EACH (counter, *counters)
        if (names(expression, counter)) {
            report(unit, bridge_syntax_place(expression),
                   "the nest is not rectangular: the bounds and steps of its loops cannot depend on '%s'",
                   counter.name);
            return false;
        }
    Syntaxes children = children_of(unit, expression);
    EACH (child, children)
        if (!check_invariant(unit, child, counters))
            return false;
    return true;
}

/* The side of a binary operation that is not the counter, if the other one is. */
static BridgeSyntax *other_side(DvmhUnit *unit, BridgeSyntax *operation, BridgeDeclared counter, bool commutes)
{
    BridgeSyntax *left = child_of(unit, operation, 0), *right = child_of(unit, operation, 1);
    return names(left, counter) ? right : commutes && names(right, counter) ? left : NULL;
}

/* Collects the bounds of the comparisons of the counter, and returns how many there are. A macro for both directions
 * chooses between two by the sign of the step. */
static int find_bounds(DvmhUnit *unit, BridgeSyntax *test, BridgeDeclared counter, Syntaxes *invariants)
{
    static const char *const comparisons[] = {"<", "<=", ">", ">="};
    int count = 0;
    if (has_text(unit, test, "&&") || has_text(unit, test, "||") || bridge_syntax_is(test, "ConditionalOperator")) {
        Syntaxes parts = children_of(unit, test);
        EACH (part, parts)
            count += find_bounds(unit, part, counter, invariants);
        return count;
    }
    for (int i = 0; i < COUNT(comparisons); i++)
        count += has_text(unit, test, comparisons[i]) && other_side(unit, test, counter, true);
    PUSH(unit->arena, *invariants, count ? other_side(unit, test, counter, true) : test);
    return count;
}

static bool find_step(DvmhUnit *unit, BridgeSyntax *step, BridgeDeclared counter, Syntaxes *invariants)
{
    BridgeSyntax *amount = other_side(unit, step, counter, false);
    if (has_text(unit, step, "++") || has_text(unit, step, "--"))
        return names(child_of(unit, step, 0), counter);
    if (has_text(unit, step, "=") && (has_text(unit, amount, "+") || has_text(unit, amount, "-")))
        amount = other_side(unit, amount, counter, has_text(unit, amount, "+"));
    else if (!has_text(unit, step, "+=") && !has_text(unit, step, "-="))
        return false;
    PUSH(unit->arena, *invariants, amount);
    return amount != NULL;
}

static bool refuse_part(DvmhUnit *unit, BridgeSyntax *loop, int part, const char *complaint)
{
    report(unit, bridge_syntax_place(child_of(unit, loop, part) ? child_of(unit, loop, part) : loop),
           "a parallel loop must %s", complaint);
    return false;
}

/* `named` is what the directive calls the counter, or NULL. */
static bool check_head(DvmhUnit *unit, BridgeSyntax *loop, const Word *named, Counters *counters, Syntaxes *invariants)
{
    BridgeSyntax *start = child_of(unit, loop, FOR_START);
    bool is_assigned = has_text(unit, start, "=");
    BridgeDeclared counter = bridge_syntax_variable(is_assigned ? child_of(unit, start, 0) : start);
    BridgeSyntax *first = child_of(unit, start, is_assigned);
    if (!counter.identity || !first)
        return refuse_part(unit, loop, FOR_START, "start by setting one counter");
    if (counter.rank || counter.element != BRIDGE_INTEGER)
        return refuse_part(unit, loop, FOR_START, "have an integer counter");
    if (named && !is_text(named->text, counter.name)) {
        report(unit, named->place, "the counter of loop %d of the nest is '%s', not '%s'", counters->count + 1,
               counter.name, named->text);
        return false;
    }
    EACH (outer, *counters)
        if (outer.identity == counter.identity)
            return refuse_part(unit, loop, FOR_START, "have a counter of its own");
    PUSH(unit->arena, *counters, counter);
    PUSH(unit->arena, *invariants, first);
    if (!find_bounds(unit, child_of(unit, loop, FOR_TEST), counter, invariants))
        return refuse_part(unit, loop, FOR_TEST, "compare its counter with a bound by <, <=, > or >=");
    return find_step(unit, child_of(unit, loop, FOR_STEP), counter, invariants) ||
           refuse_part(unit, loop, FOR_STEP, "step its counter by ++, --, += or -=");
}

/* The statement that is all of `body`, within any braces; or else the first that is not a loop, or the second loop. */
static BridgeSyntax *sole_statement(DvmhUnit *unit, BridgeSyntax *body, bool *is_sole)
{
    body = behind_assertions(unit, body);
    Syntaxes parts = bridge_syntax_is(body, "CompoundStmt") ? children_of(unit, body) : (Syntaxes){0};
    BridgeSyntax *found = NULL;
    EACH (part, parts) {
        if (bridge_syntax_is(part, "NullStmt"))
            continue;
        if (found) {
            *is_sole = false;
            return bridge_syntax_is(found, "ForStmt") ? part : found;
        }
        found = sole_statement(unit, part, is_sole);
    }
    return found ? found : body;
}

static int depth_of(DvmhUnit *unit, const Marker *marker)
{
    const Directive *directive = marker->directive;
    int64_t depth = directive->counters.count;
    if (depth)
        return (int)depth;
    const Expression *number = directive->numbers.items[0];
    if (bridge_syntax_constant(unit->front_end, syntax_of_expression(unit, marker, number), &depth) && depth >= 1 &&
        depth <= MOST_DIMENSIONS)
        return (int)depth;
    report(unit, number->first->place, "the depth of a nest must be a constant from 1 to %d", MOST_DIMENSIONS);
    return 0;
}

static void check_not_counter(DvmhUnit *unit, const Marker *marker, const Mention *mention, const Counters *counters)
{
    EACH (counter, *counters)
        if (names(syntax_of_name(unit, marker, mention), counter))
            report(unit, mention->name->place, "'%s' is a counter of the nest, and so cannot be reduced", counter.name);
}

BridgeSyntax *check_nest(DvmhUnit *unit, const Marker *marker, Counters *counters)
{
    const Directive *directive = marker->directive;
    int depth = depth_of(unit, marker);
    Syntaxes invariants = {0};
    BridgeSyntax *body = depth ? marker->statement : NULL;
    for (int level = 0; body && level < depth; level++) {
        bool is_sole = true;
        BridgeSyntax *loop = sole_statement(unit, body, &is_sole);
        if (!is_sole || !bridge_syntax_is(loop, "ForStmt")) {
            report(unit, bridge_syntax_place(loop),
                   "the nest is not tight: its directive has %d loop%s, so nothing but a 'for' loop may stand here",
                   depth, depth == 1 ? "" : "s");
            return NULL;
        }
        if (!check_head(unit, loop, directive->counters.count ? directive->counters.items[level] : NULL, counters,
                        &invariants))
            return NULL;
        body = child_of(unit, loop, FOR_BODY);
    }
    EACH (invariant, invariants)
        if (!check_invariant(unit, invariant, counters))
            break;
    EACH (mention, directive->mentions) {
        if (mention->reduction)
            check_not_counter(unit, marker, mention, counters);
        if (mention->position)
            check_not_counter(unit, marker, mention->position, counters);
    }
    return body;
}

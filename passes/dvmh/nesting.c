/* Walks a function, and checks what may stand within what. */
#include "passes/dvmh/internal.h"

typedef struct {
    DvmhUnit *unit;
    bool in_region, in_host_section, in_parallel;
    /* The innermost parallel loop or region, which no jump may leave. */
    const char *enclosure;
    BridgeSyntax *enclosed;
    bool may_break, may_continue;
    Counters counters;
} Scope;

static void walk(Scope scope, BridgeSyntax *syntax);

/* Why the directive cannot stand in the scope, or NULL. */
static const char *misplacement(const Scope *scope, DirectiveKind kind)
{
    if (scope->in_parallel)
        return "cannot stand inside a parallel loop";
    switch (kind) {
    case DIRECTIVE_PARALLEL:
        return scope->in_host_section ? "cannot stand inside a host section" : NULL;
    case DIRECTIVE_HOST_SECTION:
        return scope->in_region && !scope->in_host_section ? NULL : "must stand directly inside a region";
    case DIRECTIVE_ACTUAL:
    case DIRECTIVE_GET_ACTUAL:
    case DIRECTIVE_REMOTE_ACCESS:
        return scope->in_region && !scope->in_host_section ? "can stand inside a region only in a 'host_section'"
                                                           : NULL;
    default:
        return scope->in_region ? "cannot stand inside a region" : NULL;
    }
}

static void enclose(Scope *scope, const char *enclosure, BridgeSyntax *statement, bool may_continue)
{
    scope->enclosure = enclosure;
    scope->enclosed = statement;
    scope->may_break = false;
    scope->may_continue = may_continue;
}

static void walk_region(Scope scope, BridgeSyntax *block)
{
    Syntaxes statements = children_of(scope.unit, block);
    EACH (statement, statements)
        if (bridge_syntax_is(statement, "DeclStmt"))
            report(scope.unit, bridge_syntax_place(statement),
                   "a region cannot have declarations of its own; move this one before it");
    scope.in_region = true;
    enclose(&scope, "region", block, false);
    walk(scope, block);
}

static void walk_marker(Scope scope, const Marker *marker)
{
    DvmhUnit *unit = scope.unit;
    const Directive *directive = marker->directive;
    const char *complaint = misplacement(&scope, directive->kind);
    if (complaint)
        report(unit, directive->keyword->place, "'%s' %s", directive->keyword->text, complaint);
    if (marker->is_sound)
        check_operands(unit, marker);
    bool is_in_place = marker->is_sound && !complaint && !marker->occurrence->is_misplaced;
    BridgeSyntax *body =
        is_in_place && directive->kind == DIRECTIVE_PARALLEL ? check_nest(unit, marker, &scope.counters) : NULL;
    if (marker->is_sound)
        complete_marker(unit, marker);
    scope.in_host_section |= directive->kind == DIRECTIVE_HOST_SECTION;
    if (body) {
        scope.in_parallel = true;
        enclose(&scope, "parallel loop", body, true);
        walk(scope, body);
    } else if (directive->kind == DIRECTIVE_REGION && !marker->occurrence->is_misplaced) {
        walk_region(scope, behind_assertions(unit, marker->statement));
    } else {
        scope.counters.count *= scope.in_parallel;
        walk(scope, marker->statement);
    }
}

static bool has_label(DvmhUnit *unit, BridgeSyntax *syntax, const char *name)
{
    Syntaxes children = children_of(unit, syntax);
    EACH (child, children)
        if (has_label(unit, child, name))
            return true;
    return bridge_syntax_is(syntax, "LabelStmt") && has_text(unit, syntax, name);
}

static void check_jump(const Scope *scope, BridgeSyntax *syntax)
{
    DvmhUnit *unit = scope->unit;
    const char *keyword = NULL;
    if (bridge_syntax_is(syntax, "ReturnStmt"))
        keyword = "return";
    else if (bridge_syntax_is(syntax, "BreakStmt") && !scope->may_break)
        keyword = "break";
    else if (bridge_syntax_is(syntax, "ContinueStmt") && !scope->may_continue)
        keyword = "continue";
    else if (bridge_syntax_is(syntax, "GotoStmt") &&
             !has_label(unit, scope->enclosed,
                        arena_format(unit->arena, "%s", bridge_syntax_text(unit->front_end, syntax))))
        keyword = "goto";
    if (keyword)
        report(unit, bridge_syntax_place(syntax), "'%s' cannot leave a %s", keyword, scope->enclosure);
}

static void check_allocation(DvmhUnit *unit, BridgeDeclared target, BridgeSyntax *value)
{
    while (bridge_syntax_is(value, "CStyleCastExpr"))
        value = child_of(unit, value, 0);
    const Directive *declaration = map_get(&unit->declared, target.identity);
    bool is_raw_memory = bridge_syntax_is(value, "CallExpr") ? !has_text(unit, value, "malloc")
                                                             : bridge_syntax_variable(value).element == BRIDGE_VOID;
    if (has_text(unit, value, "calloc") || has_text(unit, value, "realloc"))
        report(unit, bridge_syntax_place(value), "'%s' is distributed, so its memory must come from 'malloc'",
               target.name);
    else if (is_raw_memory && declaration->kind == DIRECTIVE_ARRAY)
        warn(unit, bridge_syntax_place(value),
             "'%s' is not assigned straight from 'malloc', so its directives do not apply to this memory", target.name);
}

static void check_assignment(const Scope *scope, BridgeSyntax *syntax)
{
    DvmhUnit *unit = scope->unit;
    BridgeDeclared target = bridge_syntax_variable(child_of(unit, syntax, 0));
    EACH (counter, scope->counters)
        if (counter.identity == target.identity)
            report(unit, bridge_syntax_place(syntax), "the body of a parallel loop cannot change its counter '%s'",
                   counter.name);
    if (map_get(&unit->declared, target.identity) && has_text(unit, syntax, "="))
        check_allocation(unit, target, child_of(unit, syntax, 1));
}

static void check_intervals(DvmhUnit *unit, Syntaxes statements)
{
    LIST(const Word *) open = {0};
    EACH (statement, statements) {
        while (bridge_syntax_is(statement, "LabelStmt") || bridge_syntax_is(statement, "CaseStmt") ||
               bridge_syntax_is(statement, "DefaultStmt"))
            statement = child_of(unit, statement, children_of(unit, statement).count - 1);
        Marker marker;
        if (!read_marker(unit, statement, &marker) || !marker.directive)
            continue;
        if (marker.directive->kind == DIRECTIVE_INTERVAL)
            PUSH(unit->arena, open, marker.directive->keyword);
        else if (marker.directive->kind == DIRECTIVE_END_INTERVAL && open.count)
            open.count--;
        else if (marker.directive->kind == DIRECTIVE_END_INTERVAL)
            report(unit, marker.directive->keyword->place, "'endinterval' has no 'interval' in its block");
    }
    EACH (keyword, open)
        report(unit, keyword->place, "'interval' has no 'endinterval' in its block");
}

static void walk(Scope scope, BridgeSyntax *syntax)
{
    DvmhUnit *unit = scope.unit;
    Marker marker;
    if (!syntax || bridge_syntax_is(syntax, "LambdaExpr"))
        return;
    if (read_marker(unit, syntax, &marker) && marker.directive) {
        walk_marker(scope, &marker);
        return;
    }
    if (scope.enclosure)
        check_jump(&scope, syntax);
    if (has_text(unit, syntax, "=") || has_text(unit, syntax, "++") || has_text(unit, syntax, "--") ||
        bridge_syntax_is(syntax, "CompoundAssignOperator"))
        check_assignment(&scope, syntax);
    bool is_loop = bridge_syntax_is(syntax, "ForStmt") || bridge_syntax_is(syntax, "WhileStmt") ||
                   bridge_syntax_is(syntax, "DoStmt") || bridge_syntax_is(syntax, "CXXForRangeStmt");
    scope.may_continue |= is_loop;
    scope.may_break |= is_loop || bridge_syntax_is(syntax, "SwitchStmt");
    Syntaxes children = children_of(unit, syntax);
    if (bridge_syntax_is(syntax, "CompoundStmt"))
        check_intervals(unit, children);
    EACH (child, children)
        walk(scope, child);
}

void dvmh_check_function(DvmhUnit *unit, BridgeSyntax *body)
{
    if (unit->occurrences.count)
        walk((Scope){unit}, body);
}

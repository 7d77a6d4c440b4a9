/* Writes markers as code, and finds them again in the syntax tree. A variable's type is not known while its marker is
 * written, so its operands start as zeros. */
#include "directives/markers.h"

#include "passes/dvmh/internal.h"

static const char *as_literal(Arena *arena, const char *text)
{
    char *literal = arena_allocate(arena, (4 * strlen(text)) + 1), *end = literal;
    for (; *text; text++)
        if (strchr("\"\\\n?", *text))
            end = stpcpy(end, arena_format(arena, "\\%03o", *text));
        else
            *end++ = *text;
    return literal;
}

static void add_operand(DvmhUnit *unit, unsigned place, const char *before, Expression words, const char *after)
{
    bridge_add_code(unit->front_end, arena_format(unit->arena, "__builtin_annotation(%s", before), place, false);
    for (int i = 0; i < words.count; i++)
        bridge_add_code(unit->front_end, words.first[i].text, words.first[i].place, true);
    bridge_add_code(unit->front_end, arena_format(unit->arena, "%s, \"" MARKER_OPERAND "\");", after),
                    words.count ? words.first[words.count - 1].place : place, false);
}

static void add_operands(DvmhUnit *unit, const Directive *directive, const Word *declared)
{
    unsigned place = directive->keyword->place;
    EACH (expression, directive->expressions)
        add_operand(unit, place, "(long)(", *expression, ")");
    EACH (mention, directive->mentions) {
        add_operand(unit, place, "((void)(", (Expression){mention->name ? mention->name : declared, 1}, "), 0UL)");
        for (int i = 0; i <= mention->subscripts.count; i++)
            add_operand(unit, place, "0UL", (Expression){0}, "");
    }
}

Occurrence *add_marker(DvmhUnit *unit, const Directive *directive, const Word *declared, const char *after)
{
    Arena *arena = unit->arena;
    const char *text = directive->kind == DIRECTIVE_SEARCHED_REGION
                           ? "heddle:region"
                           : arena_format(arena, MARKER_PREFIX "%s", directive_to_text(arena, directive));
    bridge_add_code(unit->front_end,
                    arena_format(arena, "if (%s) { __builtin_annotation(%d, \"%s\");", unit->never,
                                 unit->occurrences.count, as_literal(arena, text)),
                    directive->keyword->place, false);
    add_operands(unit, directive, declared);
    bridge_add_code(unit->front_end, arena_format(arena, "} else %s", after), directive->keyword->place, false);
    PUSH(arena, unit->occurrences, NEW(arena, Occurrence));
    *LAST(unit->occurrences) = (Occurrence){directive, declared};
    return LAST(unit->occurrences);
}

Syntaxes children_of(DvmhUnit *unit, BridgeSyntax *syntax)
{
    int count = syntax ? bridge_syntax_children(syntax, NULL, 0) : 0;
    Syntaxes children = {NEW_ARRAY(unit->arena, BridgeSyntax *, count), count, count};
    if (count)
        bridge_syntax_children(syntax, children.items, count);
    return children;
}

BridgeSyntax *child_of(DvmhUnit *unit, BridgeSyntax *syntax, int index)
{
    Syntaxes children = children_of(unit, syntax);
    return index < children.count ? children.items[index] : NULL;
}

bool has_text(DvmhUnit *unit, const BridgeSyntax *syntax, const char *text)
{
    return is_text(bridge_syntax_text(unit->front_end, syntax), text);
}

static bool has_error(DvmhUnit *unit, BridgeSyntax *syntax)
{
    Syntaxes children = children_of(unit, syntax);
    EACH (child, children)
        if (has_error(unit, child))
            return true;
    return bridge_syntax_is(syntax, "RecoveryExpr");
}

bool read_marker(DvmhUnit *unit, BridgeSyntax *statement, Marker *marker)
{
    enum { THEN = 1, ELSE, FIRST_ARGUMENT = 1, SECOND_ARGUMENT };
    BridgeSyntax *block = bridge_syntax_is(statement, "IfStmt") ? child_of(unit, statement, THEN) : NULL;
    BridgeSyntax *head = child_of(unit, block, 0);
    if (!has_text(unit, head, "__builtin_annotation"))
        return false;
    const char *text = bridge_syntax_text(unit->front_end, child_of(unit, head, SECOND_ARGUMENT));
    *marker = (Marker){.statement = child_of(unit, statement, ELSE)};
    int64_t index;
    if (strncmp(text, MARKER_PREFIX, strlen(MARKER_PREFIX)) != 0)
        return strncmp(text, "heddle:", strlen("heddle:")) == 0;
    if (!bridge_syntax_constant(unit->front_end, child_of(unit, head, FIRST_ARGUMENT), &index) || index < 0 ||
        index >= unit->occurrences.count)
        return false;
    Syntaxes calls = children_of(unit, block);
    marker->occurrence = unit->occurrences.items[index];
    marker->directive = marker->occurrence->directive;
    marker->operands = (Syntaxes){calls.items + 1, calls.count - 1};
    marker->is_sound = marker->operands.count == marker->directive->operand_count && !has_error(unit, block);
    return true;
}

BridgeSyntax *behind_assertions(DvmhUnit *unit, BridgeSyntax *statement)
{
    for (Marker marker; read_marker(unit, statement, &marker) && !marker.directive;)
        statement = marker.statement;
    return statement;
}

BridgeSyntax *syntax_of_expression(DvmhUnit *unit, const Marker *marker, const Expression *expression)
{
    return child_of(unit, child_of(unit, marker->operands.items[expression->operand], 1), 0);
}

BridgeSyntax *syntax_of_name(DvmhUnit *unit, const Marker *marker, const Mention *mention)
{
    return child_of(unit, child_of(unit, child_of(unit, marker->operands.items[mention->operand], 1), 0), 0);
}

void complete_marker(DvmhUnit *unit, const Marker *marker)
{
    EACH (mention, marker->directive->mentions) {
        BridgeSyntax *name = syntax_of_name(unit, marker, mention),
                     **operands = marker->operands.items + mention->operand;
        BridgeDeclared variable = bridge_syntax_variable(name);
        if (!variable.identity)
            continue;
        const Directive *declaration = map_get(&unit->declared, variable.identity);
        bool is_template = declaration && declaration->kind == DIRECTIVE_TEMPLATE;
        bool means_pointee =
            variable.is_pointer && !mention->means_variable && !is_template && variable.element != BRIDGE_VOID;
        bool has_own_size = !means_pointee && !(variable.is_extern && !mention->name);
        /* The rows behind a table of pointers do not make one array. */
        bool has_rows = mention->subscripts.count == variable.rank && !mention->element.count && !is_template;
        for (int i = !has_own_size; i <= (has_rows ? mention->subscripts.count : 0); i++)
            bridge_pass_size(unit->front_end, operands[1 + i], name, i);
        bridge_pass_address(unit->front_end, operands[0], name, means_pointee);
    }
}

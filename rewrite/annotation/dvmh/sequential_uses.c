/* Sequential code runs on every process. Only an element's owner assigns it, and the others see it through a copy. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <string.h>

typedef struct {
    Distribution *distribution;
    Version version;
    Nodes statements;
    Map copied; /* statement -> the Strings that its `remote_access` names */
} Server;

static void copy_in(Server *server, Node *statement, const char *cells)
{
    Arena *arena = server->distribution->arena;
    if (!map_get(&server->copied, statement)) {
        map_put(arena, &server->copied, statement, NEW(arena, Strings));
        PUSH(arena, server->statements, statement);
    }
    strings_add_once(arena, map_get(&server->copied, statement), cells);
}

static bool can_have_block(Arena *arena, Node *statement)
{
    return statement->kind != CXCursor_DeclStmt && !has_jumps(arena, statement) && !obstacle_around(statement) &&
           !calls_own_code(arena, statement);
}

/* Whether a copy of the whole array stays true throughout the statement. */
static bool leaves_unchanged(Server *server, Node *statement, const Array *array)
{
    Arena *arena = server->distribution->arena;
    Nodes all = nodes_in(arena, statement);
    EACH (node, all) {
        const Array *other =
            node->kind == CXCursor_DeclRefExpr ? distributed(server->distribution, node->entity) : NULL;
        if ((node->choice && server->version == IN_PLACE) ||
            (other && may_be_same(array, other) && use_of(arena, node).kind >= USE_WRITE))
            return false;
    }
    return true;
}

/* The element as its text has it, if that can be evaluated before the statement; or NULL. */
static const char *spell_element(Server *server, Use use, const Node *statement)
{
    Arena *arena = server->distribution->arena;
    const char *text = use.name->entity->name;
    if (!begins_with(use.name, text) || !clang_isExpression(statement->kind))
        return NULL;
    for (const Node *node = use.whole; node != statement; node = node->parent) {
        enum CXBinaryOperatorKind sign = binary_operator(node->parent);
        bool chooses = node->parent->kind == CXCursor_ConditionalOperator || sign == CXBinaryOperator_LAnd ||
                       sign == CXBinaryOperator_LOr || sign == CXBinaryOperator_Comma;
        if (clang_isStatement(node->parent->kind) || (chooses && node != node->parent->children.items[0]))
            return NULL;
    }
    EACH (subscript, use.subscripts) {
        Uses inner = outer_uses(arena, subscript);
        EACH (other, inner)
            if (distributed(server->distribution, other.name->entity))
                return NULL;
        if (!is_pure(arena, subscript) || !text_of(subscript))
            return NULL;
        text = arena_format(arena, "%s[%s]", text, text_of(subscript));
    }
    return text;
}

/* The distributed element that the statement assigns; its name is NULL if there is none. */
static Use assigned_element(Server *server, Node *statement)
{
    Node *name = is_assignment(statement) ? statement->children.items[0] : NULL;
    while (name && (name->kind == CXCursor_ArraySubscriptExpr || name->kind == CXCursor_MemberRefExpr) &&
           name->children.count)
        name = name->children.items[0];
    return name && distributed(server->distribution, name->entity) ? use_of(server->distribution->arena, name)
                                                                   : (Use){0};
}

static const char *serve_write(Server *server, Use use, Node *statement)
{
    bool is_own = assigned_element(server, statement).name == use.name;
    EACH (part, statement->children)
        is_own = is_own && is_pure(server->distribution->arena, part);
    return is_own ? NULL : "assigns it together with other effects, which only the element's owner would have";
}

static bool is_in_loop(const Node *node)
{
    while (node && !is_loop(node))
        node = node->parent;
    return node;
}

/* A loop that only reads the array gets one copy of it all. */
static const char *serve_read(Server *server, Use use, Node *statement)
{
    Arena *arena = server->distribution->arena;
    const Array *array = distributed(server->distribution, use.name->entity);
    Node *innermost = NULL, *outermost_loop = NULL;
    for (Node *outer = statement; outer && leaves_unchanged(server, outer, array);
         outer = outer->choice ? NULL : statement_around(outer->parent))
        if (can_have_block(arena, outer)) {
            innermost = innermost ? innermost : outer;
            outermost_loop = is_loop(outer) ? outer : outermost_loop;
        }
    const char *element = can_have_block(arena, statement) ? spell_element(server, use, statement) : NULL;
    Use target = assigned_element(server, statement);
    if (element && target.name && spell_element(server, target, statement) &&
        strcmp(spell_element(server, target, statement), element) == 0)
        return NULL;
    if (outermost_loop || (innermost && !element)) {
        const char *whole = array->variable->name;
        for (int i = 0; i < array->rank; i++)
            whole = arena_format(arena, "%s[]", whole);
        copy_in(server, outermost_loop ? outermost_loop : innermost, whole);
        return NULL;
    }
    if (!element)
        return "reads it where no `remote_access` block can stand";
    if (target.name && server->version == IN_PLACE && is_in_loop(statement))
        return "reads and writes it in a sequential loop, which would take a message for each element";
    copy_in(server, statement, element);
    return NULL;
}

static void serve(Server *server, Array *array, Node *name)
{
    Arena *arena = server->distribution->arena;
    const Choice *choice = choice_around(name);
    Use use = use_of(arena, name);
    if (array->reason || use.kind == USE_NONE || use.whole == name ||
        (server->version == IN_COPY ? !choice || !choice->keeps_original : choice != NULL))
        return;
    Node *statement = statement_around(name);
    const char *fault = statement ? (use.kind == USE_READ ? serve_read : serve_write)(server, use, statement)
                                  : "uses it outside any statement";
    if (fault)
        replicate(server->distribution, array, "line %d%s %s", line_number(arena, name),
                  choice ? ", in the copy for a failed guard," : "", fault);
}

void serve_sequential_uses(Distribution *distribution, bool adds_lines)
{
    Arena *arena = distribution->arena;
    for (Version version = IN_PLACE; version < VERSIONS; version++) {
        Server server = {distribution, version};
        EACH (array, distribution->arrays)
            EACH (name, array->variable->uses)
                serve(&server, array, name);
        EACH (statement, server.statements)
            if (adds_lines)
                add_block(
                    arena, statement, statement, version,
                    arena_format(arena, "#pragma dvm%s",
                                 spell_clause(arena, "remote_access", *(Strings *)map_get(&server.copied, statement))));
    }
}

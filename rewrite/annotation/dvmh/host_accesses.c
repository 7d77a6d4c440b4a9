#include "rewrite/annotation/dvmh/host_accesses.h"

#include <string.h>

enum { DEEPEST_CALL = 4 };

/* The library's functions that touch only what their arguments point to, and those that also only read it. */
static const char writing_functions[] = " memcpy memmove memset fread sprintf snprintf scanf fscanf sscanf time "
                                        "gettimeofday clock_gettime fopen fclose ";
static const char reading_functions[] =
    " printf fprintf puts fputs putchar fputc fwrite fflush memcmp strcmp atoi atol atof "
    "clock omp_get_wtime rand srand drand48 abort __assert_fail ";

static bool is_aliased(const Memory *memory, const Entity *variable)
{
    bool is_exposed = is_pointer_variable(variable) || is_visible_elsewhere(memory->tree, variable);
    EACH (name, variable->uses)
        is_exposed = is_exposed || use_of(memory->arena, name).kind == USE_ESCAPE;
    return is_exposed;
}

bool may_be_among(const Memory *memory, const Entity *variable, const Entities *others)
{
    if (has_entity(others, variable) || !is_aliased(memory, variable))
        return has_entity(others, variable);
    EACH (other, *others)
        if (is_pointer_variable(other) || (is_pointer_variable(variable) && is_aliased(memory, other)))
            return true;
    return false;
}

static bool may_run_code_at_exit(const Tree *tree)
{
    EACH (entity, tree->entities)
        if (strcmp(entity->name, "atexit") == 0 || strcmp(entity->name, "on_exit") == 0)
            return true;
    return !tree->is_whole;
}

static bool is_followed(const Memory *memory, Node *node, const Node *except, int depth);

/* A function of the program passes if it names no memory of a device, apart from what its arguments point to. */
static bool is_plain_call(const Memory *memory, const Node *call, int depth)
{
    Arena *arena = memory->arena;
    const Entity *callee = call->entity;
    if (!callee || is_variable(callee))
        return false;
    Node *definition = definition_of(callee);
    if (!definition)
        return !callee->declarations.count &&
               (is_named_in(arena, writing_functions, callee) || is_named_in(arena, reading_functions, callee) ||
                is_pure_function(arena, callee) ||
                (strcmp(callee->name, "exit") == 0 && !may_run_code_at_exit(memory->tree)));
    if (depth == DEEPEST_CALL || type_of(call).kind == CXType_Pointer ||
        !is_followed(memory, definition, NULL, depth + 1))
        return false;
    Uses uses = outer_uses(arena, definition);
    EACH (use, uses)
        if (use.name->entity->declarations.count && may_be_among(memory, use.name->entity, &memory->on_devices.used))
            return false;
    return true;
}

/* Whether every pointer within the node comes from a variable, and every call is understood. */
static bool is_followed(const Memory *memory, Node *node, const Node *except, int depth)
{
    enum CXCursorKind kind = node->kind;
    bool selects = kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
                   unary_operator(node) == CXUnaryOperator_Deref;
    int64_t address;
    bool makes_pointer = kind == CXCursor_CStyleCastExpr && is_integer_type(type_of(LAST(node->children))) &&
                         !is_constant(LAST(node->children), &address);
    if (node == except || kind == CXCursor_UnaryExpr)
        return true;
    if (((selects || makes_pointer) && type_of(node).kind == CXType_Pointer) || kind == CXCursor_GCCAsmStmt ||
        (depth && (node->choice || is_under_directive(node))) ||
        (kind == CXCursor_CallExpr && !is_plain_call(memory, node, depth)))
        return false;
    EACH (child, node->children)
        if (!is_followed(memory, child, except, depth))
            return false;
    return true;
}

/* The library's own objects, such as streams, are on no device. */
static bool belongs_to_library(const Entity *variable)
{
    CXCursor pointee = clang_getTypeDeclaration(clang_getPointeeType(type_of_variable(variable)));
    return !variable->declarations.count || clang_Location_isInSystemHeader(clang_getCursorLocation(pointee));
}

static bool is_only_read(Arena *arena, Use use)
{
    const Node *user = use.whole->parent;
    bool is_argument = user->kind == CXCursor_CallExpr && user->entity && !user->entity->declarations.count;
    return !may_write(use) || (is_argument && is_named_in(arena, reading_functions, user->entity));
}

bool add_host_accesses(const Memory *memory, Node *node, const Node *except, Data *accesses)
{
    Arena *arena = memory->arena;
    Uses uses = outer_uses(arena, node);
    EACH (use, uses) {
        Entity *variable = use.name->entity;
        bool is_pointer_itself = use.whole == use.name && is_pointer_variable(variable) && use.kind != USE_ESCAPE;
        if (use.kind == USE_NONE || is_pointer_itself || is_inside(use.name, except) || belongs_to_library(variable))
            continue;
        bool is_fetched = may_be_among(memory, variable, &memory->on_devices.written);
        bool is_announced = !is_only_read(arena, use) && may_be_among(memory, variable, &memory->on_devices.used);
        if ((is_fetched || is_announced) && is_pointer_variable(variable) && may_change(arena, node, variable))
            return false;
        if (is_fetched)
            add_entity(arena, &accesses->used, variable);
        if (is_announced)
            add_entity(arena, &accesses->written, variable);
    }
    return is_followed(memory, node, except, 0);
}

Node *array_behind(Node *pointer)
{
    enum CXBinaryOperatorKind sign = binary_operator(pointer);
    bool is_row = pointer->kind == CXCursor_ArraySubscriptExpr && type_of(pointer).kind != CXType_Pointer;
    bool is_derived = sign == CXBinaryOperator_Add || sign == CXBinaryOperator_Sub || is_row ||
                      unary_operator(pointer) == CXUnaryOperator_Deref ||
                      (unary_operator(pointer) == CXUnaryOperator_AddrOf &&
                       pointer->children.items[0]->kind == CXCursor_ArraySubscriptExpr);
    if (is_derived && (unary_operator(pointer) != CXUnaryOperator_Deref || is_array_type(type_of(pointer))))
        return array_behind(pointer->children.items[0]);
    Entity *variable = pointer->kind == CXCursor_DeclRefExpr && is_variable(pointer->entity) ? pointer->entity : NULL;
    return variable && (is_array_variable(variable) || is_pointer_variable(variable)) ? pointer : NULL;
}

/* The pointer that `to = from;`, or a declaration of just `to` with that value, copies. */
static Entity *copied_pointer(const Node *statement, Entity **to)
{
    const Node *own = statement && statement->kind == CXCursor_DeclStmt && statement->children.count == 1
                          ? statement->children.items[0]
                          : statement;
    if (!own || !own->children.count ||
        (own->kind != CXCursor_VarDecl && binary_operator(own) != CXBinaryOperator_Assign))
        return NULL;
    const Node *target = own->kind == CXCursor_VarDecl ? own : own->children.items[0], *value = LAST(own->children);
    *to = target->entity;
    bool is_copy = is_variable(*to) && value->kind == CXCursor_DeclRefExpr && is_variable(value->entity) &&
                   is_pointer_variable(value->entity);
    return is_copy ? value->entity : NULL;
}

bool begins_swap(const Node *statement, Entity **swapped)
{
    Entity *from[3];
    for (int i = 0; i < COUNT(from); i++)
        if (!(from[i] = copied_pointer(neighbour(statement, i), &swapped[i])))
            return false;
    return from[0] == swapped[1] && from[1] == swapped[2] && from[2] == swapped[0];
}

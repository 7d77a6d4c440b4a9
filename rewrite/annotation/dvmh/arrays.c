/* Which variables C-DVMH can distribute, by their declarations and by the kinds of their uses. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INHERITANCE = 8 };

Array *distributed(const Distribution *distribution, const Entity *variable)
{
    Array *array = variable ? map_get(&distribution->array_of, variable) : NULL;
    return array && !array->reason ? array : NULL;
}

void replicate(Distribution *distribution, Array *array, const char *format, ...)
{
    if (array->reason)
        return;
    char *reason;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&reason, format, arguments) < 0)
        abort();
    va_end(arguments);
    arena_defer(distribution->arena, free, reason);
    array->reason = reason;
    distribution->has_changed = true;
}

bool is_inherited(const Array *array)
{
    return array->variable->cursor.kind == CXCursor_ParmDecl;
}

int line_number(Arena *arena, const Node *node)
{
    return presumed_place(arena, node->cursor).line;
}

Choice *choice_around(const Node *node)
{
    while (node && !node->choice)
        node = node->parent;
    return node ? node->choice : NULL;
}

Nodes declared_together(Arena *arena, Node *declaration)
{
    Nodes together = {0};
    EACH (other, declaration->parent->children)
        if (other->entity && (other->parent->kind == CXCursor_DeclStmt ||
                              (other->text == declaration->text && other->begin == declaration->begin)))
            PUSH(arena, together, other);
    return together;
}

static bool may_meet(const Array *first, const Array *second, int depth)
{
    if (first == second || depth == DEEPEST_INHERITANCE)
        return true;
    if (!is_inherited(first))
        return is_inherited(second) && may_meet(second, first, depth);
    bool go_in_pairs = is_inherited(second) && first->declaration->parent == second->declaration->parent &&
                       first->arguments.count == second->arguments.count;
    for (int i = 0; i < first->arguments.count; i++)
        if (may_meet(first->arguments.items[i], go_in_pairs ? second->arguments.items[i] : second, depth + 1))
            return true;
    return false;
}

bool may_be_same(const Array *first, const Array *second)
{
    return may_meet(first, second, 0);
}

static Array *array_for(Distribution *distribution, Entity *variable)
{
    Array *array = map_get(&distribution->array_of, variable);
    if (array)
        return array;
    array = NEW(distribution->arena, Array);
    *array = (Array){variable};
    EACH (declaration, variable->declarations)
        if (!array->declaration || clang_Cursor_getStorageClass(array->declaration->cursor) == CX_SC_Extern)
            array->declaration = declaration;
    map_put(distribution->arena, &distribution->array_of, variable, array);
    PUSH(distribution->arena, distribution->arrays, array);
    return array;
}

static bool is_array_name(const Node *node)
{
    return node && node->kind == CXCursor_DeclRefExpr && is_variable(node->entity) &&
           node->entity->declarations.count && (is_array_variable(node->entity) || is_pointer_variable(node->entity));
}

static void read_rank(Distribution *distribution, Array *array)
{
    CXType type = type_of_variable(array->variable);
    do {
        type = clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                                  : clang_getArrayElementType(type));
        array->rank++;
    } while (is_array_type(type));
    if (type.kind == CXType_Pointer || type.kind == CXType_Void || array->rank > MOST_DIMENSIONS)
        replicate(distribution, array, "C-DVMH distributes only arrays of numbers or structs, in up to %d dimensions",
                  MOST_DIMENSIONS);
}

static void read_arguments(Distribution *distribution, Array *array)
{
    Arena *arena = distribution->arena;
    const Entity *function = array->declaration->parent->entity;
    int index = index_of_parameter(array->declaration);
    if (!function || !function->uses.count || has_unknown_callers(distribution->annotator->tree, function)) {
        replicate(distribution, array, "not all callers of its function are known");
        return;
    }
    EACH (declaration, function->declarations)
        if (obstacle_before(declaration) || declared_together(arena, declaration).count > 1 ||
            !parameter_at(declaration, index) || !*parameter_at(declaration, index)->entity->name)
            replicate(distribution, array, "`inherit` needs the parameter's name and a line of its own at line %d",
                      line_number(arena, declaration));
    EACH (name, function->uses) {
        Node *argument = argument_at(name->parent, index);
        if (is_array_name(argument))
            PUSH(arena, array->arguments, array_for(distribution, argument->entity));
        else
            replicate(distribution, array, "the call at line %d passes no whole array for it",
                      line_number(arena, name));
    }
}

static void check_declarations(Distribution *distribution, Array *array)
{
    Arena *arena = distribution->arena;
    int definitions = 0;
    EACH (declaration, array->variable->declarations) {
        Node *statement = declaring_statement(declaration);
        definitions += clang_Cursor_getStorageClass(declaration->cursor) != CX_SC_Extern;
        if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor)))
            replicate(distribution, array, "C-DVMH allows it no initializer%s",
                      is_pointer_variable(array->variable) ? "; assign it from `malloc` in a statement of its own"
                                                           : "");
        if (obstacle_before(statement) || (statement != declaration && !is_statement(statement)))
            replicate(distribution, array, "its declaration at line %d needs a line of its own",
                      line_number(arena, declaration));
    }
    if (definitions != 1 || is_visible_elsewhere(distribution->annotator->tree, array->variable))
        replicate(distribution, array, "other files may use it; annotate the whole program");
}

static bool calls_function(Arena *arena, const Node *node, const char *names)
{
    return node->kind == CXCursor_CallExpr && node->entity && !definition_of(node->entity) &&
           is_named_in(arena, names, node->entity);
}

static bool is_allocation(Arena *arena, const Node *assignment)
{
    const Node *value = LAST(assignment->children);
    value = value->kind == CXCursor_CStyleCastExpr ? LAST(value->children) : value;
    return calls_function(arena, value, " malloc ") && assignment->parent->kind == CXCursor_CompoundStmt &&
           !obstacle_around(assignment);
}

/* Returns whether the use of the whole array is one that C-DVMH knows. */
static bool read_whole_use(Distribution *distribution, Array *array, Use use)
{
    Arena *arena = distribution->arena;
    Node *user = use.name->parent;
    if (use.kind == USE_WRITE && !is_inherited(array) && !array->allocation && is_allocation(arena, user))
        return (array->allocation = user);
    if (use.kind != USE_ESCAPE || user->kind != CXCursor_CallExpr || choice_around(user))
        return use.kind == USE_READ;
    Node *callee = user->entity && !is_variable(user->entity) ? definition_of(user->entity) : NULL;
    for (int i = 0; callee && parameter_at(callee, i); i++)
        if (argument_at(user, i) == use.name && is_pointer_variable(parameter_at(callee, i)->entity))
            return array_for(distribution, parameter_at(callee, i)->entity);
    return calls_function(arena, user, is_inherited(array) ? " fread fwrite " : " fread fwrite free ");
}

static bool is_under_any_directive(const Node *node)
{
    while (node->text && !is_under_directive(node) && !(is_loop(node) && is_in_fallback(node)))
        node = node->parent;
    return node->text;
}

static void check_uses(Distribution *distribution, Array *array)
{
    Arena *arena = distribution->arena;
    EACH (name, array->variable->uses) {
        Use use = use_of(arena, name);
        const Node *function = function_around(name);
        const Choice *choice = choice_around(name);
        int line = line_number(arena, name);
        if (use.kind == USE_NONE)
            continue;
        if (!function || is_under_any_directive(name) ||
            map_get(&distribution->annotator->in_parallel, function->entity))
            replicate(distribution, array,
                      "line %d uses it in a function that a parallel loop calls, or under an earlier directive", line);
        else if (choice && copy_of(choice, array->variable))
            replicate(distribution, array, "it is private or reduced in the loop at line %d",
                      line_number(arena, choice->loop));
        else if (use.whole == name ? !read_whole_use(distribution, array, use)
                                   : use.subscripts.count != array->rank || use.kind == USE_ESCAPE)
            replicate(distribution, array, "line %d uses its address or that of a part, which no single process has",
                      line);
    }
    if (is_pointer_variable(array->variable) && !is_inherited(array) && !array->allocation)
        replicate(distribution, array, "it is not assigned straight from `malloc`");
}

void find_arrays(Distribution *distribution)
{
    Arena *arena = distribution->arena;
    EACH (choice, distribution->annotator->choices) {
        Uses uses = outer_uses(arena, choice->loop);
        EACH (use, uses)
            if (use.kind != USE_NONE && is_array_name(use.name) && !copy_of(choice, use.name->entity))
                array_for(distribution, use.name->entity);
    }
    for (int i = 0; i < distribution->arrays.count; i++) {
        Array *array = distribution->arrays.items[i];
        read_rank(distribution, array);
        if (is_cpp(array->declaration))
            replicate(distribution, array, "only the arrays of C sources are distributed");
        else if (is_inherited(array))
            read_arguments(distribution, array);
        else
            check_declarations(distribution, array);
        if (!array->reason)
            check_uses(distribution, array);
    }
}

static void spread_to_neighbours(Distribution *distribution, Array *array)
{
    EACH (declaration, array->variable->declarations) {
        Nodes together = declared_together(distribution->arena, declaration);
        EACH (other, together)
            if (!distributed(distribution, other->entity))
                replicate(distribution, array, "its declaration is also that of `%s`, which is not distributed",
                          other->entity->name);
    }
}

void spread_replication(Distribution *distribution)
{
    EACH (array, distribution->arrays) {
        if (!is_inherited(array))
            spread_to_neighbours(distribution, array);
        EACH (argument, array->arguments) {
            if (argument->reason || argument->rank != array->rank)
                replicate(distribution, array, "it stands for `%s` of line %d, which is not distributed alike",
                          argument->variable->name, line_number(distribution->arena, argument->declaration));
            if (array->reason)
                replicate(distribution, argument, "it is passed for `%s` of `%s`, which is not distributed",
                          array->variable->name, array->declaration->parent->entity->name);
        }
    }
}

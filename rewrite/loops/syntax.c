/* The shape of statements and declarations. That of expressions is in expressions.c. */
#include "rewrite/loops/syntax.h"

#include "toolchain/system/arguments.h"

#include <string.h>

Syntax *child_of(const Syntax *node, int index)
{
    if (!node)
        return NULL;
    index += index < 0 ? node->children.count : 0;
    return index >= 0 && index < node->children.count ? node->children.items[index] : NULL;
}

Syntax *sibling_of(const Syntax *statement, int distance)
{
    bool has_siblings = statement->parent->kind == CXCursor_CompoundStmt && statement->place + distance >= 0;
    return has_siblings ? child_of(statement->parent, statement->place + distance) : NULL;
}

bool is_within(const Syntax *node, const Syntax *ancestor)
{
    return node && ancestor && ancestor->order <= node->order && node->order <= ancestor->last;
}

Syntax *enclosing_function(const Syntax *node)
{
    while (node && !is_function_kind(node->kind) && node->kind != CXCursor_LambdaExpr &&
           node->kind != CXCursor_BlockExpr)
        node = node->parent;
    return (Syntax *)node;
}

static bool is_statement(const Syntax *node)
{
    const Syntax *parent = node->parent;
    switch (parent->kind) {
    case CXCursor_CompoundStmt:
        return true;
    case CXCursor_IfStmt:
        return node->place > 0;
    case CXCursor_DoStmt:
        return node->place == 0;
    default:
        return clang_isStatement(parent->kind) && parent->kind != CXCursor_ReturnStmt &&
               parent->kind != CXCursor_DeclStmt && parent->kind != CXCursor_GCCAsmStmt && node == child_of(parent, -1);
    }
}

Syntax *enclosing_statement(const Syntax *node)
{
    while (node->parent && !is_statement(node))
        node = node->parent;
    return node->parent ? (Syntax *)node : NULL;
}

Nodes statements_of(Arena *arena, Syntax *body)
{
    Nodes one = {0};
    if (body->kind == CXCursor_CompoundStmt)
        return body->children;
    PUSH(arena, one, body);
    return one;
}

Syntax *initializer_of(const Syntax *declaration)
{
    bool has_one = declaration && declaration->kind == CXCursor_VarDecl &&
                   !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor));
    return has_one ? child_of(declaration, -1) : NULL;
}

Entity *variable_set_by(const Syntax *statement, Syntax **value)
{
    if (!statement)
        return NULL;
    if (statement->kind == CXCursor_DeclStmt && statement->children.count == 1) {
        *value = initializer_of(child_of(statement, 0));
        return *value && child_of(statement, 0)->entity->is_automatic ? child_of(statement, 0)->entity : NULL;
    }
    *value = child_of(statement, 1);
    return binary_kind(statement) == CXBinaryOperator_Assign ? variable_named_by(child_of(statement, 0)) : NULL;
}

bool is_variable_entity(const Entity *entity)
{
    return entity && (clang_getCursorKind(entity->cursor) == CXCursor_VarDecl || is_parameter(entity));
}

bool is_parameter(const Entity *entity)
{
    return entity && clang_getCursorKind(entity->cursor) == CXCursor_ParmDecl;
}

CXType declared_type(const Entity *entity)
{
    return entity->declaration ? entity->declaration->type
                               : clang_getCanonicalType(clang_getCursorType(entity->cursor));
}

bool is_selected_member(const Syntax *node)
{
    return node->kind == CXCursor_MemberRef || (node->kind == CXCursor_MemberRefExpr && node->children.count);
}

bool mentions(const Syntax *node, const Entity *entity)
{
    EACH (use, entity->uses)
        if (is_within(use, node))
            return true;
    return false;
}

Entity *callee_of(const Syntax *call)
{
    const Syntax *name = call->kind == CXCursor_CallExpr ? bare(child_of(call, 0)) : NULL;
    bool is_direct = name && name->entity && clang_getCursorKind(name->entity->cursor) == CXCursor_FunctionDecl &&
                     call->children.count == clang_Cursor_getNumArguments(call->cursor) + 1;
    return is_direct ? name->entity : NULL;
}

Entities overloads_of(const Tree *tree, CXCursor function)
{
    const char *name = text_from_clang(tree->arena, clang_getCursorSpelling(function));
    Entities others = {0};
    EACH_NODE (node, tree->root)
        if (node->entity && is_function_kind(clang_getCursorKind(node->entity->cursor)) &&
            strcmp(node->entity->name, name) == 0 &&
            !clang_equalCursors(clang_getCanonicalCursor(node->entity->cursor), clang_getCanonicalCursor(function)))
            PUSH(tree->arena, others, node->entity);
    return others;
}

Nodes arguments_of(Arena *arena, const Syntax *call)
{
    Nodes arguments = {0};
    EACH (part, call->children)
        if (part->place)
            PUSH(arena, arguments, part);
    return arguments;
}

Syntax *body_of_function(const Entity *function)
{
    Syntax *last = function ? child_of(function->declaration, -1) : NULL;
    return last && last->kind == CXCursor_CompoundStmt && !function->declaration->is_too_deep ? last : NULL;
}

Nodes parameters_of(Arena *arena, const Syntax *function)
{
    Nodes parameters = {0};
    EACH (part, function->children)
        if (part->kind == CXCursor_ParmDecl)
            PUSH(arena, parameters, part);
    return parameters;
}

bool is_loop_statement(const Syntax *node)
{
    return node && is_loop_kind(node->kind);
}

/* libclang leaves out the missing parts of a `for`, so the semicolons must tell which the others are. */
static bool assign_parts(const Tree *tree, const Syntax *loop, LoopParts *parts)
{
    Syntax **slots[] = {&parts->start, &parts->condition, &parts->step};
    EACH (part, loop->children) {
        if (part == parts->body)
            break;
        int semicolons = 0;
        for (Token token = token_after(tree->text, parts->head.begin); token.begin < part->begin;
             token = token_after(tree->text, token.end))
            semicolons += token_is(tree->text, token, ";");
        if (semicolons >= COUNT(slots) || *slots[semicolons])
            return false;
        *slots[semicolons] = part;
    }
    return true;
}

LoopParts parts_of_loop(const Tree *tree, const Syntax *loop)
{
    if (loop->kind == CXCursor_DoStmt)
        return (LoopParts){.body = child_of(loop, 0), .condition = child_of(loop, 1), .is_known = true};
    LoopParts parts = {.body = child_of(loop, -1)};
    Token opening = token_after(tree->text, loop->begin + 1);
    if (loop->begin < 0 || macro_call_at(tree, loop->begin) || !token_is(tree->text, opening, "("))
        return parts;
    parts.head = (Span){opening.end, closing_bracket(tree->text, opening).begin};
    if (loop->kind == CXCursor_WhileStmt && loop->children.count == 2) {
        parts.condition = child_of(loop, 0);
        parts.is_known = true;
    }
    parts.is_known |= loop->kind == CXCursor_ForStmt && assign_parts(tree, loop, &parts);
    return parts;
}

Syntax *target_of_jump(const Syntax *jump)
{
    bool is_case = jump->kind == CXCursor_CaseStmt || jump->kind == CXCursor_DefaultStmt;
    Syntax *target = jump->parent;
    while (target && !(target->kind == CXCursor_SwitchStmt ? jump->kind != CXCursor_ContinueStmt
                                                           : !is_case && is_loop_statement(target)))
        target = target->parent;
    return target;
}

static bool is_entrance(const Syntax *node, const Syntax *statement)
{
    return node->kind == CXCursor_LabelStmt ||
           ((node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt) &&
            !is_within(target_of_jump(node), statement));
}

Syntax *first_entrance(const Syntax *statement)
{
    EACH_NODE (node, statement)
        if (is_entrance(node, statement))
            return node;
    return NULL;
}

Syntax *first_jump(const Syntax *statement)
{
    EACH_NODE (node, statement) {
        bool leaves = node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_GotoStmt ||
                      node->kind == CXCursor_IndirectGotoStmt || node->kind == CXCursor_CXXThrowExpr ||
                      ((node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt) &&
                       !is_within(target_of_jump(node), statement));
        if (leaves || is_entrance(node, statement))
            return node;
    }
    return NULL;
}

bool is_rewrite_mark(const Text *text, int offset)
{
    const Token *token = &text->tokens.items[token_from(text, offset)];
    return token->directive && !token->is_skipped &&
           (starts_with(token->directive, "pragma heddle rewrite ") ||
            starts_with(token->directive, "pragma spf transform "));
}

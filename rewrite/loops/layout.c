#include "rewrite/loops/layout.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_QUOTATION = 60 };

static bool is_written_between(const Tree *tree, const Syntax *left, const Syntax *right)
{
    bool needs_token = clang_isExpression(left->parent->kind) || left->parent->kind == CXCursor_DeclStmt;
    return needs_token ? token_after(tree->text, left->end).begin < right->begin : left->end <= right->begin;
}

static bool starts_cleanly(const Tree *tree, const Syntax *node)
{
    const Syntax *parent = node->parent;
    if (!macro_call_at(tree, node->begin) || !parent->parent)
        return true;
    if (node->place)
        return is_written_between(tree, child_of(parent, node->place - 1), node);
    return parent->begin < node->begin ||
           (clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(parent->cursor)),
                                 clang_getRangeStart(clang_getCursorExtent(node->cursor))) &&
            starts_cleanly(tree, parent));
}

static bool ends_with_last_child(const Syntax *node)
{
    enum CXUnaryOperatorKind kind = unary_kind(node);
    return binary_kind(node) || is_implicit_cast(node) || node->kind == CXCursor_ConditionalOperator ||
           node->kind == CXCursor_CStyleCastExpr || initializer_of(node) ||
           (kind && kind != CXUnaryOperator_PostInc && kind != CXUnaryOperator_PostDec) ||
           (clang_isStatement(node->kind) && node->kind != CXCursor_CompoundStmt && node->kind != CXCursor_DoStmt &&
            node->kind != CXCursor_DeclStmt);
}

static bool ends_cleanly(const Tree *tree, const Syntax *node)
{
    const Syntax *parent = node->parent, *next = child_of(parent, node->place + 1);
    if (!macro_call_at(tree, node->end - 1) || !parent->parent)
        return true;
    if (next)
        return is_written_between(tree, node, next);
    return parent->end > node->end || (ends_with_last_child(parent) && ends_cleanly(tree, parent));
}

bool stands_alone(const Tree *tree, const Syntax *node)
{
    return node->begin >= 0 && node->end > node->begin && starts_cleanly(tree, node) && ends_cleanly(tree, node);
}

const char *source_of(RewriteJob *job, const Syntax *node)
{
    if (!stands_alone(job->tree, node))
        refuse_at(job, node, "a part of the macro in `%s` would have to change", quoted(job, node));
    return text_between(job->tree->text, node->begin, node->end);
}

Span statement_span(RewriteJob *job, const Syntax *statement)
{
    source_of(job, statement);
    const Syntax *last = statement;
    while (clang_isStatement(last->kind) && last->kind != CXCursor_ReturnStmt && last->kind != CXCursor_GotoStmt &&
           last->kind != CXCursor_GCCAsmStmt && ends_with_last_child(last) && last->children.count)
        last = child_of(last, -1);
    if (last->kind == CXCursor_CompoundStmt || last->kind == CXCursor_DeclStmt || last->kind == CXCursor_NullStmt)
        return (Span){statement->begin, statement->end};
    Token semicolon = token_after(job->tree->text, statement->end);
    if (!token_is(job->tree->text, semicolon, ";"))
        refuse_at(job, last, "the end of this statement lies within a macro");
    return (Span){statement->begin, semicolon.end};
}

const char *quoted(const RewriteJob *job, const Syntax *node)
{
    if (node->begin < 0)
        return node->entity ? node->entity->name : "...";
    if (node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_VarDecl)
        return node->entity->name;
    int length = (int)strcspn(job->tree->text->bytes + node->begin, "\r\n");
    length = length < LONGEST_QUOTATION ? length : LONGEST_QUOTATION;
    while ((job->tree->text->bytes[node->begin + length] & 0xc0) == 0x80)
        length--;
    if (node->begin + length >= node->end)
        return text_between(job->tree->text, node->begin, node->end);
    return arena_format(job->arena, "%.*s...", length, job->tree->text->bytes + node->begin);
}

const char *indentation_of(const RewriteJob *job, int offset)
{
    return indentation_at(job->arena, &job->file, (size_t)offset);
}

const char *deeper(const RewriteJob *job, const char *indentation)
{
    return arena_format(job->arena, "%s%s", indentation, indentation_step(job->arena, &job->file));
}

const char *reindented(const RewriteJob *job, const char *text, const char *from, const char *to)
{
    /* White space counts within a raw string, and after a backslash. */
    if (strstr(text, "R\""))
        return text;
    char *moved = arena_allocate(job->arena, (strlen(text) + 1) * (strlen(to) + 1)), *next = moved;
    for (bool is_continued = false; *text;) {
        char byte = *next++ = *text++;
        bool ends_line = byte == '\n' || (byte == '\r' && *text != '\n');
        if (ends_line && !is_continued && *text != '\n' && *text != '\r' && strncmp(text, from, strlen(from)) == 0) {
            next = stpcpy(next, to);
            text += strlen(from);
        }
        is_continued = byte == '\\' || (is_continued && byte == '\r');
    }
    return moved;
}

bool begins_line(const Tree *tree, int offset)
{
    int start = (int)line_start(&tree->file, (size_t)offset);
    return start + (int)strspn(tree->text->bytes + start, " \t") >= offset;
}

static bool ends_line_at(const Tree *tree, int offset)
{
    return strchr("\r\n", tree->text->bytes[offset + (int)strspn(tree->text->bytes + offset, " \t")]);
}

int after_trailing_comments(const Tree *tree, int offset)
{
    int end = offset;
    for (int i = token_from(tree->text, offset); !ends_line_at(tree, end); i++) {
        if (i == tree->text->tokens.count || !tree->text->tokens.items[i].is_comment)
            return offset;
        end = tree->text->tokens.items[i].end;
    }
    return end;
}

int before_leading_comments(const Tree *tree, int offset)
{
    for (int i = token_from(tree->text, offset) - 1; i >= 0; i--) {
        Token token = tree->text->tokens.items[i];
        if (!token.is_comment || !begins_line(tree, token.begin) ||
            line_of(tree, token.end) + 1 < line_of(tree, offset))
            break;
        offset = token.begin;
    }
    return offset;
}

const char *comments_in(const RewriteJob *job, Span span)
{
    const char *comments = "";
    for (int i = token_from(job->tree->text, span.begin); i < token_from(job->tree->text, span.end); i++) {
        Token token = job->tree->text->tokens.items[i];
        const char *text = text_between(job->tree->text, token.begin, token.end);
        if (token.is_comment)
            comments = arena_format(job->arena, "%s %s%s%s", comments, text, text[1] == '/' ? "\n" : "",
                                    text[1] == '/' ? indentation_of(job, span.begin) : "");
    }
    return comments;
}

const char *separator_at(const RewriteJob *job, const Syntax *statement)
{
    return begins_line(job->tree, statement->begin)
               ? arena_format(job->arena, "\n%s", indentation_of(job, statement->begin))
               : " ";
}

void surround_statement(RewriteJob *job, const Syntax *statement, const char *before, const char *after)
{
    const Tree *tree = job->tree;
    Arena *arena = job->arena;
    Span span = statement_span(job, statement);
    bool has_own_line = begins_line(tree, span.begin), needs_braces = statement->parent->kind != CXCursor_CompoundStmt;
    if (needs_braces && statement->kind == CXCursor_DeclStmt)
        refuse_at(job, statement, "braces would end the scope of this declaration");
    const char *outer = indentation_of(job, has_own_line ? statement->parent->begin : span.begin);
    const char *own = has_own_line ? indentation_of(job, span.begin) : deeper(job, outer);
    const char *new_line = arena_format(arena, "\n%s", own), *separator = has_own_line || needs_braces ? new_line : " ";
    int previous = token_before(tree->text, span.begin).end, begin = before_leading_comments(tree, span.begin);
    int end = after_trailing_comments(tree, span.end);
    if (needs_braces) {
        require_no_directives(job, statement, (Span){previous - 1, span.begin});
        replace_text(job, previous, previous, " {");
        if (!has_own_line)
            replace_text(job, span.begin - (tree->text->bytes[span.begin - 1] == ' '), span.begin, new_line);
    }
    if (before)
        replace_text(job, begin, begin, arena_format(arena, "%s%s", reindented(job, before, "", own), separator));
    if (after) {
        bool would_hide_code = !needs_braces && strstr(after, "//") && !ends_line_at(tree, end);
        replace_text(job, end, end,
                     arena_format(arena, "%s%s%s", end > span.end ? new_line : separator,
                                  reindented(job, after, "", own), would_hide_code ? new_line : ""));
    }
    if (needs_braces)
        replace_text(job, end, end, arena_format(arena, "\n%s}", outer));
}

void begin_body_with(RewriteJob *job, const Syntax *body, const char *text)
{
    surround_statement(job, body->kind == CXCursor_CompoundStmt && body->children.count ? child_of(body, 0) : body,
                       text, NULL);
}

void remove_span(RewriteJob *job, Span span)
{
    const Tree *tree = job->tree;
    if (!ends_line_at(tree, span.end))
        replace_text(job, span.begin, span.end + (int)strspn(tree->text->bytes + span.end, " \t"), "");
    else if (begins_line(tree, span.begin))
        replace_text(job, (int)line_start(&tree->file, (size_t)span.begin),
                     (int)next_line_start(&tree->file, (size_t)span.end), "");
    else
        replace_text(job, span.begin - (isblank((unsigned char)tree->text->bytes[span.begin - 1]) != 0), span.end, "");
}

void remove_statement(RewriteJob *job, const Syntax *statement)
{
    Span span = statement_span(job, statement);
    require_no_directives(job, statement, span);
    if (statement->parent->parent->kind == CXCursor_StmtExpr)
        refuse_at(job, statement, "the statement is part of an expression");
    if (statement->parent->kind == CXCursor_CompoundStmt)
        remove_span(job, span);
    else
        replace_text(job, span.begin, span.end, "{}");
}

void remove_declaration(RewriteJob *job, const Syntax *declaration)
{
    const Tree *tree = job->tree;
    const Syntax *group = declaration->parent;
    Token after = token_after(tree->text, declaration->end);
    const Syntax *previous = declaration->place ? child_of(group, declaration->place - 1) : NULL;
    if (!group->parent && declaration->name_at >= 0 && token_is(tree->text, after, ";") &&
        clang_getCursorLinkage(declaration->cursor) == CXLinkage_Internal &&
        (!previous || previous->end <= declaration->begin)) {
        remove_span(job, (Span){declaration->begin, after.end});
        return;
    }
    if (!group->parent || group->kind != CXCursor_DeclStmt || enclosing_statement(group) != group)
        refuse_at(job, declaration, "`%s` is not declared by a statement of its own", declaration->entity->name);
    if (group->children.count == 1) {
        remove_statement(job, group);
        return;
    }
    if (previous && previous->kind == CXCursor_VarDecl &&
        token_is(tree->text, token_after(tree->text, previous->end), ",") && previous->end < declaration->end &&
        !*comments_in(job, (Span){previous->end, declaration->end})) {
        replace_text(job, previous->end, declaration->end, "");
        return;
    }
    CXType type = clang_getCursorType(declaration->cursor);
    while (is_array_type(type))
        type = clang_getArrayElementType(type);
    bool has_plain_name =
        token_before(tree->text, declaration->name_at).is_word && type.kind != CXType_Pointer && !is_reference(type);
    if (previous || declaration->name_at < 0 || !has_plain_name || !token_is(tree->text, after, ","))
        refuse_at(job, declaration, "`%s` shares its declaration with others", declaration->entity->name);
    replace_text(job, declaration->name_at, after.end + (int)strspn(tree->text->bytes + after.end, " \t"), "");
}

static void remove_for_attempt(RewriteJob *job, void *declaration)
{
    remove_declaration(job, declaration);
}

void remove_declaration_if_possible(RewriteJob *job, const Entity *variable)
{
    attempt(job, remove_for_attempt, variable->declaration);
}

const char *take_contents(RewriteJob *job, const Syntax *body)
{
    const Tree *tree = job->tree;
    Span span = statement_span(job, body);
    bool is_block =
        body->kind == CXCursor_CompoundStmt && !macro_call_at(tree, span.begin) && !macro_call_at(tree, span.end - 1);
    span =
        is_block ? (Span){span.begin + 1, span.end - 1} : (Span){before_leading_comments(tree, span.begin), span.end};
    const Syntax *first = is_block && body->children.count ? child_of(body, 0) : body;
    const char *text = take_edited_text(job, span);
    text += strspn(text, " \t\r\n");
    int length = (int)strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return reindented(job, arena_format(job->arena, "%.*s", length, text), indentation_of(job, first->begin), "");
}

bool has_declarations(const Syntax *block)
{
    EACH (statement, block->children)
        if (statement->kind == CXCursor_DeclStmt)
            return true;
    return false;
}

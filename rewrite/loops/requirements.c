/* What must hold of code before any rewrite may move it. */
#include "rewrite/loops/layout.h"

#include <string.h>

void require_no_directives(RewriteJob *job, const Syntax *node, Span span)
{
    const Tree *tree = job->tree;
    Token previous = token_before(tree->text, span.begin);
    EACH (directive, tree->text->directives)
        if (directive.begin >= previous.end && directive.begin < span.end &&
            !is_rewrite_mark(tree->text, directive.begin) &&
            (directive.begin >= span.begin || find_token(tree->text, directive, "pragma")))
            refuse_at(job, node, "the directive at line %d might not hold afterwards", line_of(tree, directive.begin));
    const Span *call = macro_call_at(tree, previous.begin);
    Strings words = expanded_words(tree, (Span){call ? call->begin : span.begin, span.end});
    if (strings_contain(&words, "_Pragma"))
        refuse_at(job, node, "a `_Pragma` here might not hold afterwards");
    if (strings_contain(&words, "__LINE__") && !strings_contain(&words, "assert"))
        refuse_at(job, node, "the code here uses its own line number");
    if (strings_contain(&words, "__COUNTER__"))
        refuse_at(job, node, "the code here uses `__COUNTER__`");
}

static bool leads_to(Arena *arena, const Syntax *body, const Entity *function, Map *seen)
{
    EACH_NODE (node, body) {
        const Entity *callee = callee_of(node);
        if (callee == function || (body_of_function(callee) && map_mark(arena, seen, callee) &&
                                   leads_to(arena, body_of_function(callee), function, seen)))
            return true;
    }
    return false;
}

void require_movable_body(RewriteJob *job, const Syntax *function)
{
    static const char *const ties[] = {
        "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__",      "__builtin_alloca",       "_setjmp", "weak",
        "target",   "optimize",     "__builtin_return_address", "__builtin_frame_address"};
    const char *name = function->entity->name;
    Strings words = expanded_words(job->tree, (Span){function->begin, function->end});
    for (int i = 0; i < COUNT(ties); i++)
        if (strings_contain(&words, ties[i]) && (ties[i][0] == '_' || clang_Cursor_hasAttrs(function->cursor)))
            refuse_at(job, function, "`%s` uses `%s`, which would mean something else", name, ties[i]);
    if (clang_Cursor_isVariadic(function->cursor))
        refuse_at(job, function, "`%s` takes any number of arguments", name);
    if (leads_to(job->arena, function, function->entity, &(Map){0}))
        refuse_at(job, function, "`%s` is recursive", name);
}

void require_plain_loop(RewriteJob *job, const Syntax *loop)
{
    if (loop->kind == CXCursor_DoStmt || loop->kind == CXCursor_CXXForRangeStmt)
        refuse_at(job, loop, "only `for (;;)` and `while` loops are rewritten");
    LoopParts parts = parts_of_loop(job->tree, loop);
    if (!parts.is_known)
        refuse_at(job, loop, "the head of the loop comes from a macro, or declares a variable in its condition");
    require_no_directives(job, loop, statement_span(job, loop));
    if (parts.body->kind == CXCursor_CompoundStmt &&
        !token_is(job->tree->text, token_after(job->tree->text, parts.body->begin), "{"))
        refuse_at(job, parts.body, "the body of the loop comes from a macro");
}

void require_no_jumps(RewriteJob *job, const Syntax *loop, bool allows_continue)
{
    const Syntax *jump = first_jump(allows_continue ? loop : child_of(loop, -1));
    EACH_NODE (node, loop)
        if (!jump && node->kind == CXCursor_BreakStmt && target_of_jump(node) == loop)
            jump = node;
    if (jump)
        refuse_at(job, jump, "control can leave or enter the body of the loop here");
}

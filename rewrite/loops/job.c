#include "rewrite/loops/job.h"

#include "rewrite/loops/layout.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void refuse_at(RewriteJob *job, const Syntax *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason;
    if (vasprintf(&reason, format, arguments) < 0)
        abort();
    va_end(arguments);
    arena_defer(job->arena, free, reason);
    job->reason = reason;
    job->culprit = culprit && culprit->begin >= 0 ? culprit : job->at;
    longjmp(*job->escape, 1);
}

static bool finishes(RewriteJob *job, void (*work)(RewriteJob *, void *), void *subject)
{
    if (setjmp(*job->escape))
        return false;
    work(job, subject);
    return true;
}

bool attempt(RewriteJob *job, void (*work)(RewriteJob *job, void *subject), void *subject)
{
    EditedFile before = job->file;
    int name_count = job->new_names.count;
    job->file.edits.items = NULL;
    job->file.edits.count = job->file.edits.capacity = 0;
    EACH (edit, before.edits)
        PUSH(job->arena, job->file.edits, edit);
    jmp_buf *outer = job->escape;
    job->escape = NEW(job->arena, jmp_buf);
    bool is_done = finishes(job, work, subject);
    job->escape = outer;
    if (!is_done) {
        job->file = before;
        job->new_names.count = name_count;
    }
    return is_done;
}

void attempt_each(RewriteJob *job, void (*work)(RewriteJob *job, void *node), Nodes nodes, bool only_one,
                  const char *if_none)
{
    const Syntax *culprit = NULL;
    const char *reason = NULL;
    bool is_done = false;
    EACH (node, nodes) {
        if (is_done && only_one)
            break;
        if (attempt(job, work, node)) {
            is_done = true;
        } else if (!reason) {
            culprit = job->culprit;
            reason = job->reason;
        }
    }
    if (!is_done)
        refuse_at(job, culprit, "%s", reason ? reason : if_none);
}

void replace_text(RewriteJob *job, int begin, int end, const char *text)
{
    if (begin < 0 || end < begin || !add_edit(job->arena, &job->file, (size_t)begin, (size_t)end, text))
        refuse_at(job, NULL, "two of the changes would overlap");
}

const char *take_edited_text(RewriteJob *job, Span span)
{
    EditedFile part = {.original = {job->tree->text->bytes + span.begin, (size_t)(span.end - span.begin)}};
    int kept = 0;
    EACH (edit, job->file.edits) {
        if ((int)edit.begin >= span.begin && (int)edit.end <= span.end)
            PUSH(job->arena, part.edits,
                 (Edit){edit.begin - (size_t)span.begin, edit.end - (size_t)span.begin, edit.text});
        else
            job->file.edits.items[kept++] = edit;
    }
    job->file.edits.count = kept;
    return edited_contents(job->arena, &part).bytes;
}

Syntax *chosen_function(RewriteJob *job)
{
    Syntax *function = enclosing_function(job->at);
    if (!function || !child_of(function, -1) || child_of(function, -1)->kind != CXCursor_CompoundStmt)
        refuse_at(job, NULL, "this is not within a function");
    for (const Syntax *outer = function; outer; outer = outer->parent) {
        if (outer->is_too_deep)
            refuse_at(job, function, "the function is nested more than %d deep", DEEPEST_SYNTAX);
        if (outer->kind == CXCursor_FunctionTemplate || outer->kind == CXCursor_ClassTemplate ||
            outer->kind == CXCursor_ClassTemplatePartialSpecialization || outer->kind == CXCursor_LambdaExpr)
            refuse_at(job, outer, "templates and lambdas are not rewritten");
    }
    Span span = {function->begin, function->end};
    if (memchr(job->tree->text->bytes + span.begin, 0, (size_t)(span.end - span.begin)))
        refuse_at(job, function, "the function holds a zero byte");
    EACH_NODE (node, function)
        if (node->kind == CXCursor_CXXTryStmt || (callee_of(node) && strstr(callee_of(node)->name, "setjmp")))
            refuse_at(job, node, "control may come back here from any call");
    EACH (directive, job->tree->text->directives)
        if (directive.begin > span.begin && directive.end < span.end &&
            find_token(job->tree->text, directive, "pragma") &&
            (find_token(job->tree->text, directive, "omp") || find_token(job->tree->text, directive, "acc") ||
             find_token(job->tree->text, directive, "dvm")))
            refuse_at(job, NULL, "the function already has a parallel directive, at line %d",
                      line_of(job->tree, directive.begin));
    return function;
}

Syntax *chosen_statement(RewriteJob *job)
{
    Syntax *body = child_of(chosen_function(job), -1);
    return job->at != body && is_within(job->at, body) ? enclosing_statement(job->at) : body;
}

Syntax *chosen_loop(RewriteJob *job)
{
    chosen_function(job);
    Syntax *loop = job->at;
    EACH_NODE (node, job->at)
        if (!is_loop_statement(loop) && is_loop_statement(node) && node->begin >= 0 &&
            line_of(job->tree, node->begin) == line_of(job->tree, job->at->begin))
            loop = node;
    while (loop && !is_loop_statement(loop) && !job->is_marked)
        loop = loop->parent;
    if (!is_loop_statement(loop))
        refuse_at(job, NULL, "there is no loop here");
    require_plain_loop(job, loop);
    return loop;
}

bool may_choose(const RewriteJob *job, const Entity *variable)
{
    if (job->arguments.count)
        return strings_contain(&job->arguments, variable->name);
    return job->is_marked || !is_variable_entity(job->at->entity) || job->at->entity == variable;
}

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

void repeat_within(RewriteJob *job, const Syntax *scope)
{
    if (is_loop_statement(scope) || scope->kind == CXCursor_CompoundStmt)
        job->repeat_at = scope;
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

void add_to_title(RewriteJob *job, const char *verb, const char *name)
{
    if (!job->title)
        job->title = arena_format(job->arena, "%s `%s`", verb, name);
    else if (!strstr(job->title, arena_format(job->arena, "`%s`", name)))
        job->title = arena_format(job->arena, "%s, `%s`", job->title, name);
}

int line_of(const Tree *tree, int offset)
{
    unsigned line;
    clang_getFileLocation(clang_getLocationForOffset(tree->unit, tree->clang_file, (unsigned)offset), NULL, &line, NULL,
                          NULL);
    return (int)line;
}

int column_of(const Tree *tree, int offset)
{
    unsigned column;
    clang_getFileLocation(clang_getLocationForOffset(tree->unit, tree->clang_file, (unsigned)offset), NULL, NULL,
                          &column, NULL);
    return (int)column;
}

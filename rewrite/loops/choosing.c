/* What a position or a mark means. */
#include "rewrite/loops/job.h"

#include <string.h>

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
    EACH_NODE (node, job->tree->root)
        if (node != function && node->kind == function->kind && node->begin == span.begin && node->end == span.end)
            refuse_at(job, function, "this text is compiled as more than one function");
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

#include "rewrite/loops/job.h"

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
    EACH (directive, job->tree->text->directives)
        if (directive.begin < end && begin < directive.end && !is_rewrite_mark(job->tree->text, directive.begin))
            refuse_at(job, NULL, "the directive at line %d would be lost", line_of(job->tree, directive.begin));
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

void repeat_within(RewriteJob *job, const Syntax *scope)
{
    if (is_loop_statement(scope) || scope->kind == CXCursor_CompoundStmt)
        job->repeat_at = scope;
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

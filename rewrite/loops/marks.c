/* `#pragma heddle rewrite` and `#pragma spf transform`. */
#include "rewrite/loops/layout.h"
#include "rewrite/loops/revision.h"

enum { WORDS_BEFORE_REQUESTS = 4 };

/* What a mark asks for, without its comments and continued lines. */
static const char *requests_in(const Tree *tree, Span mark)
{
    const char *text = "";
    for (int i = token_from(tree->text, mark.begin) + WORDS_BEFORE_REQUESTS; i < token_from(tree->text, mark.end);
         i++) {
        const Token *token = &tree->text->tokens.items[i];
        if (!token->is_comment)
            text = arena_format(tree->arena, "%s%s%s", text,
                                token[-1].end < token->begin || token[-1].is_comment ? " " : "",
                                text_between(tree->text, token->begin, token->end));
    }
    return text;
}

/* Reads and removes the marks that stand before the same statement as `last`. */
static bool take_marks(Revision *revision, Span last, Requests *requests)
{
    const Tree *tree = revision->tree;
    RewriteJob remover = {tree->arena, tree, .file = tree->file};
    revision->anchor = token_after(tree->text, last.end).begin;
    EACH (mark, tree->text->directives) {
        if (!is_rewrite_mark(tree->text, mark.begin) || token_after(tree->text, mark.end).begin != revision->anchor)
            continue;
        revision->culprit = original_offset(&revision->changes, mark.begin);
        if ((revision->reason = read_requests(tree->arena, requests_in(tree, mark), requests)))
            return false;
        remove_span(&remover, mark);
    }
    return apply_to_revision(revision, &remover.file);
}

int follow_marks(Revision *revision)
{
    for (int count = 0;; count++) {
        Span last = {0};
        EACH (directive, revision->tree->text->directives)
            last = is_rewrite_mark(revision->tree->text, directive.begin) ? directive : last;
        Requests requests = {0};
        if (!last.end)
            return count;
        if (!take_marks(revision, last, &requests))
            return -1;
        EACH (request, requests)
            if (!revise(revision, request, AT_STATEMENT)) {
                revision->reason =
                    arena_format(revision->draft->arena, "'%s' is refused: %s", request.kind->name, revision->reason);
                return -1;
            }
    }
}

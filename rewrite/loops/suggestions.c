#include "rewrite/loops/suggestions.h"

#include "rewrite/loops/drafts.h"
#include "rewrite/loops/revision.h"
#include "toolchain/system/json_file.h"

#include <limits.h>
#include <string.h>

typedef struct {
    Draft *draft;
    int parses_left;
    Suggestions found;
} Search;

static bool has_verdict(json_object *entry, const char *verdict)
{
    return strcmp(text_at(entry, "verdict"), verdict) == 0;
}

/* Whether the loop, or one of those that it was split into, is parallel now. */
static bool has_become_parallel(const Revision *revision, const Syntax *loop, bool is_split)
{
    Span span = {edited_offset(&revision->changes, loop->begin), edited_offset(&revision->changes, loop->end)};
    const Syntax *successor = NULL;
    EACH_NODE (node, revision->tree->root) {
        if (!is_loop_statement(node) || node->begin < span.begin || node->begin >= span.end ||
            is_within(node, successor))
            continue;
        successor = node;
        bool is_parallel = has_verdict(entry_for_loop(revision->draft, revision->tree, node), "parallel");
        if (is_parallel || !is_split)
            return is_parallel;
    }
    return false;
}

static EditedFile copy_of_edits(Arena *arena, const EditedFile *file)
{
    EditedFile copy = {arena_format(arena, "%s", file->path)};
    EACH (edit, file->edits)
        PUSH(arena, copy.edits, (Edit){edit.begin, edit.end, arena_format(arena, "%s", edit.text)});
    return copy;
}

static void try_rewrite(Search *search, const Tree *tree, const Syntax *loop, const RewriteKind *kind)
{
    Arena *arena = search->draft->arena;
    json_object *entry = entry_for_loop(search->draft, tree, loop);
    /* A parsed draft is large. */
    SCOPED_ARENA *own = arena_new();
    Draft trial = *search->draft;
    trial.arena = own;
    Revision revision = begin_revision(&trial, tree);
    revision.anchor = loop->begin;
    if (!revise(&revision, (Request){kind}, AT_STATEMENT))
        return;
    search->parses_left--;
    if (has_become_parallel(&revision, loop, kind->run == distribute_loop))
        PUSH(arena, search->found,
             (Suggestion){entry, kind->name, arena_format(arena, "%s", revision.title),
                          copy_of_edits(arena, &revision.changes)});
}

static void search_within(Search *search, const Tree *tree, Span span)
{
    EACH_NODE (node, tree->root) {
        if (!is_loop_statement(node) || node->begin < 0 || node->begin >= span.end || node->end <= span.begin ||
            !has_verdict(entry_for_loop(search->draft, tree, node), "sequential"))
            continue;
        for (const RewriteKind *kind = rewrite_kinds; kind->may_unblock && search->parses_left > 0; kind++)
            try_rewrite(search, tree, node, kind);
    }
}

Suggestions suggest_within(Draft *draft, const Tree *tree, Span span)
{
    Search search = {draft, INT_MAX};
    search_within(&search, tree, span);
    return search.found;
}

static void search_file(Search *search, const char *file)
{
    SCOPED_ARENA *own = arena_new();
    Sources sources = search->draft->sources;
    /* Which source includes a header is found by parsing them in turn. */
    search->parses_left -= source_named(sources, file) ? 1 : sources.count;
    const Tree *tree = search->parses_left > 0 ? tree_for_file(own, sources, file) : NULL;
    if (tree && !tree->first_error)
        search_within(search, tree, (Span){0, (int)tree->file.original.size});
}

Suggestions suggest_everywhere(Draft *draft, int most_parses)
{
    Search search = {draft, most_parses};
    JsonList loops = list_at(draft->arena, findings_of_draft(draft), "loops");
    Strings files = {0}, headers = {0};
    EACH (loop, loops) {
        const char *file = text_at(loop, "file");
        if (has_verdict(loop, "sequential") && !strings_contain(&files, file))
            strings_add_once(draft->arena, source_named(draft->sources, file) ? &files : &headers, file);
    }
    EACH (file, files)
        search_file(&search, file);
    EACH (header, headers)
        search_file(&search, header);
    return search.found;
}

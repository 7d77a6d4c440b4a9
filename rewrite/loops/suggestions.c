#include "rewrite/loops/suggestions.h"

#include "driver/arguments.h"
#include "driver/json_file.h"
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/revision.h"

#include <string.h>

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
        bool is_parallel = has_verdict(entry_for_loop(revision->draft, node), "parallel");
        if (is_parallel || !is_split)
            return is_parallel;
    }
    return false;
}

static void add_suggestions(Draft *draft, const Tree *tree, const Syntax *loop, Suggestions *suggestions)
{
    json_object *entry = entry_for_loop(draft, loop);
    if (!has_verdict(entry, "sequential"))
        return;
    for (const RewriteKind *kind = rewrite_kinds; kind->may_unblock; kind++) {
        Revision revision = begin_revision(draft, tree);
        revision.anchor = loop->begin;
        if (revise(&revision, (Request){kind}, AT_STATEMENT) &&
            has_become_parallel(&revision, loop, kind->run == distribute_loop))
            PUSH(draft->arena, *suggestions, (Suggestion){entry, kind->name, revision.title, revision.changes});
    }
}

Suggestions suggest_within(Draft *draft, const Tree *tree, Span span)
{
    Suggestions suggestions = {0};
    EACH_NODE (node, tree->root)
        if (is_loop_statement(node) && node->begin >= 0 && node->begin < span.end && node->end > span.begin)
            add_suggestions(draft, tree, node, &suggestions);
    return suggestions;
}

Suggestions suggest_everywhere(Draft *draft)
{
    Suggestions all = {0};
    JsonList loops = list_at(draft->arena, findings_of_draft(draft), "loops");
    Strings files = {0};
    EACH (loop, loops)
        if (has_verdict(loop, "sequential"))
            strings_add_once(draft->arena, &files, text_at(loop, "file"));
    EACH (file, files) {
        const Tree *tree = tree_for_file(draft, file);
        if (!tree || tree->first_error)
            continue;
        Suggestions own = suggest_within(draft, tree, (Span){0, (int)tree->file.original.size});
        EACH (suggestion, own)
            PUSH(draft->arena, all, suggestion);
    }
    return all;
}

static const char *shell_word(Arena *arena, const char *text)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+-";
    if (!text[strspn(text, harmless)])
        return text;
    const char *word = "";
    for (; *text; text++)
        word = *text == '\'' ? arena_format(arena, "%s'\\''", word) : arena_format(arena, "%s%c", word, *text);
    return arena_format(arena, "'%s'", word);
}

const char *command_for(Arena *arena, const Suggestion *suggestion)
{
    json_object *loop = suggestion->loop;
    const char *place =
        arena_format(arena, "%s:%d:%d", text_at(loop, "file"), number_at(loop, "line"), number_at(loop, "column"));
    return arena_format(arena, "heddle rewrite --do %s --at %s", suggestion->rewrite, shell_word(arena, place));
}

void add_verified_rewrites(Arena *arena, json_object *findings, Sources sources, bool is_project)
{
    Draft draft = {arena, sources, is_project, findings};
    Suggestions suggestions = suggest_everywhere(&draft);
    EACH (suggestion, suggestions) {
        const char *command = command_for(arena, &suggestion);
        JsonList blockers = list_at(arena, suggestion.loop, "blockers");
        const char *advice =
            arena_format(arena, "%c%s: `%s`", suggestion.title[0] - 'A' + 'a', suggestion.title + 1, command);
        if (!json_object_object_get(suggestion.loop, "rewrites"))
            EACH (blocker, blockers)
                json_object_object_add(blocker, "advice", json_object_new_string(advice));
        json_object *entry = json_object_new_object();
        json_object_object_add(entry, "rewrite", json_object_new_string(suggestion.rewrite));
        json_object_object_add(entry, "title", json_object_new_string(suggestion.title));
        json_object_object_add(entry, "command", json_object_new_string(command));
        append_at(suggestion.loop, "rewrites", entry);
    }
}

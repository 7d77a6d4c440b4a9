/* Code actions: directives from `heddle annotate`, rewrites from `heddle rewrite`, and assertions. */
#include "advisor-server/features/places.h"
#include "advisor-server/worker/assertions.h"
#include "advisor-server/worker/overlay.h"
#include "advisor-server/worker/worker.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"
#include "toolchain/system/steps.h"

#include <stdlib.h>
#include <string.h>

/* A rewrite may move its loop by some lines, and the loops that it makes may reach further. */
enum { MOST_LOOPS = 4, LINES_BEFORE = 20, LINES_AFTER = 60 };

/* A CodeActionTriggerKind. */
enum { AUTOMATIC = 2 };

static const char fix[] = "quickfix", refactoring[] = "refactor.rewrite";

typedef struct {
    Arena *arena;
    Server *server;
    Document *document;
    json_object *context; /* the request's */
    Project project;
    Locator locator;
    json_object *actions;
} Offers;

/* The loops that begin in the lines. Failing those, the innermost around them, and others that they block. */
static JsonList chosen_loops(Arena *arena, const Document *document, Lines lines)
{
    JsonList loops = list_at(arena, document->findings, "loops"), begun = {0}, around = {0}, chosen = {0};
    EACH (loop, loops) {
        int line = number_at(loop, "line");
        /* Further entries at one place have a number after their `id`. */
        if (strchr(strrchr(text_at(loop, "id"), ':'), '#'))
            continue;
        if (lines.first <= line && line <= lines.last)
            PUSH(arena, begun, loop);
        else if (line < lines.first && lines.first <= number_at(loop, "end_line"))
            PUSH(arena, around, loop);
    }
    for (int i = around.count - 1; i >= 0; i--)
        if (i == around.count - 1 || is_blocked_at(arena, around.items[i], lines.first))
            PUSH(arena, chosen, around.items[i]);
    chosen = begun.count ? begun : chosen;
    chosen.count = chosen.count < MOST_LOOPS ? chosen.count : MOST_LOOPS;
    return chosen;
}

static bool is_asked_for(const Offers *offers, const char *kind)
{
    JsonList kinds = list_at(offers->arena, offers->context, "only");
    EACH (asked, kinds) {
        const char *prefix = asked ? json_object_get_string(asked) : "";
        if (!*prefix || (starts_with(kind, prefix) && strchr(".", kind[strlen(prefix)])))
            return true;
    }
    return !kinds.count;
}

/* A WorkspaceEdit from edits by byte offset. An editor that can is told the versions, and so refuses a stale one. */
static json_object *workspace_edit(Offers *offers, JsonList edits)
{
    json_object *changes = json_map(offers->arena), *versions = json_map(offers->arena);
    EACH (edit, edits) {
        const SeenFile *file = seen_file(&offers->locator, text_at(edit, "file"));
        json_object *range = range_of(&file->text, (size_t)number_at(edit, "begin"), (size_t)number_at(edit, "end"));
        append_at(changes, file->uri, object_of("range", range, "newText", TEXT(text_at(edit, "text")), NULL));
        json_object_object_add(versions, file->uri, file->document ? NUMBER(file->document->version) : NULL);
    }
    if (!truth_at(offers->server->capabilities, "workspace.workspaceEdit.documentChanges"))
        return object_of("changes", json_object_get(changes), NULL);
    json_object *result = json_object_new_object();
    struct json_object_iter file;
    json_object_object_foreachC(changes, file)
    {
        json_object *name = object_of("uri", TEXT(file.key), "version",
                                      json_object_get(json_object_object_get(versions, file.key)), NULL);
        append_at(result, "documentChanges", object_of("textDocument", name, "edits", json_object_get(file.val), NULL));
    }
    return result;
}

/* Offers the `edits` of `change`, if it has any. */
static void offer(Offers *offers, json_object *loop, const char *kind, const char *title, json_object *change)
{
    Arena *arena = offers->arena;
    JsonList edits = list_at(arena, change, "edits"), diagnostics = list_at(arena, offers->context, "diagnostics");
    if (!edits.count)
        return;
    json_object *action =
        object_of("title", TEXT(title), "kind", TEXT(kind), "edit", workspace_edit(offers, edits), NULL);
    json_object *head = held_by(arena, head_range(offers->document, loop));
    EACH (diagnostic, diagnostics)
        if (kind == fix && text_is(diagnostic, "source", "heddle") &&
            json_object_equal(member_at(diagnostic, "range"), head))
            append_at(action, "diagnostics", json_object_get(diagnostic));
    json_object_array_add(offers->actions, action);
}

typedef struct {
    const char *subcommand, *option;
    const char *directive; /* its name, or NULL for the suggestions */
} Tool;

static const Tool tools[] = {
    {"rewrite", "--suggest", NULL}, {"annotate", "--model=openmp", "OpenMP"}, {"annotate", "--model=dvmh", "DVMH"}};

static Step step_for(const Offers *offers, json_object *loop, const Tool *tool)
{
    Arena *arena = offers->arena;
    const Project *project = &offers->project;
    const char *file = offers->document->path;
    Step step = {file, {.output = scratch_path(arena, tool->option)}};
    add_words(arena, &step.command.words, installed_path(arena, "bin/heddle"), tool->subcommand, tool->option, "--json",
              arena_format(arena, "--at=%s:%d:%d", file, number_at(loop, "line"), number_at(loop, "column")), file,
              project->database ? "-p" : NULL, project->database, NULL);
    for (int i = 1; !project->database && i < project->with_modules.count; i++)
        PUSH(arena, step.command.words, project->with_modules.items[i]->file);
    PUSH(arena, step.command.words, "--");
    add_all(arena, &step.command.words, project->database ? project->overlay : project->own->flags);
    return step;
}

/* Directives need the whole program. In a large one, they are not made each time that the cursor moves. */
static bool applies(const Offers *offers, const Tool *tool, json_object *loop)
{
    /* An edit may copy any part of the text that the tool has read. */
    if (is_altered_by_overlay(offers->document))
        return false;
    if (text_is(loop, "verdict", "sequential"))
        return !tool->directive && is_asked_for(offers, fix) && !offers->document->fortran_ending;
    bool is_too_slow =
        member_at(offers->document->rest, "needed") && number_at(offers->context, "triggerKind") == AUTOMATIC;
    return tool->directive && is_asked_for(offers, refactoring) && !is_too_slow && !offers->document->project_fault;
}

/* A tool that refuses the loop has nothing to offer. */
static void offer_from_tools(Offers *offers, json_object *loop, const char *suffix)
{
    Arena *arena = offers->arena;
    Steps steps = {0};
    LIST(const Tool *) used = {0};
    for (const Tool *tool = tools; tool < tools + COUNT(tools); tool++)
        if (applies(offers, tool, loop)) {
            PUSH(arena, steps, step_for(offers, loop, tool));
            PUSH(arena, used, tool);
        }
    int first = number_at(loop, "line") > LINES_BEFORE ? number_at(loop, "line") - LINES_BEFORE : 1;
    setenv(FOCUS_VARIABLE, arena_format(arena, "%d-%d", first, number_at(loop, "end_line") + LINES_AFTER), true);
    write_overlay(arena, offers->server, offers->document);
    run_steps(arena, "asking", steps);
    for (int i = 0; i < used.count; i++) {
        json_object *answer =
            steps.items[i].has_failed ? NULL : held_by(arena, json_object_from_file(steps.items[i].command.output));
        JsonList suggestions = list_at(arena, answer, "suggestions");
        EACH (suggestion, suggestions)
            offer(offers, loop, fix, arena_format(arena, "%s%s", text_at(suggestion, "title"), suffix), suggestion);
        if (used.items[i]->directive)
            offer(offers, loop, refactoring,
                  arena_format(arena, "Insert the %s directives%s", used.items[i]->directive, suffix), answer);
    }
}

json_object *answer_code_action(Arena *arena, Server *server, Document *document, json_object *params)
{
    if (document->may_differ)
        fail(STATUS_FAULT, MISSED_CHANGE);
    const Text *text = &document->text;
    Lines lines = {line_of(text, offset_of_position(text, member_at(params, "range.start"))),
                   line_of(text, offset_of_position(text, member_at(params, "range.end")))};
    /* A selection of whole lines ends at the start of the next. */
    lines.last -= lines.last > lines.first && !number_at(member_at(params, "range.end"), "character");
    JsonList loops = document->fault ? (JsonList){0} : chosen_loops(arena, document, lines);
    if (!loops.count)
        return json_object_new_array();
    Offers offers = {arena,
                     server,
                     document,
                     member_at(params, "context"),
                     project_of(arena, server, document),
                     {arena, server, document},
                     json_object_new_array()};

    EACH (loop, loops) {
        const char *suffix = loops.count > 1 ? arena_format(arena, " (loop at line %d)", number_at(loop, "line")) : "";
        offer_from_tools(&offers, loop, suffix);
        JsonList assertions =
            is_asked_for(&offers, fix) && text_is(loop, "verdict", "sequential") && !document->fortran_ending
                ? unblocking_assertions(arena, server, document, offers.project, loop)
                : (JsonList){0};
        EACH (assertion, assertions)
            offer(&offers, loop, fix, arena_format(arena, "%s%s", text_at(assertion, "title"), suffix), assertion);
    }
    return offers.actions;
}

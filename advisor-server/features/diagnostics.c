#include "advisor-server/features/features.h"
#include "advisor-server/features/places.h"
#include "fortran/text.h"
#include "toolchain/profiles/times.h"
#include "toolchain/system/words.h"

#include <stdlib.h>
#include <string.h>

typedef enum { ERROR = 1, WARNING, INFORMATION, HINT } Severity;

enum { LONGEST_FAULT = 1000 };

static json_object *diagnostic(json_object *range, Severity severity, const char *code, const char *message)
{
    return object_of("range", range, "severity", NUMBER(severity), "source", TEXT("heddle"), "code", TEXT(code),
                     "message", TEXT(message), NULL);
}

static void add_related(Locator *locator, json_object *owner, json_object *place, const char *message)
{
    append_at(owner, "relatedInformation",
              object_of("location", location_of(locator, place), "message", TEXT(message), NULL));
}

/* The set of loops that hold a launched one. */
static Map loops_around_launches(Arena *arena, const Outline *outline)
{
    Map around = {0};
    EACH (loop, outline->loops)
        for (const OutlinedLoop *outer = loop->parent; loop->runs_on && outer; outer = outer->parent)
            map_mark(arena, &around, outer);
    return around;
}

/* A blocker is only a hint where its nest runs in parallel anyway or is cold, and no fault where the order is meant. */
static Severity severity_of(json_object *blocker, bool is_harmless)
{
    if (is_harmless)
        return HINT;
    bool is_meant =
        text_is(blocker, "code", "io") || text_is(blocker, "code", "volatile") || text_is(blocker, "code", "pragma");
    return is_meant ? INFORMATION : WARNING;
}

static json_object *blocker_diagnostic(Locator *locator, const Document *document, json_object *loop,
                                       json_object *blocker, Severity severity)
{
    const char *place = "";
    if (!text_is(blocker, "file", document->path))
        place =
            arena_format(locator->arena, " at %s:%d", basename(text_at(blocker, "file")), number_at(blocker, "line"));
    else if (number_at(blocker, "line") != number_at(loop, "line"))
        place = arena_format(locator->arena, " at line %d", number_at(blocker, "line"));
    const char *message = arena_format(locator->arena, "Loop blocked%s: %s.\nFix: %s.", place,
                                       text_at(blocker, "message"), text_at(blocker, "advice"));
    if (member_at(loop, "time"))
        message = arena_format(locator->arena, "%s\nTime: %s.", message, ranked_time_text(locator->arena, loop));
    json_object *made = diagnostic(head_range(document, loop), severity, text_at(blocker, "code"), message);
    add_related(locator, made, blocker, text_at(blocker, "message"));
    if (member_at(blocker, "related"))
        add_related(locator, made, member_at(blocker, "related"), "the other end of the dependence is here");
    return made;
}

/* The instances of a template, and a macro's loops, may all say the same. */
static void add_once(json_object *list, json_object *seen, json_object *made)
{
    const char *key = json_object_to_json_string(made);
    if (!json_object_object_get_ex(seen, key, NULL))
        json_object_array_add(list, json_object_get(made));
    json_object_object_add(seen, key, NULL);
    json_object_put(made);
}

void publish_diagnostics(Server *server, const Document *document)
{
    SCOPED_ARENA *arena = arena_new();
    Locator locator = {arena, server, document};
    json_object *list = json_object_new_array(), *seen = json_map(arena);
    if (document->fault)
        json_object_array_add(list, diagnostic(word_range(&document->text, document->fault), ERROR, "not-analysed",
                                               arena_format(arena, "Heddle cannot analyse this text: %s",
                                                            text_at(document->fault, "message"))));
    if (document->project_fault)
        json_object_array_add(list, diagnostic(range_of(&document->text, 0, 0), WARNING, "project",
                                               arena_format(arena, "Heddle analyses this file without its project: %s",
                                                            text_at(document->project_fault, "message"))));
    if (document->may_differ)
        json_object_array_add(list,
                              diagnostic(range_of(&document->text, 0, 0), WARNING, "missed-change", MISSED_CHANGE));
    if (member_at(document->findings, "profile_error"))
        json_object_array_add(list, diagnostic(range_of(&document->text, 0, 0), WARNING, "profile",
                                               arena_format(arena, "Heddle shows no times: %s",
                                                            text_at(document->findings, "profile_error"))));
    Outline outline = outline_loops(arena, document->findings);
    Map around = loops_around_launches(arena, &outline);
    EACH (loop, outline.loops) {
        JsonList blockers = list_at(arena, loop->entry, "blockers");
        for (int i = 0; text_is(loop->entry, "verdict", "sequential") && i < blockers.count; i++) {
            Severity severity = severity_of(blockers.items[i], loop->is_covered || map_get(&around, loop) ||
                                                                   truth_at(loop->entry, "cold"));
            add_once(list, seen, blocker_diagnostic(&locator, document, loop->entry, blockers.items[i], severity));
        }
    }
    send_notification(
        "textDocument/publishDiagnostics",
        object_of("uri", TEXT(document->uri), "version", NUMBER(document->version), "diagnostics", list, NULL));
}

void clear_diagnostics(const Document *document)
{
    send_notification("textDocument/publishDiagnostics",
                      object_of("uri", TEXT(document->uri), "diagnostics", json_object_new_array(), NULL));
}

/* Reads the `LINE:COLUMN` that follow the document's name at the start of a compiler's message. */
static bool read_place(const Document *document, const char *message, int *line, int *column)
{
    if (!starts_with(message, document->path) || message[strlen(document->path)] != ':')
        return false;
    char *rest;
    *line = (int)strtol(message + strlen(document->path) + 1, &rest, 10);
    *column = *rest == ':' ? (int)strtol(rest + 1, NULL, 10) : 0;
    return true;
}

json_object *fault_in(Arena *arena, const Document *document, const char *messages)
{
    static const char inclusion[] = "In file included from ", mark[] = "error: ";
    char *rest = arena_format(arena, "%s", messages);
    const char *message = rest;
    int line = 1, column = 0;
    for (const char *one; (one = strsep(&rest, "\n"));) {
        if (starts_with(one, inclusion))
            read_place(document, one + strlen(inclusion), &line, &column);
        const char *error = strstr(one, mark);
        /* Flang names the file that has errors before it lists them. */
        if (!error || (error == one && after_any_prefix(error + strlen(mark), "Semantic Could")))
            continue;
        bool is_elsewhere = !read_place(document, one, &line, &column) && *one == '/';
        message = is_elsewhere ? one : error + strlen(mark);
        break;
    }
    return object_of("message", TEXT(arena_format(arena, "%.*s", LONGEST_FAULT, message)), "line", NUMBER(line),
                     "column", NUMBER(column), NULL);
}

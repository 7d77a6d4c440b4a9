#include "driver/reports/reports.h"
#include "driver/reports/source_texts.h"
#include "support/json.h"
#include "toolchain/project/outline.h"
#include "toolchain/system/json_file.h"

#include <string.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/* What a program means to do in order is only noted. */
static const struct {
    const char *code, *level, *summary;
} rules[] = {
    {"dependence", "warning", "An iteration uses or overwrites what another one touches, or may."},
    {"io", "note", "The loop does input or output."},
    {"unsafe-call", "warning", "The loop calls something whose effects are unknown or depend on order."},
    {"multiple-exits", "warning", "The loop can be left early."},
    {"not-canonical", "warning", "The number of iterations is not known when the loop starts."},
    {"volatile", "note", "The loop has a volatile or atomic access."},
    {"pragma", "note", "A pragma keeps the loop sequential."},
    {"budget", "warning", "The nest is past a limit of the analysis."},
    {"unsupported", "warning", "The loop's function cannot be analysed."},
};

typedef struct {
    Arena *arena;
    SourceTexts texts;
    json_object *run;
} Log;

/* Text that a viewer shows as it is: a single brace would begin a placeholder, and `[a](b)` would be a link. Elsewhere
 * brackets stay bare, since not every viewer takes the backslashes out. */
static const char *literal(Arena *arena, const char *text, bool is_in_link)
{
    bool has_link = is_in_link || strstr(text, "](");
    char *escaped = NEW_ARRAY(arena, char, (2 * strlen(text)) + 1), *end = escaped;
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            *end++ = *text;
        if (has_link && strchr("[]\\", *text))
            *end++ = '\\';
        *end++ = *text;
    }
    return escaped;
}

static void add_message(Arena *arena, json_object *owner, const char *key, const char *text)
{
    add_text(add_object(owner, key), "text", literal(arena, text, false));
}

/* Returns the physical location. A file below the current folder is named from there. */
static json_object *add_file(Log *log, json_object *location, const char *file)
{
    const char *path = shown_path(log->arena, source_text(&log->texts, file)->real_path);
    json_object *physical = add_object(location, "physicalLocation");
    json_object *artifact = add_object(physical, "artifactLocation");
    add_text(artifact, "uri",
             arena_format(log->arena, "%s%s", *path == '/' ? "file://" : "", percent_encoded(log->arena, path)));
    if (*path != '/')
        add_text(artifact, "uriBaseId", "SRCROOT");
    return physical;
}

static void add_place(Log *log, json_object *location, json_object *position)
{
    json_object *physical = add_file(log, location, text_at(position, "file"));
    int line = number_at(position, "line"), column = 1;
    if (line < 1)
        return;
    json_object *region = add_object(physical, "region");
    add_number(region, "startLine", line);
    Contents before =
        split_line(source_text(&log->texts, text_at(position, "file")), line, number_at(position, "column")).before;
    for (; before.size; column++)
        take_character(&before);
    if (before.bytes)
        add_number(region, "startColumn", column);
}

static void add_related(Log *log, json_object *result, json_object *position, const char *message)
{
    json_object *location = append_object(result, "relatedLocations");
    add_number(location, "id", (int64_t)json_object_array_length(json_object_object_get(result, "relatedLocations")));
    add_place(log, location, position);
    add_message(log->arena, location, "message", message);
}

/* The link leads to the first related location, which is the blocker. */
static const char *reason_and_advice(Log *log, json_object *loop, json_object *blocker)
{
    Arena *arena = log->arena;
    const SourceText *file = source_text(&log->texts, text_at(blocker, "file"));
    const char *place = file == source_text(&log->texts, text_at(loop, "file"))
                            ? "line "
                            : arena_format(arena, "%s:", shown_path(arena, file->real_path));
    const char *words = arena_format(arena, "%s. Advice: %s", text_at(blocker, "message"), text_at(blocker, "advice"));
    return arena_format(arena, "The loop stays sequential, blocked at [%s%d](1): %s.", literal(arena, place, true),
                        number_at(blocker, "line"), literal(arena, words, false));
}

static json_object *add_result(Log *log, json_object *loop, json_object *blocker)
{
    Arena *arena = log->arena;
    json_object *result = append_object(log->run, "results");
    add_text(result, "ruleId", text_at(blocker, "code"));
    for (int i = 0; i < COUNT(rules); i++)
        if (strcmp(rules[i].code, text_at(blocker, "code")) == 0) {
            add_number(result, "ruleIndex", i);
            add_text(result, "level", rules[i].level);
        }
    add_text(add_object(result, "message"), "text", reason_and_advice(log, loop, blocker));
    json_object *location = append_object(result, "locations");
    add_place(log, location, loop);
    json_object *function = append_object(location, "logicalLocations");
    add_text(function, "name", text_at(loop, "function"));
    add_text(function, "kind", "function");
    /* The hash of the loop's head alone, so that a result outlasts edits to the body. */
    const char *fingerprint = text_at(loop, "fingerprint");
    add_text(add_object(result, "partialFingerprints"), "heddleBlocker/v1",
             arena_format(arena, "%s %.*s %s", text_at(loop, "function"), (int)strcspn(fingerprint, "-"), fingerprint,
                          text_at(blocker, "message")));
    return result;
}

/* One result for each code, or a loop with many calls would bury the review. */
static void add_results(Log *log, json_object *loop)
{
    json_object *results = json_map(log->arena);
    JsonList blockers = list_at(log->arena, loop, "blockers");
    EACH (blocker, blockers) {
        const char *code = text_at(blocker, "code");
        if (!json_object_object_get(results, code))
            json_object_object_add(results, code, json_object_get(add_result(log, loop, blocker)));
        json_object *result = json_object_object_get(results, code),
                    *other_end = json_object_object_get(blocker, "related");
        add_related(log, result, blocker, text_at(blocker, "message"));
        if (other_end)
            add_related(log, result, other_end, "the other end of the dependence is here");
    }
}

static void add_tool(Log *log)
{
    json_object *driver = add_object(add_object(log->run, "tool"), "driver");
    add_text(driver, "name", "heddle");
    add_text(driver, "semanticVersion", HEDDLE_VERSION);
    for (int i = 0; i < COUNT(rules); i++) {
        json_object *rule = append_object(driver, "rules");
        add_text(rule, "id", rules[i].code);
        add_message(log->arena, rule, "shortDescription", rules[i].summary);
        add_message(log->arena, rule, "fullDescription", rules[i].summary);
        add_message(log->arena, rule, "help",
                    arena_format(log->arena, "%s Each result says what to change.", rules[i].summary));
        add_text(add_object(rule, "defaultConfiguration"), "level", rules[i].level);
    }
}

static void add_invocation(Log *log, JsonList failed_files)
{
    json_object *invocation = append_object(log->run, "invocations");
    add_truth(invocation, "executionSuccessful", !failed_files.count);
    EACH (file, failed_files) {
        json_object *notification = append_object(invocation, "toolExecutionNotifications");
        add_text(notification, "level", "error");
        add_message(log->arena, notification, "message", "This file does not compile, and is left out.");
        add_file(log, append_object(notification, "locations"), json_object_get_string(file));
    }
}

Contents sarif_report(Arena *arena, json_object *findings)
{
    json_object *document = json_object_new_object();
    add_text(document, "$schema", schema);
    add_text(document, "version", "2.1.0");
    Log log = {arena, {arena}, append_object(document, "runs")};
    add_tool(&log);
    add_invocation(&log, list_at(arena, findings, "not_compiled"));
    const char *root = source_text(&log.texts, ".")->real_path;
    add_text(add_object(add_object(log.run, "originalUriBaseIds"), "SRCROOT"), "uri",
             arena_format(arena, "file://%s%s", percent_encoded(arena, root), root[1] ? "/" : ""));
    add_text(log.run, "columnKind", "unicodeCodePoints");
    json_object_object_add(log.run, "newlineSequences", json_tokener_parse("[\"\\r\\n\", \"\\n\", \"\\r\"]"));
    add_array(log.run, "results");
    Outline outline = outline_loops(arena, findings);
    EACH (loop, outline.loops)
        if (!loop->is_covered)
            add_results(&log, loop->entry);
    const char *text = json_text(arena, document);
    json_object_put(document);
    return contents_of(text);
}

/* A loop in words: one line in its code lens, and all of it in its hover. */
#include "advisor-server/features/features.h"
#include "advisor-server/features/places.h"
#include "toolchain/profiles/times.h"

#include <string.h>

static const char *where_it_runs(Arena *arena, const OutlinedLoop *loop)
{
    if (loop->runs_on)
        return arena_format(arena, "runs on %s%s", strcmp(loop->runs_on, "threads") == 0 ? "" : "the ", loop->runs_on);
    if (loop->is_covered)
        return "within a parallel loop";
    return text_is(loop->entry, "verdict", "sequential") ? NULL : "not launched";
}

static const char *summary_of(Arena *arena, const OutlinedLoop *loop)
{
    Strings parts = {0};
    const char *notes = notes_on(arena, loop->entry);
    const char *time = ranked_time_text(arena, loop->entry);
    strings_add_once(arena, &parts, *time ? time : NULL);
    PUSH(arena, parts, text_at(loop->entry, "verdict"));
    strings_add_once(arena, &parts, where_it_runs(arena, loop));
    strings_add_once(arena, &parts, list_at(arena, loop->entry, "guards").count ? "guarded" : NULL);
    strings_add_once(arena, &parts, *notes ? notes : NULL);
    return strings_join(arena, &parts, " \u00b7 ");
}

json_object *answer_code_lens(Arena *arena, Server *server, Document *document, json_object *params)
{
    (void)params;
    Locator locator = {arena, server, document};
    Outline outline = outline_loops(arena, document->findings);
    json_object *lenses = json_object_new_array(), *seen = json_map(arena);
    EACH (loop, outline.loops) {
        const char *title = summary_of(arena, loop);
        const char *key =
            arena_format(arena, "%d:%d %s", number_at(loop->entry, "line"), number_at(loop->entry, "column"), title);
        if (json_object_object_get_ex(seen, key, NULL))
            continue;
        json_object_object_add(seen, key, NULL);
        json_object *command = object_of("title", TEXT(title), "command", TEXT(server->lens_command), NULL);
        if (*server->lens_command) {
            append_at(command, "arguments", TEXT(text_at(loop->entry, "id")));
            append_at(command, "arguments", location_of(&locator, loop->entry));
        }
        json_object_array_add(lenses,
                              object_of("range", word_range(&document->text, loop->entry), "command", command, NULL));
    }
    return lenses;
}

typedef struct {
    Arena *arena;
    bool is_markdown;
    Strings lines;
} Card;

/* The findings quote the source between backquotes. All else that Markdown would act on is escaped. */
static const char *escaped(const Card *card, const char *text)
{
    if (!card->is_markdown)
        return text;
    char *made = arena_allocate(card->arena, (2 * strlen(text)) + 1), *out = made;
    while (*text) {
        const char *closing = *text == '`' && text[1] != '`' ? strchr(text + 1, '`') : NULL;
        size_t length = closing ? (size_t)(closing + 1 - text) : 1;
        if (!closing && strchr("\\`*_[]<>&~|#", *text))
            *out++ = '\\';
        out = mempcpy(out, text, length);
        text += length;
    }
    return made;
}

/* Adds nothing for an empty text. */
static void add_item(Card *card, const char *label, const char *text)
{
    const char *bold = card->is_markdown ? "**" : "";
    if (*text)
        PUSH(card->arena, card->lines,
             arena_format(card->arena, "- %s%s:%s %s", bold, label, bold, escaped(card, text)));
}

static void add_names(Card *card, json_object *loop, const char *key)
{
    const char *names = trait_text(card->arena, loop, key);
    add_item(card, key, *names ? arena_format(card->arena, "`%s`", names) : "");
}

static const char *dependence_text(Arena *arena, json_object *dependence)
{
    return arena_format(arena, "%s%s on `%s`, distance %s", truth_at(dependence, "certain") ? "" : "possible ",
                        text_at(dependence, "kind"), text_at(dependence, "name"), distance_text(arena, dependence));
}

static void add_reasons(Card *card, json_object *loop)
{
    Arena *arena = card->arena;
    JsonList blockers = list_at(arena, loop, "blockers"), guards = list_at(arena, loop, "guards");
    EACH (blocker, blockers) {
        const char *file = text_is(blocker, "file", text_at(loop, "file")) ? "" : basename(text_at(blocker, "file"));
        add_item(card, "blocked",
                 arena_format(arena, "%s%sline %d: %s", file, *file ? ", " : "", number_at(blocker, "line"),
                              text_at(blocker, "message")));
        add_item(card, "fix", text_at(blocker, "advice"));
    }
    EACH (guard, guards)
        add_item(card, "guard", json_object_get_string(guard));
    JsonList assertions = list_at(arena, loop, "assertions"), decisions = list_at(arena, loop, "decisions");
    EACH (assertion, assertions)
        if (truth_at(assertion, "relied_on"))
            add_item(card, "rests on", arena_format(arena, "`%s`", text_at(assertion, "text")));
    for (int i = 0; i < decisions.count; i++)
        if (!blockers.count || !text_is(decisions.items[i], "why", text_at(blockers.items[0], "message")))
            add_item(card, "decision", text_at(decisions.items[i], "why"));
}

static void add_profile(Card *card, json_object *loop)
{
    Arena *arena = card->arena;
    add_item(card, "time", ranked_time_text(arena, loop));
    add_item(card, "of that", costs_text(arena, loop));
    add_item(card, "ran as", launches_text(arena, loop));
    Strings observations = observation_texts(arena, loop);
    EACH (observation, observations)
        add_item(card, "observed", observation);
}

static void add_loop(Card *card, const OutlinedLoop *loop)
{
    Arena *arena = card->arena;
    const char *bold = card->is_markdown ? "**" : "", *place = where_it_runs(arena, loop);
    PUSH(arena, card->lines,
         arena_format(arena, "%s%sLoop at line %d: %s%s%s%s\n", card->lines.count ? "\n" : "", bold,
                      number_at(loop->entry, "line"), text_at(loop->entry, "verdict"), bold, place ? ", " : "",
                      place ? place : ""));
    add_profile(card, loop->entry);
    add_reasons(card, loop->entry);
    JsonList dependences = list_at(arena, loop->entry, "dependences");
    EACH (dependence, dependences)
        add_item(card, "dependence", dependence_text(arena, dependence));
    for (int i = 0; i < ALL_TRAITS; i++)
        add_names(card, loop->entry, trait_names[i]);
}

static bool takes_markdown(Arena *arena, const Server *server)
{
    JsonList formats = list_at(arena, member_at(server->capabilities, "textDocument.hover"), "contentFormat");
    EACH (format, formats)
        if (format && strcmp(json_object_get_string(format), "markdown") == 0)
            return true;
    return false;
}

/* The column of the last loop of the line that starts at or before the offset, or else of the first; 0 for none. */
static int column_of_loop(const Text *text, const Outline *outline, size_t offset)
{
    int line = line_of(text, offset), best = 0;
    EACH (loop, outline->loops) {
        int column = number_at(loop->entry, "column");
        if (number_at(loop->entry, "line") == line && (!best || offset_at(text, line, column) <= offset))
            best = column;
    }
    return best;
}

json_object *answer_hover(Arena *arena, Server *server, Document *document, json_object *params)
{
    Outline outline = outline_loops(arena, document->findings);
    size_t offset = offset_of_position(&document->text, member_at(params, "position"));
    int line = line_of(&document->text, offset), column = column_of_loop(&document->text, &outline, offset);
    Card card = {arena, takes_markdown(arena, server)};
    json_object *head = NULL;
    EACH (loop, outline.loops) {
        bool is_here = number_at(loop->entry, "line") == line && number_at(loop->entry, "column") == column;
        if (is_here || (!column && is_blocked_at(arena, loop->entry, line)))
            add_loop(&card, loop);
        head = is_here ? loop->entry : head;
    }
    if (!card.lines.count)
        return NULL;
    if (document->freshness != SETTLED || document->fault)
        add_item(&card, "provisional", document->fault ? "this is of an earlier text" : "the analysis is not finished");
    json_object *contents = object_of("kind", TEXT(card.is_markdown ? "markdown" : "plaintext"), "value",
                                      TEXT(strings_join(arena, &card.lines, "\n")), NULL);
    return object_of("contents", contents, head ? "range" : NULL, head ? head_range(document, head) : NULL, NULL);
}

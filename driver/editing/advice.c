#include "driver/editing/advice.h"

#include "driver/call.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PARSES_FOR_ADVICE = 16 };

const char *command_for(Arena *arena, const Call *call, const Suggestion *suggestion)
{
    json_object *loop = suggestion->loop;
    const char *place =
        arena_format(arena, "%s:%d:%d", text_at(loop, "file"), number_at(loop, "line"), number_at(loop, "column"));
    Strings words = {0};
    add_words(arena, &words, "heddle", "rewrite", "--do", suggestion->rewrite, "--at", place, "--diff", NULL);
    return command_on_program(arena, words, call);
}

static void add_to_advice(Arena *arena, json_object *blocker, const char *title, const char *command)
{
    const char *advice = arena_format(arena, "%s; `%s` will %c%s", text_at(blocker, "advice"), command,
                                      tolower((unsigned char)title[0]), title + 1);
    add_text(blocker, "advice", advice);
}

void add_verified_rewrites(Arena *arena, const Call *call, Sources sources, json_object *findings)
{
    /* Each draft would repeat the errors. */
    if (list_at(arena, findings, "not_compiled").count)
        return;
    Draft draft = {arena, sources, option_value(call, "-p"), findings};
    Suggestions suggestions = suggest_everywhere(&draft, MOST_PARSES_FOR_ADVICE);
    EACH (suggestion, suggestions) {
        const char *command = command_for(arena, call, &suggestion);
        JsonList blockers = list_at(arena, suggestion.loop, "blockers");
        if (blockers.count && !json_object_object_get(suggestion.loop, "rewrites"))
            add_to_advice(arena, blockers.items[0], suggestion.title, command);
        json_object *entry = json_object_new_object();
        add_text(entry, "rewrite", suggestion.rewrite);
        add_text(entry, "title", suggestion.title);
        add_text(entry, "command", command);
        append_at(suggestion.loop, "rewrites", entry);
    }
}

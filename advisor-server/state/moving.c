#include "advisor-server/state/moving.h"

#include "toolchain/system/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The lines from `first` to `old_last` have become those from `first` to `new_last`. */
typedef struct {
    int first, old_last, new_last;
} Change;

/* An editor may send the whole text for a small edit, so only what differs counts. */
static Change change_between(const Text *old, const Text *new)
{
    size_t shorter = old->size < new->size ? old->size : new->size, head = 0, tail = 0;
    while (head < shorter && old->bytes[head] == new->bytes[head])
        head++;
    int first = line_of(old, head);
    /* The start of that line may be the start of a later one now, as when a pragma goes before a loop. */
    head = old->starts.items[first - 1];
    while (head + tail < shorter && old->bytes[old->size - 1 - tail] == new->bytes[new->size - 1 - tail])
        tail++;
    return (Change){first, line_of(old, old->size - tail), line_of(new, new->size - tail)};
}

static int moved_line(Change change, int line)
{
    if (line >= change.old_last)
        return line + change.new_last - change.old_last;
    return line < change.new_last ? line : change.new_last;
}

/* Moves the line numbers that follow `lead` in a string. */
static void move_in_words(json_object *string, const char *lead, Change change)
{
    const char *rest = json_object_get_string(string);
    if (!strstr(rest, lead))
        return;
    SCOPED_ARENA *arena = arena_new();
    const char *made = "";
    for (const char *found; (found = strstr(rest, lead));) {
        char *after;
        found += strlen(lead);
        long line = strtol(found, &after, 10);
        made = arena_format(arena, "%s%.*s", made, (int)(found - rest), rest);
        made = isdigit((unsigned char)*found) ? arena_format(arena, "%s%d", made, moved_line(change, (int)line)) : made;
        rest = isdigit((unsigned char)*found) ? after : found;
    }
    json_object_set_string(string, arena_format(arena, "%s%s", made, rest));
}

/* `id_start` is the file's name and a colon. */
static void move_places(json_object *value, const char *path, const char *id_start, Change change)
{
    if (json_object_is_type(value, json_type_string) && strcmp(json_object_get_string(value), path) != 0)
        move_in_words(value, starts_with(json_object_get_string(value), "/") ? id_start : " line ", change);
    for (size_t i = 0; json_object_is_type(value, json_type_array) && i < json_object_array_length(value); i++)
        move_places(json_object_array_get_idx(value, i), path, id_start, change);
    if (!json_object_is_type(value, json_type_object))
        return;
    bool is_in_file = text_is(value, "file", path) || member_at(value, "relied_on");
    struct json_object_iter member;
    json_object_object_foreachC(value, member)
    {
        if (is_in_file && (strcmp(member.key, "line") == 0 || strcmp(member.key, "end_line") == 0))
            json_object_set_int(member.val, moved_line(change, json_object_get_int(member.val)));
        move_places(member.val, path, id_start, change);
    }
}

static void drop_replaced_loops(json_object *loops, Change change)
{
    for (size_t i = loops ? json_object_array_length(loops) : 0; i-- > 0;) {
        int line = number_at(json_object_array_get_idx(loops, i), "line");
        if (change.first <= line && line < change.old_last)
            json_object_array_del_idx(loops, i, 1);
    }
}

void follow_edit(Document *document, const Text *text)
{
    SCOPED_ARENA *arena = arena_new();
    Change change = change_between(&document->text, text);
    drop_replaced_loops(member_at(document->findings, "loops"), change);
    if (change.old_last != change.new_last)
        move_places(document->findings, document->path, arena_format(arena, "%s:", document->path), change);
    Lines *edited = &document->edited;
    int last = moved_line(change, edited->last);
    edited->first = edited->first && edited->first < change.first ? edited->first : change.first;
    edited->last = last > change.new_last ? last : change.new_last;
}

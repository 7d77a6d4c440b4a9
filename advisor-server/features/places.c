#include "advisor-server/features/places.h"

#include "advisor-server/state/documents.h"

#include <ctype.h>
#include <string.h>

const SeenFile *seen_file(Locator *locator, const char *path)
{
    Arena *arena = locator->arena;
    locator->files = locator->files ? locator->files : json_map(arena);
    json_object *holder = json_object_object_get(locator->files, path);
    if (holder)
        return json_object_get_userdata(holder);
    const Document *document = document_at(locator->server, locator->own, path);
    SeenFile *file = NEW(arena, SeenFile);
    if (document)
        *file = (SeenFile){document->uri, document->text, document};
    else
        *file = (SeenFile){uri_of_path(arena, locator->server->mappings, absolute_path(arena, "/", path)),
                           text_of_file(arena, path, locator->server->encoding)};
    holder = json_object_new_object();
    json_object_set_userdata(holder, file, NULL);
    json_object_object_add(locator->files, path, holder);
    return file;
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

json_object *word_range(const Text *text, json_object *place)
{
    int line = number_at(place, "line");
    size_t begin = offset_at(text, line, number_at(place, "column")), last = end_of_line(text, line);
    const char *name = text_at(place, "name"), *start = text->bytes + begin;
    if (!number_at(place, "column")) {
        const char *found = memmem(start, last - begin, name, strlen(name));
        begin += found && *name ? (size_t)(found - start) : strspn(start, " \t");
    }
    size_t end = begin + (begin < last);
    while (end < last && is_in_word(text->bytes[begin]) && is_in_word(text->bytes[end]))
        end++;
    return range_of(text, begin, end);
}

json_object *location_of(Locator *locator, json_object *place)
{
    const SeenFile *file = seen_file(locator, text_at(place, "file"));
    return object_of("uri", TEXT(file->uri), "range", word_range(&file->text, place), NULL);
}

json_object *with_locations(Locator *locator, json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        json_object *copy = json_object_new_array();
        for (size_t i = 0; i < json_object_array_length(value); i++)
            json_object_array_add(copy, with_locations(locator, json_object_array_get_idx(value, i)));
        return copy;
    }
    if (!json_object_is_type(value, json_type_object))
        return json_object_get(value);
    json_object *copy = json_object_new_object();
    struct json_object_iter member;
    json_object_object_foreachC(value, member)
        json_object_object_add(copy, member.key, with_locations(locator, member.val));
    if (*text_at(value, "file") && number_at(value, "line") > 0)
        json_object_object_add(copy, "location", location_of(locator, value));
    return copy;
}

json_object *head_range(const Document *document, json_object *loop)
{
    const Text *text = &document->text;
    size_t begin = offset_at(text, number_at(loop, "line"), number_at(loop, "column"));
    size_t end = end_of_line(text, number_at(loop, "line"));
    int depth = 0;
    if (document->fortran_ending) {
        end = begin + strcspn(text->bytes + begin, "!;&\r\n");
        while (end > begin && isblank((unsigned char)text->bytes[end - 1]))
            end--;
    }
    for (size_t at = begin; at < end && !document->fortran_ending; at++) {
        depth += (text->bytes[at] == '(') - (text->bytes[at] == ')');
        if (!depth && (text->bytes[at] == ')' || text->bytes[at] == '{'))
            end = at + 1;
    }
    return range_of(text, begin, end);
}

bool is_blocked_at(Arena *arena, json_object *loop, int line)
{
    JsonList blockers = list_at(arena, loop, "blockers");
    EACH (blocker, blockers) {
        json_object *ends[] = {blocker, member_at(blocker, "related")};
        for (int i = 0; i < COUNT(ends); i++)
            if (number_at(ends[i], "line") == line && text_is(ends[i], "file", text_at(loop, "file")))
                return true;
    }
    return false;
}

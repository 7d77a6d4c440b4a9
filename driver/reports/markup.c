#include "driver/reports/page.h"

#include <string.h>
#include <wchar.h>
#include <wctype.h>

void write_escaped(FILE *out, Contents text)
{
    while (text.size) {
        wchar_t character = take_character(&text);
        const char *entity = character == '<'    ? "&lt;"
                             : character == '>'  ? "&gt;"
                             : character == '&'  ? "&amp;"
                             : character == '"'  ? "&quot;"
                             : character == '\f' ? " "
                                                 : NULL;
        if (entity)
            fputs(entity, out);
        else
            fprintf(out, "%lc", iswcntrl((wint_t)character) && character != '\t' ? L'\ufffd' : (wint_t)character);
    }
}

const char *escaped(Page *page, const char *text)
{
    size_t size = strlen(text), room = (size * strlen("&quot;")) + 2;
    char *markup = NEW_ARRAY(page->arena, char, room);
    FILE *out = fmemopen(markup, room, "w");
    if (out) {
        write_escaped(out, (Contents){text, size});
        fclose(out);
    }
    return markup;
}

const char *escaped_at(Page *page, json_object *object, const char *key)
{
    return escaped(page, text_at(object, key));
}

const char *prose(Page *page, const char *text)
{
    Strings pieces = {0};
    const char *rest = escaped(page, text);
    for (const char *open, *close; (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')); rest = close + 1)
        PUSH(page->arena, pieces,
             arena_format(page->arena, "%.*s<code>%.*s</code>", (int)(open - rest), rest, (int)(close - open - 1),
                          open + 1));
    PUSH(page->arena, pieces, rest);
    return strings_join(page->arena, &pieces, "");
}

const SourceText *listed_text(Page *page, json_object *position)
{
    const SourceText *text = source_text(&page->texts, text_at(position, "file"));
    int line = number_at(position, "line");
    return text->index < page->listed_files && line >= 1 && line <= text->lines.count ? text : NULL;
}

const char *anchor_of(Page *page, json_object *position)
{
    const SourceText *text = listed_text(page, position);
    return text ? arena_format(page->arena, "f%d-%d-%d", text->index, number_at(position, "line"),
                               number_at(position, "column"))
                : "";
}

static const char *place_words(Page *page, json_object *position, json_object *seen_from)
{
    const char *file = text_at(position, "file");
    if (seen_from && strcmp(file, text_at(seen_from, "file")) == 0)
        return arena_format(page->arena, "line&nbsp;%d", number_at(position, "line"));
    return arena_format(page->arena, "%s:%d", escaped(page, basename(file)), number_at(position, "line"));
}

const char *place_link(Page *page, json_object *position, json_object *seen_from)
{
    const SourceText *text = listed_text(page, position);
    const char *words = place_words(page, position, seen_from), *file = escaped_at(page, position, "file");
    if (!text)
        return arena_format(page->arena, "<span title=\"%s\">%s</span>", file, words);
    return arena_format(page->arena, "<a href=\"#f%d-%d\" title=\"%s\">%s</a>", text->index,
                        number_at(position, "line"), file, words);
}

const char *loop_link(Page *page, const OutlinedLoop *loop, json_object *seen_from)
{
    return arena_format(page->arena, "<a href=\"#loop-%d\" title=\"%s\">%s</a>", loop->index,
                        escaped_at(page, loop->entry, "id"), place_words(page, loop->entry, seen_from));
}

const char *verdict_badge(Page *page, const OutlinedLoop *loop)
{
    const char *verdict = escaped_at(page, loop->entry, "verdict");
    return arena_format(page->arena, "<a class=\"badge %s%s\" href=\"#loop-%d\">%s</a>", verdict,
                        loop->runs_on ? " launched" : "", loop->index, verdict);
}

const char *place_links(Page *page, json_object *object, const char *key, json_object *seen_from)
{
    Strings links = {0};
    JsonList places = list_at(page->arena, object, key);
    EACH (place, places) {
        const OutlinedLoop *loop = json_object_is_type(place, json_type_string)
                                       ? loop_with_id(&page->outline, json_object_get_string(place))
                                       : NULL;
        if (loop)
            strings_add_once(page->arena, &links, loop_link(page, loop, seen_from));
        else if (json_object_is_type(place, json_type_object))
            strings_add_once(page->arena, &links, place_link(page, place, seen_from));
    }
    return strings_join(page->arena, &links, ", ");
}

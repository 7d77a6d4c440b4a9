/* Reads entries of the findings, and adds entries to the result. */
#include "rewrite/annotation/choice.h"
#include "support/json.h"

const char *key_of_place(Arena *arena, Place place)
{
    return arena_format(arena, "%s:%d:%d", real_path(arena, place.file), place.line, place.column);
}

JsonList entries_of(const Annotator *annotator, const Node *loop)
{
    return list_at(annotator->arena, annotator->entries,
                   key_of_place(annotator->arena, presumed_place(annotator->arena, loop->cursor)));
}

Strings texts_at(Arena *arena, json_object *object, const char *key)
{
    Strings texts = {0};
    JsonList members = list_at(arena, object, key);
    EACH (member, members)
        PUSH(arena, texts, json_object_get_string(member));
    return texts;
}

json_object *report_place(Annotator *annotator, const char *key, Place place, const char *reason)
{
    json_object *entry = append_object(annotator->result, key);
    add_text(entry, "file", shown_path(annotator->arena, place.file));
    add_number(entry, "line", place.line);
    add_number(entry, "column", place.column);
    if (reason)
        add_text(entry, "reason", reason);
    return entry;
}

json_object *report(Annotator *annotator, const char *key, const Node *node, const char *reason)
{
    json_object *entry = report_place(annotator, key, presumed_place(annotator->arena, node->cursor), reason);
    if (node->entity)
        add_text(entry, "name", node->entity->name);
    return entry;
}

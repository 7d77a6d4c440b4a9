/* Reads entries of the findings, and adds entries to the result. */
#include "rewrite/annotation/choice.h"
#include "toolchain/system/json_file.h"

Strings texts_at(Arena *arena, json_object *object, const char *key)
{
    Strings texts = {0};
    JsonList members = list_at(arena, object, key);
    EACH (member, members)
        PUSH(arena, texts, json_object_get_string(member));
    return texts;
}

bool flag_at(json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

json_object *report_place(Annotator *annotator, const char *key, Place place, const char *reason)
{
    json_object *entry = json_object_new_object();
    json_object_object_add(entry, "file", json_object_new_string(shown_path(annotator->arena, place.file)));
    json_object_object_add(entry, "line", json_object_new_int(place.line));
    json_object_object_add(entry, "column", json_object_new_int(place.column));
    if (reason)
        json_object_object_add(entry, "reason", json_object_new_string(reason));
    append_at(annotator->result, key, entry);
    return entry;
}

json_object *report(Annotator *annotator, const char *key, const Node *node, const char *reason)
{
    json_object *entry = report_place(annotator, key, presumed_place(annotator->arena, node->cursor), reason);
    if (node->entity)
        json_object_object_add(entry, "name", json_object_new_string(node->entity->name));
    return entry;
}

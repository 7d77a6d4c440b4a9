#include "driver/json_file.h"
#include "rewrite/annotation/dvmh/dvmh.h"
#include "rewrite/annotation/fortran/fortran.h"
#include "rewrite/annotation/openmp.h"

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

EditedFiles annotate_sources(Arena *arena, const Request *request, json_object *result)
{
    Annotator annotator = {arena, read_tree(arena, request->sources), request, json_map(arena), result};
    static const char *const lists[] = {"annotated", "left_alone", "distributed", "replicated"};
    for (int i = 0; i < (request->distributes ? COUNT(lists) : 2); i++)
        json_object_object_add(result, lists[i], json_object_new_array());
    EACH (document, request->findings) {
        JsonList loops = list_at(arena, document, "loops");
        EACH (loop, loops) {
            Place place = {text_at(loop, "file"), number_at(loop, "line"), number_at(loop, "column")};
            append_at(annotator.entries, key_of_place(arena, place), json_object_get(loop));
        }
    }
    choose_loops(&annotator);
    if (request->model == MODEL_OPENMP)
        write_openmp(&annotator);
    else
        write_dvmh(&annotator);
    make_edits(annotator.tree);
    annotate_fortran(&annotator);
    return annotator.tree->files;
}

/* Heddle's own requests, which hand out the findings as they are. */
#include "advisor-server/features/features.h"
#include "advisor-server/features/places.h"
#include "support/json.h"
#include "toolchain/system/report.h"

json_object *answer_loops(Arena *arena, Server *server, Document *document, json_object *params)
{
    (void)params;
    json_object *findings = document->findings ? document->findings : read_findings(arena, "/dev/null");
    json_object *answer = with_locations(&(Locator){arena, server, document}, findings);
    json_object_object_del(answer, "digests");
    add_number(answer, "version", document->version);
    add_truth(answer, "settled", document->freshness == SETTLED);
    add_text(answer, "error", document->fault ? text_at(document->fault, "message") : NULL);
    return answer;
}

json_object *answer_call_graph(Arena *arena, Server *server, Document *document, json_object *params)
{
    (void)params;
    Locator locator = {arena, server, document};
    json_object *answer = object_of("schema", NUMBER(1), NULL), *functions = add_array(answer, "functions");
    JsonList own = list_at(arena, document->findings, "functions"),
             others = list_at(arena, document->rest, "functions");
    EACH (function, own) {
        json_object *copy = with_locations(&locator, function);
        json_object_object_del(copy, "aliases");
        json_object_array_add(functions, copy);
    }
    EACH (function, others)
        json_object_array_add(functions, with_locations(&locator, function));
    return answer;
}

json_object *answer_alias_tree(Arena *arena, Server *server, Document *document, json_object *params)
{
    int line = line_of(&document->text, offset_of_position(&document->text, member_at(params, "position")));
    json_object *found = NULL;
    JsonList functions = list_at(arena, document->findings, "functions");
    EACH (function, functions)
        if (number_at(function, "line") <= line && number_at(function, "line") > number_at(found, "line"))
            found = function;
    if (!found)
        return NULL;
    json_object *function = object_of("name", TEXT(text_at(found, "name")), "file", TEXT(document->path), "line",
                                      NUMBER(number_at(found, "line")), NULL);
    json_object *answer = object_of("schema", NUMBER(1), "function", function, "aliases",
                                    json_object_get(member_at(found, "aliases")), NULL);
    return with_locations(&(Locator){arena, server, document}, held_by(arena, answer));
}

#include "support/totals.h"

#include "support/json.h"

#include <string.h>

static const char *text_of(json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

static bool is_launched(json_object *loop)
{
    json_object *decisions = json_object_object_get(loop, "decisions");
    for (size_t i = 0; i < json_object_array_length(decisions); i++)
        if (strcmp(text_of(json_object_array_get_idx(decisions, i), "runs_on"), "sequential") != 0)
            return true;
    return false;
}

/* A loop counts once for each code. */
static void count_blockers(json_object *counts, json_object *loop)
{
    json_object *blockers = json_object_object_get(loop, "blockers"), *seen = json_object_new_object();
    for (size_t i = 0; i < json_object_array_length(blockers); i++) {
        const char *code = text_of(json_object_array_get_idx(blockers, i), "code");
        add_to_count(counts, code, !json_object_object_get(seen, code));
        add_truth(seen, code, true);
    }
    json_object_put(seen);
}

static int count_files(json_object *loops, json_object *functions)
{
    json_object *files = json_object_new_object(), *lists[] = {loops, functions};
    for (int k = 0; k < 2; k++)
        for (size_t i = 0; i < json_object_array_length(lists[k]); i++)
            add_truth(files, text_of(json_object_array_get_idx(lists[k], i), "file"), true);
    int count = json_object_object_length(files);
    json_object_put(files);
    return count;
}

void count_totals(json_object *document)
{
    json_object *loops = json_object_object_get(document, "loops");
    json_object *functions = json_object_object_get(document, "functions"), *totals = add_object(document, "totals");
    add_number(totals, "files", count_files(loops, functions));
    add_number(totals, "functions", (int64_t)json_object_array_length(functions));
    add_number(totals, "loops", (int64_t)json_object_array_length(loops));
    add_number(totals, "parallel", 0);
    add_number(totals, "pipeline", 0);
    add_number(totals, "sequential", 0);
    add_number(totals, "launched", 0);
    json_object *blockers = add_object(totals, "blockers");
    for (size_t i = 0; i < json_object_array_length(loops); i++) {
        json_object *loop = json_object_array_get_idx(loops, i);
        add_to_count(totals, text_of(loop, "verdict"), 1);
        add_to_count(totals, "launched", is_launched(loop));
        count_blockers(blockers, loop);
    }
}

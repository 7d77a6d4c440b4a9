/* Annotates a program, in the model and the languages that it has. */
#include "rewrite/annotation/dvmh/dvmh.h"
#include "rewrite/annotation/fortran/fortran.h"
#include "rewrite/annotation/openmp.h"
#include "toolchain/system/json_file.h"

EditedFiles annotate_sources(Arena *arena, const Request *request, json_object *result)
{
    Annotator annotator = {arena, read_tree(arena, request->sources), request, json_map(arena), result};
    annotator.fit = request->model == MODEL_OPENMP ? fit_openmp : fit_dvmh;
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

/* Keeps directives out of the procedures that parallel loops call, by the calls that the findings list. */
#include "rewrite/annotation/fortran/internal.h"

#include <string.h>

typedef struct {
    const DoFile *file;
    const FortranStatement *statement; /* NULL if it is in no file that is annotated */
} Spot;

typedef struct {
    Spot call, callee;
    const FortranLoop *parallel; /* the loop around the call that has a directive or gets one; or NULL */
} Call;

typedef LIST(Call) Calls;

static Spot spot_of(Arena *arena, DoFiles files, json_object *position)
{
    const char *path = real_path(arena, text_at(position, "file"));
    int line = number_at(position, "line");
    EACH (file, files)
        for (int i = 0; strcmp(file->edited->path, path) == 0 && i < file->source->statements.count; i++) {
            const FortranStatement *statement = file->source->statements.items[i];
            const FortranLine *last = &file->source->lines.items[statement->last_line];
            if (!last->is_included && last->number >= line)
                return (Spot){file, statement};
        }
    return (Spot){0};
}

static const FortranLoop *parallel_loop_around(Spot spot, DoChoices choices)
{
    for (const FortranLoop *loop = spot.statement->loop; loop; loop = loop->parent) {
        const char *existing = existing_fortran_directive(spot.file, loop);
        if (existing && strstr(existing, "already"))
            return loop;
        EACH (choice, choices)
            if (choice->loop == loop && !choice->reason)
                return loop;
    }
    return NULL;
}

static Calls calls_in_program(Annotator *annotator, DoFiles files, DoChoices choices)
{
    Arena *arena = annotator->arena;
    JsonList listed = {0};
    EACH (document, annotator->request->findings) {
        JsonList functions = list_at(arena, document, "functions");
        EACH (function, functions) {
            JsonList own = list_at(arena, function, "calls");
            EACH (call, own)
                PUSH(arena, listed, call);
        }
    }
    Calls calls = {0};
    EACH (call, listed) {
        JsonList definitions = list_at(arena, call, "definitions");
        EACH (definition, definitions) {
            Spot from = spot_of(arena, files, call), to = spot_of(arena, files, definition);
            if (from.statement && to.statement && to.statement->unit->kind != FORTRAN_PROGRAM)
                PUSH(arena, calls, (Call){from, to, parallel_loop_around(from, choices)});
        }
    }
    return calls;
}

static void reach(Arena *arena, Calls calls, const FortranUnit *unit, Map *reached, bool enters_parallel_code)
{
    if (!map_mark(arena, reached, unit))
        return;
    EACH (call, calls)
        if (call.call.statement->unit == unit && (enters_parallel_code || !call.parallel))
            reach(arena, calls, call.callee.statement->unit, reached, enters_parallel_code);
}

static bool calls_directives(Arena *arena, Calls calls, const DoChoice *choice)
{
    Map reached = {0};
    EACH (call, calls)
        if (call.parallel == choice->loop)
            reach(arena, calls, call.callee.statement->unit, &reached, true);
    EACH (call, calls) {
        const FortranUnit *unit = call.callee.statement->unit;
        EACH (comment, call.callee.file->source->comments)
            if (map_get(&reached, unit) && comment->next > unit->first->index && comment->next <= unit->end->index)
                return true;
    }
    return false;
}

void sift_nested(Annotator *annotator, DoFiles files, DoChoices choices)
{
    Arena *arena = annotator->arena;
    Calls calls = files.count ? calls_in_program(annotator, files, choices) : (Calls){0};
    Map called = {0}, in_parallel = {0}, in_sequence = {0};
    EACH (call, calls) {
        map_mark(arena, &called, call.callee.statement->unit);
        if (call.parallel)
            reach(arena, calls, call.callee.statement->unit, &in_parallel, true);
    }
    EACH (call, calls)
        if (!map_get(&called, call.call.statement->unit))
            reach(arena, calls, call.call.statement->unit, &in_sequence, false);
    EACH (choice, choices) {
        const FortranUnit *unit = choice->loop->head->unit;
        /* OpenMP runs an inner team on one thread. */
        bool may_nest = annotator->request->model == MODEL_OPENMP && map_get(&in_sequence, unit);
        if (!choice->reason && map_get(&in_parallel, unit) && !may_nest)
            choice->reason = "a parallel loop calls its procedure";
        else if (!choice->reason && calls_directives(arena, calls, choice))
            choice->reason = "it calls a procedure that has directives";
    }
}

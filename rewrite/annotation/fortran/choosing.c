/* Picks the outermost DO loops that can have a directive. */
#include "rewrite/annotation/fortran/internal.h"

#include "fortran/copy.h"
#include "support/json.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <string.h>

static EditedFile *add_file(Annotator *annotator, FortranFile file, const char *path)
{
    Arena *arena = annotator->arena;
    bool is_relative = file.directory && *path != '/';
    EditedFile *edited = NEW(arena, EditedFile);
    *edited = (EditedFile){real_path(arena, is_relative ? arena_format(arena, "%s/%s", file.directory, path) : path),
                           read_fortran_text(arena, file, path)};
    EACH (known, annotator->tree->files)
        if (strcmp(known->path, edited->path) == 0)
            return known;
    PUSH(arena, annotator->tree->files, edited);
    return edited;
}

/* NULL for a file that a project lists again. */
static DoFile *read_do_file(Annotator *annotator, const Source *source)
{
    Arena *arena = annotator->arena;
    FortranFile own = fortran_file_of(arena, source);
    DoFile *file = NEW(arena, DoFile);
    file->source = read_fortran_file(arena, own);
    if (!file->source)
        fail(STATUS_FAULT, "cannot read '%s': %s", source->file, strerror(errno));
    file->edited = add_file(annotator, own, source->file);
    if (file->edited->is_source)
        return NULL;
    file->edited->is_source = true;
    EACH (path, file->source->included)
        add_file(annotator, own, path);
    file->global =
        symbols_of_copy(arena, own, write_fortran_copy(arena, own, text_of_copy(begin_copy(arena, file->source))));
    if (!file->global)
        fail(STATUS_FAULT, "nothing is annotated unless all files compile");
    return file;
}

/* A statement with a label starts there. */
static JsonList entries_for(const DoChoice *choice)
{
    const FortranStatement *head = choice->loop->head;
    const FortranLine *line = head_line(choice->file, choice->loop);
    Place place = {line->file, line->number, head->column};
    JsonList entries = list_at(choice->arena, choice->annotator->entries, key_of_place(choice->arena, place));
    place.column = 1 + (int)strspn(line->text, " \t");
    return entries.count || !head->label || !head->starts_line
               ? entries
               : list_at(choice->arena, choice->annotator->entries, key_of_place(choice->arena, place));
}

static const char *find_plan(DoChoice *choice)
{
    JsonList entries = entries_for(choice);
    if (!entries.count)
        return "it compiles to no loop";
    choice->verdict = text_at(entries.items[0], "verdict");
    choice->plan = json_object_object_get(entries.items[0], "plan");
    EACH (entry, entries) {
        JsonList blockers = list_at(choice->arena, entry, "blockers");
        json_object *plan = json_object_object_get(entry, "plan");
        if (blockers.count)
            return text_at(blockers.items[0], "message");
        if (!choice->loop->counter)
            return choice->loop->is_concurrent ? "a `do concurrent` takes no directive"
                                               : "a directive needs a DO loop with a counter";
        if (*text_at(plan, "obstacle"))
            return text_at(plan, "obstacle");
        if (!json_object_equal(plan, choice->plan))
            return "it is compiled several times, with plans that differ";
    }
    return NULL;
}

static const char *match_do_plan(DoChoice *choice, DoFiles files)
{
    const DoFile *file = choice->file;
    const char *reason = existing_fortran_directive(file, choice->loop);
    choice->verdict = reason ? "annotated" : "sequential";
    if (reason || (reason = find_plan(choice)))
        return reason;
    choice->scope = scope_of_statement(file->source, file->global, choice->loop->head);
    if (!choice->scope)
        return "a macro hides the first statement of its program unit";
    choice->references =
        references_from(choice->arena, file->source, file->global, choice->loop->head, choice->loop->end);
    if ((reason = check_place(choice)) || (reason = match_do_variables(choice)) ||
        (reason = check_program(choice, files)))
        return reason;
    match_do_band(choice);
    reason = check_guards(choice);
    return reason ? reason
                  : (choice->annotator->request->model == MODEL_OPENMP ? fit_fortran_openmp : fit_fortran_dvmh)(choice);
}

static bool is_asked_for(const Request *request, const DoFile *file, const FortranLoop *loop)
{
    const FortranLine *line = head_line(file, loop);
    return !request->path ||
           (strcmp(file->edited->path, request->path) == 0 && !line->is_included && line->number == request->line &&
            (!request->column || loop->head->column == request->column));
}

static void add_choices(Annotator *annotator, DoFiles files, DoFile *file, DoChoices *choices)
{
    int covered = -1;
    EACH (loop, file->source->loops) {
        if (loop->head->index <= covered || !is_asked_for(annotator->request, file, loop))
            continue;
        DoChoice *choice = NEW(annotator->arena, DoChoice);
        *choice = (DoChoice){annotator, annotator->arena, file, loop};
        choice->reason = match_do_plan(choice, files);
        covered = choice->reason ? covered : loop->end->index;
        PUSH(annotator->arena, *choices, choice);
    }
}

static void report_choice(const DoChoice *choice)
{
    const FortranLine *line = head_line(choice->file, choice->loop);
    json_object *entry = report_place(choice->annotator, choice->reason ? "left_alone" : "annotated",
                                      (Place){line->file, line->number, choice->loop->head->column}, choice->reason);
    if (choice->reason)
        add_text(entry, "verdict", choice->verdict);
}

void annotate_fortran(Annotator *annotator)
{
    Arena *arena = annotator->arena;
    DoFiles files = {0};
    EACH (source, annotator->request->sources) {
        DoFile *file = source->is_wanted && is_fortran_file(source->file) ? read_do_file(annotator, source) : NULL;
        if (file)
            PUSH(arena, files, file);
    }
    DoChoices choices = {0}, kept = {0};
    EACH (file, files)
        add_choices(annotator, files, file, &choices);
    sift_nested(annotator, files, choices);
    EACH (choice, choices) {
        report_choice(choice);
        if (!choice->reason)
            PUSH(arena, kept, choice);
    }
    if (annotator->request->model == MODEL_DVMH)
        write_fortran_dvmh(kept);
    else
        EACH (choice, kept)
            write_fortran_openmp(choice);
}

#include "advisor-server/worker/reach.h"

#include "toolchain/project/fortran_sources.h"

#include <string.h>

static Sources sources_in(Project *project)
{
    return project->database ? project->listed : project->with_modules;
}

static bool is_among_sources(Sources sources, const Source *source)
{
    EACH (other, sources)
        if (other == source)
            return true;
    return false;
}

static Sources compiled_in(Arena *arena, Project project)
{
    Sources all = sources_in(&project), compiled = {0};
    EACH (source, all)
        if (source->compiled)
            PUSH(arena, compiled, source);
    return compiled;
}

static json_object *analyze_with(Arena *arena, Project project, Sources others, size_t most_bytes, Focus focus)
{
    int count = sources_in(&project).count;
    /* A half-typed text is told without waiting for the others. */
    to_bitcode(arena, project.with_modules, count == 1);
    if (!project.own->compiled)
        return NULL;
    Sources needed = others.count + 1 < count ? with_used_modules(arena, others, sources_in(&project)) : others,
            rest = {0};
    EACH (source, needed)
        if (!is_among_sources(project.with_modules, source))
            PUSH(arena, rest, source);
    to_bitcode(arena, rest, false);
    Sources compiled = compiled_in(arena, project);
    /* A file that is left out might use any symbol. */
    bool is_complete = compiled.count == count && (project.database || !project.listed.count);
    return findings_within(arena, program_around(arena, compiled, project.own, most_bytes), is_complete, focus);
}

json_object *analyze_with_program(Arena *arena, Project project, Focus focus)
{
    Sources all = sources_in(&project), others = {0};
    EACH (source, all)
        if (source != project.own)
            PUSH(arena, others, source);
    return analyze_with(arena, project, others, SIZE_MAX, focus);
}

json_object *needed_files(Arena *arena, Project project)
{
    Sources compiled = compiled_in(arena, project);
    if (compiled_size(compiled) <= QUICK_PROGRAM_BYTES)
        return NULL;
    LinkedProgram program = program_around(arena, compiled, project.own, QUICK_PROGRAM_BYTES);
    json_object *names = program.is_slice ? json_object_new_object() : NULL;
    for (int i = 0; names && i < program.sources.count; i++)
        json_object_object_add(names, program.sources.items[i]->file, TRUTH(true));
    return names;
}

/* Whether the lines name a function of a file that has not been needed so far. */
static bool may_need_more(Arena *arena, const Document *document, Lines lines)
{
    size_t begin = offset_at(&document->text, lines.first, 1), end = end_of_line(&document->text, lines.last);
    JsonList functions = list_at(arena, document->rest, "functions");
    EACH (function, functions) {
        const char *name = text_at(function, "name");
        if (!json_object_object_get(member_at(document->rest, "needed"), text_at(function, "file")) &&
            memmem(document->text.bytes + begin, end - begin, name, strlen(name)))
            return true;
    }
    return false;
}

json_object *analyze_quickly(Arena *arena, const Document *document, Project project, Focus focus)
{
    json_object *needed = may_need_more(arena, document, focus.lines) ? NULL : member_at(document->rest, "needed");
    json_object *broken = json_map(arena);
    JsonList names = list_at(arena, document->findings, "not_compiled");
    EACH (name, names)
        json_object_object_add(broken, json_object_get_string(name), TRUTH(true));
    Sources all = sources_in(&project), others = {0};
    EACH (source, all)
        if (source != project.own && !json_object_object_get(broken, source->file) &&
            (!needed || json_object_object_get(needed, source->file)))
            PUSH(arena, others, source);
    return analyze_with(arena, project, others, QUICK_PROGRAM_BYTES, focus);
}

#include "advisor-server/features/places.h"
#include "advisor-server/worker/reach.h"
#include "advisor-server/worker/times.h"
#include "advisor-server/worker/worker.h"
#include "support/json.h"
#include "support/totals.h"
#include "toolchain/system/process.h"

#include <string.h>

/* The digests are one word of a command, which Linux limits to 128 KiB. */
enum { FEWEST_LINES_TO_PREVIEW = 300, LONGEST_DIGESTS = 100 << 10 };

static const char *const loop_counts[] = {"loops", "launched", "parallel", "canonical", "perfect"};

/* Takes the digests out of the functions, and returns them all. */
static const char *gather_digests(Arena *arena, json_object *findings)
{
    Strings digests = {0};
    JsonList functions = list_at(arena, findings, "functions");
    EACH (function, functions) {
        if (*text_at(function, "digests"))
            PUSH(arena, digests, arena_format(arena, "%s", text_at(function, "digests")));
        json_object_object_del(function, "digests");
    }
    const char *all = strings_join(arena, &digests, ",");
    return strlen(all) < LONGEST_DIGESTS ? all : "";
}

/* A document with what `findings` says of one file. */
static json_object *part_on_file(Arena *arena, json_object *findings, const char *file)
{
    static const char *const lists[] = {"loops", "functions", "transfers"};
    json_object *part = object_of("schema", json_object_get(member_at(findings, "schema")), NULL);
    for (int i = 0; i < COUNT(lists); i++) {
        json_object *kept = add_array(part, lists[i]);
        JsonList members = list_at(arena, findings, lists[i]);
        EACH (member, members)
            if (text_is(member, "file", file))
                json_object_array_add(kept, json_object_get(member));
    }
    count_totals(part);
    return part;
}

/* The findings on the document itself. A loop that the first of `documents` lacks is taken from the next. */
static json_object *own_findings(Arena *arena, Project project, JsonList documents)
{
    const char *digests = gather_digests(arena, documents.items[0]);
    json_object *matched = match_source_loops(arena, documents, (Sources){&project.own, 1, 1});
    json_object *own = part_on_file(arena, matched, project.own->file);
    add_text(own, "digests", digests);
    return own;
}

/* The functions of the other files, whose loops have not been looked at. */
static json_object *rest_of_program(Arena *arena, json_object *findings, const char *file)
{
    json_object *rest = json_object_new_object();
    JsonList functions = list_at(arena, findings, "functions");
    EACH (function, functions) {
        if (text_is(function, "file", file))
            continue;
        json_object_object_del(function, "aliases");
        for (int i = 0; i < COUNT(loop_counts); i++)
            json_object_object_del(function, loop_counts[i]);
        append_at(rest, "functions", json_object_get(function));
    }
    return rest;
}

json_object *analyze_document(Arena *arena, Server *server, Document *document)
{
    if (document->fortran_ending && !*document->fortran_ending)
        return object_of("findings", part_on_file(arena, held_by(arena, object_of("schema", NUMBER(1), NULL)), ""),
                         "rest", json_object_new_object(), NULL);
    Project project = project_of(arena, server, document);
    json_object *found = analyze_with_program(arena, project, (Focus){project.own, ALL_LINES});
    if (!found)
        return NULL;
    json_object *rest = rest_of_program(arena, found, document->path);
    json_object *needed = needed_files(arena, project),
                *findings = own_findings(arena, project, (JsonList){&found, 1, 1});
    add_profiled_times(arena, server, document, findings);
    json_object_object_add(rest, "needed", needed);
    list_failures(arena, findings, project.database ? project.listed : (Sources){0});
    return object_of("findings", findings, "rest", rest, "wants_preview",
                     TRUTH(needed || document->text.starts.count >= FEWEST_LINES_TO_PREVIEW), NULL);
}

/* A pragma belongs to the loop below it. */
static Lines with_loop_below(const Text *text, Lines lines)
{
    for (; lines.last < text->starts.count; lines.last++) {
        const char *line = text->bytes + offset_at(text, lines.last, 1);
        size_t end = end_of_line(text, lines.last);
        line += strspn(line, " \t");
        if (!strchr("#_/\r\n", *line) && text->bytes[end - 1] != '\\')
            break;
    }
    return lines;
}

/* The plugin has counted only the loops that it looked at. */
static void count_loops_of_functions(Arena *arena, json_object *findings)
{
    JsonList functions = list_at(arena, findings, "functions");
    Outline outline = outline_loops(arena, findings);
    EACH (function, functions) {
        int counts[COUNT(loop_counts)] = {0};
        EACH (loop, outline.loops) {
            bool traits[] = {true, loop->runs_on != NULL, text_is(loop->entry, "verdict", "parallel"),
                             truth_at(loop->entry, "canonical"), truth_at(loop->entry, "perfect")};
            for (int i = 0; text_is(loop->entry, "function", text_at(function, "name")) && i < COUNT(traits); i++)
                counts[i] += traits[i];
        }
        for (int i = 0; i < COUNT(counts); i++)
            add_number(function, loop_counts[i], counts[i]);
    }
}

json_object *preview_document(Arena *arena, Server *server, Document *document)
{
    Project project = project_of(arena, server, document);
    Focus focus = {project.own, with_loop_below(&document->text, document->edited),
                   text_at(document->findings, "digests")};
    /* With no digests to tell them by, any nest may be new. */
    if (!*focus.digests)
        focus.lines = ALL_LINES;
    json_object *documents[] = {analyze_quickly(arena, document, project, focus), document->findings};
    if (!documents[0])
        return NULL;
    json_object_object_del(document->findings, "functions");
    json_object *findings = own_findings(arena, project, (JsonList){documents, 2, 2});
    count_loops_of_functions(arena, findings);
    add_profiled_times(arena, server, document, findings);
    json_object_object_add(findings, "not_compiled", json_object_get(member_at(document->findings, "not_compiled")));
    return object_of("findings", findings, NULL);
}

json_object *answer_totals(Arena *arena, Server *server, Document *document, json_object *params)
{
    (void)params;
    Project project = project_of(arena, server, document);
    Sources sources = project.listed.count ? project.listed : project.with_modules;
    json_object *findings = findings_of(arena, sources, project.listed.count);
    if (!findings)
        fail(STATUS_FAULT, "no file compiles");
    json_object *answer =
        object_of("schema", NUMBER(1), "totals", json_object_get(member_at(findings, "totals")), "files",
                  json_object_new_array(), "not_compiled", json_object_get(member_at(findings, "not_compiled")), NULL);
    Locator locator = {arena, server, document};
    Strings files = {0};
    JsonList functions = list_at(arena, findings, "functions"), loops = list_at(arena, findings, "loops");
    EACH (function, functions)
        strings_add_once(arena, &files, text_at(function, "file"));
    EACH (loop, loops)
        strings_add_once(arena, &files, text_at(loop, "file"));
    EACH (file, files) {
        json_object *totals = member_at(held_by(arena, part_on_file(arena, findings, file)), "totals");
        append_at(answer, "files",
                  object_of("file", TEXT(file), "uri", TEXT(seen_file(&locator, file)->uri), "totals",
                            json_object_get(totals), NULL));
    }
    return answer;
}

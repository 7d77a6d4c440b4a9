#include "rewrite/loops/drafts.h"

#include "support/json.h"
#include "toolchain/project/analysis.h"
#include "toolchain/project/bitcode_cache.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *saved(Arena *arena, const void *owner, const char *ending, Contents contents)
{
    return save_file(scratch_path(arena, arena_format(arena, "draft-%p.%s", owner, ending)), contents);
}

static void redirect(json_object *overlay, const char *path, const char *text_file)
{
    json_object *root = json_object_new_object();
    add_text(root, "type", "file");
    add_text(root, "name", path);
    add_text(root, "external-contents", text_file);
    append_at(overlay, "roots", root);
}

/* Clang looks a file up under the name that it was given, whose links it does not resolve. */
static const char *overlay_for(Arena *arena, const Tree *tree, const Draft *owner, Contents contents)
{
    const char *text_file = saved(arena, owner, "text", contents);
    const char *given = text_from_clang(arena, clang_getFileName(tree->clang_file));
    json_object *overlay = json_map(arena);
    add_number(overlay, "version", 0);
    add_truth(overlay, "use-external-names", false);
    redirect(overlay, tree->file.path, text_file);
    char *here = get_current_dir_name();
    arena_defer(arena, free, here);
    redirect(overlay, given[0] == '/' ? given : arena_format(arena, "%s/%s", here, given), text_file);
    const char *text = json_object_to_json_string_ext(overlay, JSON_C_TO_STRING_NOSLASHESCAPE);
    return saved(arena, owner, "json", (Contents){text, strlen(text)});
}

Draft *draft_with(const Draft *draft, const Tree *tree, const EditedFile *edits, const Source **source)
{
    Arena *arena = draft->arena;
    Draft *next = NEW(arena, Draft);
    *next = (Draft){arena, .is_project = draft->is_project};
    /* Drafts differ in one file, so the others need only be compiled once. */
    if (draft->sources.count > 1)
        setenv(ANALYSIS_CACHE_VARIABLE, scratch_path(arena, ""), false);
    const char *overlay = overlay_for(arena, tree, next, edited_contents(arena, edits));
    EACH (old, draft->sources) {
        Source *copy = NEW(arena, Source);
        *copy = (Source){old->file, old->directory, .is_cpp = old->is_cpp, .is_wanted = old->is_wanted};
        add_all(arena, &copy->flags, old->flags);
        add_words(arena, &copy->flags, "-w", "-ivfsoverlay", overlay, NULL);
        PUSH(arena, next->sources, copy);
        if (old == tree->source)
            *source = copy;
    }
    return next;
}

Source *source_named(Sources sources, const char *path)
{
    EACH (source, sources)
        if (is_same_file(source->file, path))
            return source;
    return NULL;
}

Tree *tree_for_file(Arena *arena, Sources sources, const char *path)
{
    if (source_named(sources, path))
        return read_file_tree(arena, source_named(sources, path), NULL);
    const char *real = real_path(arena, path);
    EACH (source, sources) {
        SCOPED_ARENA *own = arena_new();
        if (read_file_tree(own, source, real))
            return read_file_tree(arena, source, real);
    }
    return NULL;
}

static _Noreturn void fail_to_analyze(void)
{
    fail(STATUS_FAULT, "the program cannot be analysed, since it does not compile");
}

json_object *findings_of_draft(Draft *draft)
{
    if (!draft->findings || draft->nest)
        draft->findings = findings_of(draft->arena, draft->sources, draft->is_project);
    if (!draft->findings)
        fail_to_analyze();
    draft->nest = NULL;
    return draft->findings;
}

static json_object *findings_of_nest(const Draft *draft, Source *source, int line)
{
    Arena *arena = draft->arena;
    Sources compiled = to_bitcode(arena, draft->sources, draft->sources.count == 1);
    if (!source->compiled)
        fail_to_analyze();
    LinkedProgram program = program_around(arena, compiled, source, SIZE_MAX);
    json_object *document =
        findings_within(arena, program, compiled.count == draft->sources.count, (Focus){source, {line, line}});
    return match_source_loops(arena, (JsonList){&document, 1, 1}, (Sources){&source, 1, 1});
}

/* Findings that cover the loop. Analysing its nest alone is much faster. */
static json_object *findings_around(Draft *draft, const Tree *tree, const Syntax *loop, Place place)
{
    const Syntax *nest = loop;
    for (const Syntax *outer = loop; outer; outer = outer->parent)
        nest = is_loop_statement(outer) ? outer : nest;
    if (draft->findings && (!draft->nest || draft->nest == nest))
        return draft->findings;
    if (!is_same_file(place.file, tree->source->file))
        return findings_of_draft(draft);
    draft->nest = nest;
    EACH (source, draft->sources)
        if (source == tree->source)
            draft->findings = findings_of_nest(draft, source, place.line);
    return draft->findings;
}

json_object *entry_for_loop(Draft *draft, const Tree *tree, const Syntax *loop)
{
    Place place = presumed_place(draft->arena, loop->cursor);
    JsonList entries = list_at(draft->arena, findings_around(draft, tree, loop, place), "loops"), found = {0};
    EACH (entry, entries)
        if (number_at(entry, "line") == place.line && number_at(entry, "column") == place.column &&
            (strcmp(text_at(entry, "file"), place.file) == 0 || is_same_file(text_at(entry, "file"), place.file)))
            PUSH(draft->arena, found, entry);
    return found.count == 1 ? found.items[0] : NULL;
}

json_object *checked_findings(RewriteJob *job, const Syntax *loop)
{
    json_object *entry = entry_for_loop(job->draft, job->tree, loop);
    if (!entry)
        refuse_at(job, loop, "the analysis has no findings for just this loop");
    JsonList blockers = list_at(job->arena, entry, "blockers");
    EACH (blocker, blockers)
        if (strcmp(text_at(blocker, "code"), "volatile") == 0 || strcmp(text_at(blocker, "code"), "unsupported") == 0)
            refuse_at(job, loop, "%s, at line %d", text_at(blocker, "message"), number_at(blocker, "line"));
    return entry;
}

bool lists_name(Arena *arena, json_object *entry, const char *list, const char *name)
{
    JsonList items = list_at(arena, entry, list);
    EACH (item, items)
        if (strcmp(json_object_is_type(item, json_type_string) ? json_object_get_string(item) : text_at(item, "name"),
                   name) == 0)
            return true;
    return false;
}

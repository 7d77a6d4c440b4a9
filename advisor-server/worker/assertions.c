#include "advisor-server/worker/assertions.h"

#include "advisor-server/worker/overlay.h"
#include "advisor-server/worker/reach.h"
#include "toolchain/system/words.h"

#include <dlfcn.h>
#include <string.h>

/* The variable that a name such as `grid->cells` starts with. */
static const char *variable_in(Arena *arena, const char *name)
{
    name += strspn(name, "*&(");
    return arena_format(arena, "%.*s", (int)strcspn(name, "`.-[() "), name);
}

/* What a message quotes between backquotes. */
static Strings quoted_names(Arena *arena, const char *message)
{
    Strings names = {0};
    char *rest = arena_format(arena, "%s", message);
    while (strsep(&rest, "`") && rest)
        strings_add_once(arena, &names, variable_in(arena, strsep(&rest, "`")));
    return names;
}

typedef struct {
    Strings suspects, calls; /* which might be independent */
    Strings scratch;         /* which might be private */
} Obstacles;

/* Returns false if no true assertion can remove the blocker. */
static bool add_blocker(Arena *arena, json_object *blocker, Obstacles *obstacles)
{
    Strings names = quoted_names(arena, text_at(blocker, "message"));
    if (!names.count)
        return false;
    if (text_is(blocker, "code", "dependence")) {
        strings_add_once(arena, &obstacles->suspects, names.items[0]);
        return true;
    }
    /* Heddle knows the harmless functions of the C library. The others, such as `rand`, do depend on order. */
    EACH (name, names)
        if (dlsym(RTLD_DEFAULT, name))
            return false;
    strings_add_once(arena, &obstacles->calls, names.items[0]);
    return text_is(blocker, "code", "unsafe-call");
}

static Obstacles obstacles_of(Arena *arena, json_object *loop)
{
    Obstacles obstacles = {0};
    JsonList blockers = list_at(arena, loop, "blockers"), dependences = list_at(arena, loop, "dependences");
    EACH (blocker, blockers)
        if (!add_blocker(arena, blocker, &obstacles))
            return (Obstacles){0};
    Strings overwritten = {0};
    EACH (dependence, dependences) {
        if (text_is(dependence, "kind", "flow") && truth_at(dependence, "certain"))
            return (Obstacles){0};
        if (text_is(dependence, "kind", "output"))
            strings_add_once(arena, &overwritten, text_at(dependence, "name"));
    }
    /* Scratch is written again and again, and read too. */
    EACH (dependence, dependences)
        if (!text_is(dependence, "kind", "output") && strings_contain(&overwritten, text_at(dependence, "name")))
            strings_add_once(arena, &obstacles.scratch, variable_in(arena, text_at(dependence, "name")));
    return obstacles;
}

static const char *start_of_code(const Text *text, int line)
{
    const char *start = text->bytes + offset_at(text, line, 1);
    return start + strspn(start, " \t");
}

/* The edit that puts the clause before the loop, on a line of its own if the loop has one. */
static json_object *insertion(Arena *arena, const Document *document, json_object *loop, const char *clause)
{
    const Text *text = &document->text;
    int line = number_at(loop, "line");
    size_t at = offset_at(text, line, number_at(loop, "column")), start = offset_at(text, line, 1);
    const char *inserted = arena_format(arena, "_Pragma(\"heddle %s\") ", clause);
    size_t above = line > 1 ? end_of_line(text, line - 1) : 0;
    if (text->bytes + at == start_of_code(text, line) && above && text->bytes[above - 1] != '\\') {
        inserted = arena_format(arena, "%.*s#pragma heddle %s%.*s", (int)(at - start), text->bytes + start, clause,
                                (int)(start - above), text->bytes + above);
        /* Clang's own pragmas must stay next to the loop. */
        while (line > 1 && starts_with(start_of_code(text, line - 1), "#pragma"))
            line--;
        at = offset_at(text, line, 1);
    }
    return object_of("file", TEXT(document->path), "begin", NUMBER((int)at), "end", NUMBER((int)at), "text",
                     TEXT(inserted), NULL);
}

static bool is_parallel_after(Arena *arena, Server *server, Document *document, Project project, json_object *loop,
                              json_object *edit)
{
    Text before = document->text;
    const char *inserted = text_at(edit, "text");
    size_t at = (size_t)number_at(edit, "begin");
    size_t keyword = offset_at(&before, number_at(loop, "line"), number_at(loop, "column")) + strlen(inserted);
    Text after = spliced_text(arena, &before, at, at, contents_of(inserted));
    document->text = after;
    write_overlay(arena, server, document);
    document->text = before;
    int line = line_of(&after, keyword), found = 0;
    json_object *findings = analyze_quickly(arena, document, project, (Focus){project.own, {line, line}});
    JsonList loops = list_at(arena, findings, "loops");
    EACH (other, loops)
        found += number_at(other, "line") == line && offset_at(&after, line, number_at(other, "column")) == keyword &&
                 text_is(other, "verdict", "parallel");
    return found;
}

static const char *claim_of_independence(Arena *arena, Obstacles obstacles)
{
    Strings claims = {0};
    if (obstacles.suspects.count)
        PUSH(arena, claims,
             arena_format(arena, "no iteration touches an element of %s that another writes",
                          strings_join(arena, &obstacles.suspects, ", ")));
    if (obstacles.calls.count)
        PUSH(arena, claims,
             arena_format(arena, "calls of %s may run at the same time", strings_join(arena, &obstacles.calls, ", ")));
    return strings_join(arena, &claims, ", and ");
}

JsonList unblocking_assertions(Arena *arena, Server *server, Document *document, Project project, json_object *loop)
{
    Obstacles obstacles = obstacles_of(arena, loop);
    Strings names = {0};
    add_all(arena, &names, obstacles.suspects);
    add_all(arena, &names, obstacles.calls);
    const struct {
        const char *clause, *names, *claim;
    } candidates[] = {{"independent", strings_join(arena, &names, ", "), claim_of_independence(arena, obstacles)},
                      {"private", strings_join(arena, &obstacles.scratch, ", "),
                       "each iteration writes what it reads of it, and nothing reads it after the loop"}};
    JsonList offers = {0};
    for (int i = 0; i < COUNT(candidates); i++) {
        const char *clause = arena_format(arena, "%s(%s)", candidates[i].clause, candidates[i].names);
        const char *title = arena_format(arena, "Assert %s, unchecked: %s", clause, candidates[i].claim);
        json_object *edit = insertion(arena, document, loop, clause);
        json_object *offer = held_by(arena, object_of("title", TEXT(title), "edits", array_of(edit), NULL));
        if (*candidates[i].names && is_parallel_after(arena, server, document, project, loop, edit))
            PUSH(arena, offers, offer);
    }
    return offers;
}

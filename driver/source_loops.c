#include "driver/analysis_parts.h"

#include <clang-c/Index.h>
#include <stdlib.h>

static const char never_repeats[] =
    "{\"verdict\": \"sequential\", \"guards\": [], \"canonical\": false, \"perfect\": false, \"exits\": 1, "
    "\"private\": [],"
    " \"firstprivate\": [], \"lastprivate\": [], \"induction\": [], \"reduction\": [], \"dependences\": [], \"in\": [],"
    " \"out\": [], \"local\": [], \"blockers\": [{\"code\": \"not-canonical\","
    " \"message\": \"the loop never runs twice, or is never compiled\", \"advice\": \"there is nothing to gain "
    "here\"}],"
    " \"decisions\": [{\"called_from\": null, \"runs_on\": \"sequential\", \"why\": \"it compiles to no loop\"}]}";

typedef struct {
    Arena *arena;
    json_object *compiled; /* position -> the findings' entries there that have not been matched yet */
    json_object *seen, *loops;
    const char *function, *parent;
} Walk;

static const char *take_text(Arena *arena, CXString string)
{
    const char *text = arena_format(arena, "%s", clang_getCString(string) ? clang_getCString(string) : "");
    clang_disposeString(string);
    return text;
}

static const char *position_key(Arena *arena, const char *file, int line, int column)
{
    char *real = realpath(file, NULL);
    const char *key = arena_format(arena, "%s:%d:%d", real ? real : file, line, column);
    free(real);
    return key;
}

static void set_position(json_object *object, const char *file, int line, int column)
{
    json_object_object_add(object, "file", json_object_new_string(file));
    json_object_object_add(object, "line", json_object_new_int(line));
    json_object_object_add(object, "column", json_object_new_int(column));
}

static enum CXChildVisitResult keep_last(CXCursor cursor, CXCursor parent, CXClientData last)
{
    (void)parent;
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

/* `do ... while (0)` is how macros make one statement, and nobody thinks of it as a loop. */
static bool is_loop(CXCursor cursor)
{
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind != CXCursor_DoStmt)
        return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_CXXForRangeStmt;
    CXCursor condition = cursor;
    clang_visitChildren(cursor, keep_last, &condition);
    CXEvalResult value = clang_Cursor_Evaluate(condition);
    bool is_false =
        value && clang_EvalResult_getKind(value) == CXEval_Int && clang_EvalResult_getAsLongLong(value) == 0;
    if (value)
        clang_EvalResult_dispose(value);
    return !is_false;
}

/* Lists the entries for a loop of the source, and returns the id of its first. */
static const char *list_loop(const Walk *walk, CXCursor cursor)
{
    CXString name;
    unsigned line, column;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &name, &line, &column);
    const char *file = take_text(walk->arena, name), *key = position_key(walk->arena, file, (int)line, (int)column);
    const char *id = arena_format(walk->arena, "%s:%u:%u", file, line, column);
    if (json_object_object_get(walk->seen, key))
        return id;
    json_object_object_add(walk->seen, key, json_object_new_boolean(true));
    JsonList entries = list_at(walk->arena, walk->compiled, key);
    EACH (entry, entries)
        json_object_array_add(walk->loops, json_object_get(entry));
    if (entries.count)
        return text_at(entries.items[0], "id");
    json_object *entry = json_tokener_parse(never_repeats);
    json_object_object_add(entry, "id", json_object_new_string(id));
    set_position(entry, file, (int)line, (int)column);
    json_object_object_add(entry, "function", json_object_new_string(walk->function));
    json_object_object_add(entry, "parent", walk->parent ? json_object_new_string(walk->parent) : NULL);
    set_position(list_at(walk->arena, entry, "blockers").items[0], file, (int)line, (int)column);
    json_object_array_add(walk->loops, entry);
    return id;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Walk inner = *(const Walk *)data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (clang_isDeclaration(kind) && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (is_loop(cursor))
        inner.parent = list_loop(&inner, cursor);
    else if (kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_FunctionTemplate ||
             kind == CXCursor_Constructor)
        inner.function = take_text(inner.arena, clang_getCursorSpelling(cursor));
    else
        return CXChildVisit_Recurse;
    clang_visitChildren(cursor, visit, &inner);
    return CXChildVisit_Continue;
}

static void keep_functions_with_loops(Arena *arena, json_object *findings)
{
    json_object *kept = json_object_new_array(), *owners = json_object_new_object();
    JsonList loops = list_at(arena, findings, "loops"), functions = list_at(arena, findings, "functions");
    EACH (loop, loops)
        json_object_object_add(owners, arena_format(arena, "%s %s", text_at(loop, "function"), text_at(loop, "file")),
                               json_object_new_boolean(true));
    EACH (function, functions)
        if (json_object_object_get(owners,
                                   arena_format(arena, "%s %s", text_at(function, "name"), text_at(function, "file"))))
            json_object_array_add(kept, json_object_get(function));
    json_object_object_add(findings, "functions", kept);
    json_object_put(owners);
}

void match_source_loops(Arena *arena, json_object *findings, Strings files, Strings flags)
{
    Walk walk = {arena, json_object_new_object(), json_object_new_object(), json_object_new_array(), "", NULL};
    JsonList compiled = list_at(arena, findings, "loops");
    EACH (entry, compiled) {
        const char *key =
            position_key(arena, text_at(entry, "file"), number_at(entry, "line"), number_at(entry, "column"));
        if (!json_object_object_get(walk.compiled, key))
            json_object_object_add(walk.compiled, key, json_object_new_array());
        json_object_array_add(json_object_object_get(walk.compiled, key), json_object_get(entry));
    }
    CXIndex index = clang_createIndex(0, 0);
    bool is_parsed = true;
    EACH (file, files) {
        CXTranslationUnit unit =
            clang_parseTranslationUnit(index, file, flags.items, flags.count, NULL, 0, CXTranslationUnit_None);
        is_parsed &= unit != NULL;
        if (unit)
            clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &walk);
        clang_disposeTranslationUnit(unit);
    }
    clang_disposeIndex(index);
    /* Input that is not C, such as bitcode, keeps the plugin's own list. */
    if (is_parsed)
        json_object_object_add(findings, "loops", json_object_get(walk.loops));
    keep_functions_with_loops(arena, findings);
    json_object_put(walk.loops);
    json_object_put(walk.seen);
    json_object_put(walk.compiled);
}

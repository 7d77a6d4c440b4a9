#include "support/json.h"
#include "support/totals.h"
#include "toolchain/project/analysis.h"
#include "toolchain/project/fortran_loops.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/steps.h"

#include <clang-c/Index.h>
#include <ctype.h>
#include <stdlib.h>

static const char never_repeats[] =
    "{\"verdict\": \"sequential\", \"guards\": [], \"canonical\": false, \"perfect\": false, \"exits\": 1, "
    "\"private\": [],"
    " \"firstprivate\": [], \"lastprivate\": [], \"induction\": [], \"reduction\": [], \"dependences\": [], \"in\": [],"
    " \"out\": [], \"local\": [], \"assertions\": [], \"dependence_ends\": [], \"blockers\": [{\"code\": "
    "\"not-canonical\","
    " \"message\": \"the loop never runs twice, or is never compiled\", \"advice\": \"there is nothing to gain "
    "here\"}],"
    " \"decisions\": [{\"called_from\": null, \"runs_on\": \"sequential\", \"why\": \"it compiles to no loop\"}]}";

typedef struct {
    Arena *arena;
    json_object *compiled; /* position -> the findings' entries there that have not been matched yet */
    json_object *seen, *loops;
    json_object *files; /* the real paths of those in which the user defines a function */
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
    return arena_format(arena, "%s:%d:%d", real_path(arena, file), line, column);
}

static void set_position(json_object *object, const char *file, int line, int column)
{
    add_text(object, "file", file);
    add_number(object, "line", line);
    add_number(object, "column", column);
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

/* FNV-1a over the source from one place to another, without its white space. Baselines and profiles hold it, so it
 * stays at 32 bits. */
static uint32_t hash_of_text(CXTranslationUnit unit, CXSourceLocation from, CXSourceLocation to)
{
    CXFile file;
    unsigned start, end;
    size_t size = 0;
    clang_getExpansionLocation(from, &file, NULL, NULL, &start);
    clang_getExpansionLocation(to, NULL, NULL, NULL, &end);
    const char *text = file ? clang_getFileContents(unit, file, &size) : NULL;
    uint32_t hash = 0x811c9dc5;
    for (size_t i = start; text && i < end && i < size; i++)
        if (!isspace((unsigned char)text[i]))
            hash = (hash ^ (unsigned char)text[i]) * 0x01000193;
    return hash;
}

/* What a baseline knows the loop by: a hash of its head, and one of all its text. */
static const char *fingerprint_of(Arena *arena, CXCursor loop)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(loop);
    CXCursor last = loop;
    clang_visitChildren(loop, keep_last, &last);
    CXSourceRange whole = clang_getCursorExtent(loop), tail = clang_getCursorExtent(last);
    CXSourceLocation start = clang_getRangeStart(whole), end = clang_getRangeEnd(whole);
    uint32_t head = clang_getCursorKind(loop) == CXCursor_DoStmt ? hash_of_text(unit, clang_getRangeStart(tail), end)
                                                                 : hash_of_text(unit, start, clang_getRangeStart(tail));
    return arena_format(arena, "%08x-%08x", head, hash_of_text(unit, start, end));
}

/* Lists the entries for a loop of the source, and returns the id of its first. */
static const char *list_entries(const Walk *walk, WrittenLoop loop)
{
    const char *key = position_key(walk->arena, loop.file, loop.line, loop.column);
    const char *id = arena_format(walk->arena, "%s:%d:%d", loop.file, loop.line, loop.column);
    if (json_object_object_get(walk->seen, key))
        return id;
    json_object_object_add(walk->seen, key, json_object_new_boolean(true));
    JsonList entries = list_at(walk->arena, walk->compiled, key);
    if (!entries.count) {
        json_object *entry = json_tokener_parse(never_repeats);
        add_text(entry, "id", id);
        set_position(entry, loop.file, loop.line, loop.column);
        add_text(entry, "function", walk->function);
        add_text(entry, "parent", walk->parent);
        set_position(list_at(walk->arena, entry, "blockers").items[0], loop.file, loop.line, loop.column);
        append_at(walk->compiled, key, entry);
        PUSH(walk->arena, entries, entry);
    }
    EACH (entry, entries) {
        add_number(entry, "end_line", loop.end_line > loop.line ? loop.end_line : loop.line);
        add_text(entry, "fingerprint", loop.fingerprint);
        json_object_array_add(walk->loops, json_object_get(entry));
    }
    return text_at(entries.items[0], "id");
}

static const char *list_loop(const Walk *walk, CXCursor cursor)
{
    CXString name;
    unsigned line, column, end_line;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &name, &line, &column);
    clang_getPresumedLocation(clang_getRangeEnd(clang_getCursorExtent(cursor)), NULL, &end_line, NULL);
    return list_entries(walk, (WrittenLoop){take_text(walk->arena, name), fingerprint_of(walk->arena, cursor),
                                            (int)line, (int)column, (int)end_line});
}

/* Notes the file of a function's definition, and returns its name. */
static const char *note_function(const Walk *walk, CXCursor cursor)
{
    if (clang_isCursorDefinition(cursor)) {
        CXString file;
        clang_getPresumedLocation(clang_getCursorLocation(cursor), &file, NULL, NULL);
        json_object_object_add(walk->files, real_path(walk->arena, take_text(walk->arena, file)), NULL);
    }
    return take_text(walk->arena, clang_getCursorSpelling(cursor));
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
             kind == CXCursor_Constructor || kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction)
        inner.function = note_function(&inner, cursor);
    else
        return CXChildVisit_Recurse;
    clang_visitChildren(cursor, visit, &inner);
    return CXChildVisit_Continue;
}

static const char *function_key(Arena *arena, json_object *function)
{
    return arena_format(arena, "%s %s", position_key(arena, text_at(function, "file"), number_at(function, "line"), 0),
                        text_at(function, "name"));
}

/* The functions in `files`, or with NULL all; each from the first document with it. */
static json_object *functions_in(Arena *arena, JsonList documents, json_object *files)
{
    json_object *kept = json_object_new_array(), *earlier = json_map(arena);
    EACH (document, documents) {
        JsonList functions = list_at(arena, document, "functions");
        Strings found = {0};
        EACH (function, functions) {
            const char *key = function_key(arena, function);
            if (json_object_object_get_ex(earlier, key, NULL) ||
                (files && !json_object_object_get_ex(files, real_path(arena, text_at(function, "file")), NULL)))
                continue;
            json_object_array_add(kept, json_object_get(function));
            PUSH(arena, found, key);
        }
        EACH (key, found)
            json_object_object_add(earlier, key, NULL);
    }
    return kept;
}

/* The transfers of all the programs, each once. */
static json_object *transfers_in(Arena *arena, JsonList documents)
{
    json_object *kept = json_object_new_array(), *seen = json_map(arena);
    EACH (document, documents) {
        JsonList transfers = list_at(arena, document, "transfers");
        EACH (transfer, transfers) {
            const char *key = json_object_to_json_string(transfer);
            if (!json_object_object_get_ex(seen, key, NULL))
                json_object_array_add(kept, json_object_get(transfer));
            json_object_object_add(seen, key, NULL);
        }
    }
    return kept;
}

static json_object *entries_by_position(Arena *arena, JsonList documents)
{
    json_object *all = json_map(arena);
    EACH (document, documents) {
        json_object *own = json_map(arena);
        JsonList entries = list_at(arena, document, "loops");
        EACH (entry, entries)
            append_at(own,
                      position_key(arena, text_at(entry, "file"), number_at(entry, "line"), number_at(entry, "column")),
                      json_object_get(entry));
        struct json_object_iter position;
        json_object_object_foreachC(own, position) if (!json_object_object_get(all, position.key))
            json_object_object_add(all, position.key, json_object_get(position.val));
    }
    return all;
}

static bool walk_fortran(Walk walk, const Source *source, JsonList documents)
{
    const FortranSource *text = read_fortran_source(walk.arena, source);
    if (!text)
        return false;
    EACH (unit, text->units)
        json_object_object_add(walk.files, real_path(walk.arena, text->lines.items[unit->first->first_line].file),
                               NULL);
    WrittenLoops loops = fortran_loops(walk.arena, text, documents);
    Map ids = {0};
    EACH (loop, loops) {
        const FortranLoop *own = loop.statement->kind == FORTRAN_DO ? loop.statement->loop : NULL;
        const FortranLoop *around = own ? own->parent : loop.statement->loop;
        walk.function = loop.statement->unit ? loop.statement->unit->name : "";
        walk.parent = around ? map_get(&ids, around) : NULL;
        const char *id = list_entries(&walk, loop);
        if (own)
            map_put(walk.arena, &ids, own, (char *)id);
    }
    return true;
}

static bool walk_source(Walk *walk, CXIndex index, const Source *source)
{
    Strings words = {0};
    PUSH(walk->arena, words, source->is_cpp ? "--driver-mode=g++" : "--driver-mode=gcc");
    add_all(walk->arena, &words, read_compiler_arguments(walk->arena, source->flags).for_clang);
    /* The level of optimization shows in macros, and an error would end the reading early. */
    add_words(walk->arena, &words, "-O2", "-w", NULL);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, source->file, words.items, words.count, NULL, 0, CXTranslationUnit_None);
    if (!unit)
        return false;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, walk);
    clang_disposeTranslationUnit(unit);
    return true;
}

json_object *match_source_loops(Arena *arena, JsonList documents, Sources sources)
{
    Walk walk = {
        arena, entries_by_position(arena, documents), json_map(arena), json_object_new_array(), json_map(arena), "",
        NULL};
    CXIndex index = clang_createIndex(0, 0);
    bool is_parsed = true;
    for (int i = 0; i < sources.count; i++) {
        show_progress("reading", shown_path(arena, sources.items[i]->file), i, sources.count);
        is_parsed &= is_fortran_file(sources.items[i]->file) ? walk_fortran(walk, sources.items[i], documents)
                                                             : walk_source(&walk, index, sources.items[i]);
        end_progress();
    }
    clang_disposeIndex(index);
    json_object *findings = documents.items[0];
    /* Input that is not C, such as bitcode, keeps the plugin's own list. */
    bool is_matched = is_parsed || documents.count > 1;
    if (is_matched)
        json_object_object_add(findings, "loops", json_object_get(walk.loops));
    json_object_put(walk.loops);
    json_object_object_add(findings, "functions", functions_in(arena, documents, is_matched ? walk.files : NULL));
    json_object_object_add(findings, "transfers", transfers_in(arena, documents));
    count_totals(findings);
    return findings;
}

#include "rewrite/syntax/units.h"

#include "toolchain/system/arguments.h"
#include "toolchain/system/process.h"

static void release_unit(void *unit)
{
    clang_disposeTranslationUnit(unit);
}

CXTranslationUnit parse_if_possible(Arena *arena, const Source *source, unsigned options)
{
    Strings words = {0};
    PUSH(arena, words, source->is_cpp ? "--driver-mode=g++" : "--driver-mode=gcc");
    add_all(arena, &words, read_compiler_arguments(arena, source->flags).for_clang);
    add_words(arena, &words, "-O2", "-w", NULL);
    CXIndex index = clang_createIndex(0, 0);
    arena_defer(arena, clang_disposeIndex, index);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, source->file, words.items, words.count, NULL, 0, options);
    arena_defer(arena, release_unit, unit);
    return unit;
}

CXTranslationUnit parse_source(Arena *arena, const Source *source, unsigned options)
{
    CXTranslationUnit unit = parse_if_possible(arena, source, options);
    if (!unit)
        fail(STATUS_FAULT, "cannot read '%s' as C or C++", shown_path(arena, source->file));
    return unit;
}

const char *first_error_in(Arena *arena, CXTranslationUnit unit)
{
    const unsigned style = CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn;
    const char *message = NULL;
    for (unsigned i = 0; !message && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            message = text_from_clang(arena, clang_formatDiagnostic(diagnostic, style));
        clang_disposeDiagnostic(diagnostic);
    }
    return message;
}

const char *text_from_clang(Arena *arena, CXString string)
{
    const char *text = arena_format(arena, "%s", clang_getCString(string) ? clang_getCString(string) : "");
    clang_disposeString(string);
    return text;
}

Place presumed_place(Arena *arena, CXCursor cursor)
{
    CXString file;
    unsigned line, column;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &file, &line, &column);
    return (Place){text_from_clang(arena, file), (int)line, (int)column};
}

bool is_function_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_FunctionTemplate ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction;
}

bool is_loop_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
           kind == CXCursor_CXXForRangeStmt;
}

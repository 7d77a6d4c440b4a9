#include "driver/reports/tokens.h"

#include "driver/project/sources.h"

#include <clang-c/Index.h>

static const char *style_of(CXTokenKind kind, const char *spelling, bool follows_hash)
{
    if (kind == CXToken_Comment)
        return "comment";
    if (follows_hash || *spelling == '#')
        return "directive";
    return kind == CXToken_Keyword ? "keyword" : kind == CXToken_Literal ? "literal" : NULL;
}

static Tokens tokens_in(Arena *arena, CXTranslationUnit unit, CXFile file, Contents contents)
{
    CXToken *found = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned)contents.size)),
                   &found, &count);
    Tokens tokens = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned start, end;
        CXSourceRange extent = clang_getTokenExtent(unit, found[i]);
        clang_getFileLocation(clang_getRangeStart(extent), NULL, NULL, NULL, &start);
        clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
        bool follows_hash =
            tokens.count && contents.bytes[LAST(tokens).start] == '#' && LAST(tokens).end == LAST(tokens).start + 1;
        PUSH(arena, tokens,
             (Token){start, end, style_of(clang_getTokenKind(found[i]), contents.bytes + start, follows_hash)});
    }
    clang_disposeTokens(unit, found, count);
    return tokens;
}

Tokens styled_tokens(Arena *arena, const SourceText *text)
{
    const char *name = is_cpp_file(text->name) ? "listing.cpp" : "listing.c";
    struct CXUnsavedFile file = {name, text->contents.bytes, text->contents.size};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, name, NULL, 0, &file, 1, CXTranslationUnit_SingleFileParse | CXTranslationUnit_SkipFunctionBodies);
    Tokens tokens = unit ? tokens_in(arena, unit, clang_getFile(unit, name), text->contents) : (Tokens){0};
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return tokens;
}

#include "driver/reports/colouring.h"

#include "rewrite/syntax/tokens.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/project/sources.h"
#include "toolchain/system/words.h"

#include <clang-c/Index.h>
#include <string.h>

/* `before` has the tokens so far, and `spelling` points into `bytes`. */
static const char *style_of(CXTokenKind kind, const char *spelling, const char *bytes, StyledTokens before)
{
    if (kind == CXToken_Comment)
        return "comment";
    if (*spelling == '#' ||
        (before.count && LAST(before).end == LAST(before).start + 1 && bytes[LAST(before).start] == '#'))
        return "directive";
    /* As in <float.h>. */
    bool names_header = starts_with(spelling + strspn(spelling, "abcdefghijklmnopqrstuvwxyz"), ".h>");
    return kind == CXToken_Keyword && !names_header ? "keyword" : kind == CXToken_Literal ? "literal" : NULL;
}

static StyledTokens tokens_in(Arena *arena, CXTranslationUnit unit, CXFile file, Contents contents)
{
    CXToken *found = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned)contents.size)),
                   &found, &count);
    StyledTokens tokens = {0};
    for (unsigned i = 0; i < count; i++) {
        Span span = span_of_range(clang_getTokenExtent(unit, found[i]));
        const char *style = style_of(clang_getTokenKind(found[i]), contents.bytes + span.begin, contents.bytes, tokens);
        PUSH(arena, tokens, (StyledToken){(size_t)span.begin, (size_t)span.end, style});
    }
    clang_disposeTokens(unit, found, count);
    return tokens;
}

StyledTokens styled_tokens(Arena *arena, const SourceText *text)
{
    if (is_fortran_file(text->name))
        return (StyledTokens){0};
    const char *name = is_cpp_file(text->name) ? "listing.cpp" : "listing.c";
    struct CXUnsavedFile file = {name, text->contents.bytes, text->contents.size};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, name, NULL, 0, &file, 1, CXTranslationUnit_SingleFileParse | CXTranslationUnit_SkipFunctionBodies);
    StyledTokens tokens = unit ? tokens_in(arena, unit, clang_getFile(unit, name), text->contents) : (StyledTokens){0};
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return tokens;
}

#include "rewrite/syntax/tokens.h"

#include "toolchain/system/arguments.h"

#include <string.h>

Span span_of_range(CXSourceRange range)
{
    unsigned begin, end;
    clang_getFileLocation(clang_getRangeStart(range), NULL, NULL, NULL, &begin);
    clang_getFileLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &end);
    return (Span){(int)begin, (int)end};
}

const char *text_between(const Text *text, int begin, int end)
{
    return arena_format(text->arena, "%.*s", end > begin ? end - begin : 0, text->bytes + (begin > 0 ? begin : 0));
}

/* Whether a line ends in the white space from `begin` to `end`, and no backslash continues it. */
static bool breaks_line(const char *bytes, int begin, int end)
{
    bool is_continued = false;
    for (int at = begin; at < end; at++) {
        bool ends_line = bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
        if (ends_line && !is_continued)
            return true;
        is_continued = bytes[at] == '\\' || (is_continued && !ends_line);
    }
    return false;
}

/* Notes the line of the tokens from `first` up to `end` if it is a directive. */
static void mark_directive(Text *text, Token *first, const Token *end)
{
    const Token *sign = first;
    while (sign + 1 < end && sign->is_comment)
        sign++;
    if (!token_is(text, *sign, "#"))
        return;
    Strings words = {0};
    Span span = {sign->begin, sign->end};
    for (const Token *token = sign + 1; token < end; token++)
        if (!token->is_comment) {
            PUSH(text->arena, words, text_between(text, token->begin, token->end));
            span.end = token->end;
        }
    PUSH(text->arena, words, "");
    PUSH(text->arena, text->directives, span);
    const char *directive = strings_join(text->arena, &words, " ");
    for (Token *token = first; token < end; token++)
        token->directive = directive;
}

static void mark_skipped(Text *text, CXTranslationUnit unit, CXFile handle)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit, handle);
    for (unsigned k = 0; text->tokens.count && k < skipped->count; k++) {
        Span span = span_of_range(skipped->ranges[k]);
        for (int i = token_from(text, span.begin), end = token_from(text, span.end); i < end; i++)
            text->tokens.items[i].is_skipped = true;
    }
    clang_disposeSourceRangeList(skipped);
}

Text *read_text(Arena *arena, EditedFile *file, CXTranslationUnit unit, CXFile handle)
{
    Text *text = NEW(arena, Text);
    *text = (Text){arena, file, file->original.bytes};
    CXSourceRange all = clang_getRange(clang_getLocationForOffset(unit, handle, 0),
                                       clang_getLocationForOffset(unit, handle, (unsigned)file->original.size));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, all, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        Span span = span_of_range(clang_getTokenExtent(unit, tokens[i]));
        CXTokenKind kind = clang_getTokenKind(tokens[i]);
        PUSH(arena, text->tokens,
             (Token){span.begin, span.end, kind == CXToken_Comment,
                     kind == CXToken_Identifier || kind == CXToken_Keyword,
                     !i || breaks_line(text->bytes, LAST(text->tokens).end, span.begin)});
    }
    clang_disposeTokens(unit, tokens, count);
    for (int first = 0, end = 1; end <= text->tokens.count; end++)
        if (end == text->tokens.count || text->tokens.items[end].starts_line) {
            mark_directive(text, text->tokens.items + first, text->tokens.items + end);
            first = end;
        }
    mark_skipped(text, unit, handle);
    return text;
}

int token_from(const Text *text, int offset)
{
    int low = 0, high = text->tokens.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (text->tokens.items[middle].begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Token seen_token(const Text *text, int index, int direction)
{
    for (; index >= 0 && index < text->tokens.count; index += direction) {
        Token token = text->tokens.items[index];
        if (!token.is_comment && !token.is_skipped && !token.directive)
            return token;
    }
    int edge = direction > 0 ? (int)text->file->original.size : 0;
    return (Token){edge, edge};
}

Token token_after(const Text *text, int offset)
{
    return seen_token(text, token_from(text, offset), 1);
}

Token token_before(const Text *text, int offset)
{
    return seen_token(text, token_from(text, offset) - 1, -1);
}

bool token_is(const Text *text, Token token, const char *spelling)
{
    return (int)strlen(spelling) == token.end - token.begin && starts_with(text->bytes + token.begin, spelling);
}

const Token *find_token(const Text *text, Span span, const char *spelling)
{
    for (int i = token_from(text, span.begin), end = token_from(text, span.end); i < end; i++)
        if (token_is(text, text->tokens.items[i], spelling))
            return &text->tokens.items[i];
    return NULL;
}

Token closing_bracket(const Text *text, Token opening)
{
    Token token = opening;
    for (int depth = 1; depth && token.end > token.begin;) {
        token = token_after(text, token.end);
        char sign = text->bytes[token.begin];
        if (token.end == token.begin + 1)
            depth += (strchr("([{", sign) != NULL) - (strchr(")]}", sign) != NULL);
    }
    return token;
}

bool is_directive(const Text *text, Span directive, const char *words)
{
    return starts_with(text->tokens.items[token_from(text, directive.begin)].directive, words);
}

bool is_conditional(const Text *text, int offset)
{
    int depth = 0;
    EACH (directive, text->directives)
        if (directive.end <= offset)
            depth += is_directive(text, directive, "if") - is_directive(text, directive, "endif");
    return depth > 0;
}

int offset_after_includes(const Text *text)
{
    const Token *tokens = text->tokens.items;
    size_t offset = line_start(text->file, text->tokens.count ? (size_t)tokens[0].begin : 0);
    for (int i = 0, depth = 0; i + 1 < text->tokens.count && (tokens[i].is_comment || tokens[i].directive); i++) {
        const char *words = tokens[i].directive ? tokens[i].directive : "";
        if (!tokens[i + 1].starts_line)
            continue;
        depth += starts_with(words, "if") - starts_with(words, "endif");
        if (!depth && (!i || starts_with(words, "include")))
            offset = next_line_start(text->file, (size_t)tokens[i].end);
    }
    return (int)offset;
}

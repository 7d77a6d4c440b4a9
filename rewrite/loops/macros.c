/* The macros of a tree. */
#include "rewrite/loops/tree.h"
#include "toolchain/system/json_file.h"

void read_macro(Tree *tree, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    if (clang_getCursorKind(cursor) == CXCursor_MacroExpansion) {
        CXFile file;
        clang_getFileLocation(clang_getRangeStart(extent), &file, NULL, NULL, NULL);
        Span span = span_of_range(extent);
        if (clang_File_isEqual(file, tree->clang_file) &&
            (!tree->macro_calls.count || LAST(tree->macro_calls).end <= span.begin))
            PUSH(tree->arena, tree->macro_calls, span);
        return;
    }
    const char *name = text_from_clang(tree->arena, clang_getCursorSpelling(cursor));
    json_object_object_add(tree->names, name, NULL);
    if (!is_macro(tree, name))
        json_object_object_add(tree->macros, name, json_object_new_array());
    CXToken *tokens;
    unsigned count;
    clang_tokenize(tree->unit, extent, &tokens, &count);
    for (unsigned i = 1; i < count; i++) {
        CXString word = clang_getTokenSpelling(tree->unit, tokens[i]);
        append_at(tree->macros, name, json_object_new_string(clang_getCString(word)));
        clang_disposeString(word);
    }
    clang_disposeTokens(tree->unit, tokens, count);
}

bool is_macro(const Tree *tree, const char *name)
{
    return json_object_object_get_ex(tree->macros, name, NULL);
}

const Span *macro_call_at(const Tree *tree, int offset)
{
    int low = 0, high = tree->macro_calls.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        const Span *call = &tree->macro_calls.items[middle];
        if (call->end <= offset)
            low = middle + 1;
        else if (call->begin > offset)
            high = middle;
        else
            return call;
    }
    return NULL;
}

Strings expanded_words(const Tree *tree, Span span)
{
    Strings words = {0};
    for (int i = token_from(tree->text, span.begin), end = token_from(tree->text, span.end); i < end; i++)
        strings_add_once(tree->arena, &words,
                         text_between(tree->text, tree->text->tokens.items[i].begin, tree->text->tokens.items[i].end));
    for (int i = 0; i < words.count; i++) {
        JsonList definition = list_at(tree->arena, tree->macros, words.items[i]);
        EACH (word, definition)
            strings_add_once(tree->arena, &words, json_object_get_string(word));
    }
    return words;
}

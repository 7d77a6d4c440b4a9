#include "rewrite/annotation/macros.h"

#include "rewrite/annotation/placement.h"
#include "toolchain/system/json_file.h"

#include <string.h>
#include <strings.h>

static const char *key_of(Arena *arena, CXCursor in_unit, const char *name, bool has_parameters)
{
    return arena_format(arena, "%p %s%s", (void *)clang_Cursor_getTranslationUnit(in_unit), name,
                        has_parameters ? "(" : "");
}

void note_macro(Tree *tree, CXCursor definition)
{
    const char *name = text_from_clang(tree->arena, clang_getCursorSpelling(definition));
    if (!clang_Location_isInSystemHeader(clang_getCursorLocation(definition)) &&
        strncasecmp(name, "heddle_", strlen("heddle_")) != 0)
        json_object_object_add(tree->macros,
                               key_of(tree->arena, definition, name, clang_Cursor_isMacroFunctionLike(definition)),
                               json_object_new_boolean(true));
}

const char *macro_in(const Tree *tree, const Node *node, const char *text)
{
    while (*(text += strcspn(text, WORD_BYTES))) {
        const char *word = arena_format(tree->arena, "%.*s", (int)strspn(text, WORD_BYTES), text);
        text += strlen(word);
        if (json_object_object_get(tree->macros, key_of(tree->arena, node->cursor, word, false)) ||
            json_object_object_get(tree->macros, key_of(tree->arena, node->cursor, word, *text == '(')))
            return word;
    }
    return NULL;
}

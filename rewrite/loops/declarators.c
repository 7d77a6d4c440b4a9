/* Types and declarations as text. */
#include "rewrite/loops/layout.h"
#include "rewrite/loops/phrases.h"
#include "toolchain/system/arguments.h"

#include <string.h>

/* Such a length would be computed again, from other values. One behind a `typedef` is not. */
static bool spells_variable_length(CXType type)
{
    while (type.kind != CXType_VariableArray && (type.kind == CXType_Pointer || is_array_type(type)))
        type = is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    return type.kind == CXType_VariableArray;
}

const char *spelling_of_type(RewriteJob *job, CXType type, const Syntax *culprit)
{
    const char *name = text_from_clang(job->arena, clang_getTypeSpelling(type));
    /* Clang has names of its own for `size_t` and the like, which no program can use. */
    if (starts_with(name, "__") || strstr(name, "typeof"))
        type = clang_getCanonicalType(type);
    name = text_from_clang(job->arena, clang_getTypeSpelling(type));
    if (spells_variable_length(type))
        refuse_at(job, culprit, "the type of `%s` has a length that was computed earlier", quoted(job, culprit));
    if (!*name || strstr(name, "(unnamed") || strstr(name, "(anonymous"))
        refuse_at(job, culprit, "the type of `%s` has no name", quoted(job, culprit));
    return name;
}

const char *type_name_of(RewriteJob *job, const Syntax *node)
{
    return spelling_of_type(job, clang_getUnqualifiedType(clang_getCursorType(node->cursor)), node);
}

const char *declared_as(RewriteJob *job, const char *type, const char *declarator)
{
    int place = (int)strcspn(type, ")[");
    bool needs_parentheses = type[place] == '[' && declarator[0] == '*';
    return arena_format(job->arena, "%.*s%s%s%s%s%s", place, type, strchr("* ", type[place - 1]) ? "" : " ",
                        needs_parentheses ? "(" : "", declarator, needs_parentheses ? ")" : "", type + place);
}

const char *declared_with_lengths(RewriteJob *job, const Syntax *array, int skipped, const char *declarator)
{
    const Tree *tree = job->tree;
    CXType type = clang_getCursorType(array->cursor);
    Token bracket = token_after(tree->text, array->name_at + 1);
    for (int rank = 0; is_array_type(type); rank++, type = clang_getArrayElementType(type)) {
        bool is_written = array->name_at >= 0 && token_is(tree->text, bracket, "[");
        Token closing = is_written ? closing_bracket(tree->text, bracket) : bracket;
        if (rank >= skipped && (!is_written || token_after(tree->text, bracket.end).begin == closing.begin))
            refuse_at(job, array, "the length of `%s` is not written out in this file", array->entity->name);
        if (rank >= skipped)
            declarator = arena_format(job->arena, declarator[0] == '*' ? "(%s)%s" : "%s%s", declarator,
                                      text_between(tree->text, bracket.begin, closing.end));
        bracket = token_after(tree->text, closing.end);
    }
    return declared_as(job, spelling_of_type(job, type, array), declarator);
}

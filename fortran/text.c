#include "fortran/text.h"

#include <ctype.h>
#include <string.h>

const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

const char *after_any_prefix(const char *text, const char *prefixes)
{
    for (size_t size; (size = strcspn(prefixes, " ")); prefixes += size + (prefixes[size] == ' '))
        if (strncmp(text, prefixes, size) == 0)
            return text + size;
    return NULL;
}

int name_length(const char *text)
{
    int length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

const char *leading_name(Arena *arena, const char *text)
{
    return arena_format(arena, "%.*s", name_length(text), text);
}

const char *after_brackets(const char *text)
{
    if (*text != '(' && *text != '[')
        return text;
    int depth = 0;
    do {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        text++;
    } while (depth && *text);
    return text;
}

static const char *end_of_item(const char *text)
{
    while (*text && !strchr(",)]", *text))
        text = *text == '(' || *text == '[' ? after_brackets(text) : text + 1;
    return text;
}

Strings split_at_commas(Arena *arena, const char *text)
{
    Strings parts = {0};
    for (;;) {
        const char *end = end_of_item(text);
        PUSH(arena, parts, arena_format(arena, "%.*s", (int)(end - text), text));
        if (*end != ',')
            return parts;
        text = end + 1;
    }
}

bool is_fortran_assignment(const char *text)
{
    const char *at = text + name_length(text);
    while (at != text && *at && strchr("([%", *at))
        at = *at == '%' ? at + 1 + name_length(at + 1) : after_brackets(at);
    /* Only its comma tells `do 1 i = 1, 5` from an assignment. */
    return at != text && *at == '=' && !*end_of_item(at);
}

const char *after_condition(const char *text)
{
    return after_prefix(text, "if(") && !is_fortran_assignment(text) ? after_brackets(text + strlen("if")) : text;
}

char *in_lower_case(Arena *arena, const char *text)
{
    char *lower = arena_format(arena, "%s", text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

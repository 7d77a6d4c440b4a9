/* What `scanf` and its kin store, as their formats tell. */
#include "transform/watch/internal.h"

#include "analysis/effects.h"
#include "analysis/host_calls.h"

#include <stdlib.h>
#include <string.h>

/* 0 if it is not known. */
static size_t size_of_number(const char *length, char conversion)
{
    if (strchr("aefgAEFG", conversion))
        return !*length ? sizeof(float) : *length == 'l' ? sizeof(double) : sizeof(long double);
    if (!strchr("diouxX", conversion))
        return 0;
    if (*length == 'h')
        return length[1] ? sizeof(char) : sizeof(short);
    return *length ? sizeof(int64_t) : sizeof(int);
}

/* Reads the conversion after a `%`, and returns its last character. NULL if it is of no known kind. */
static const char *read_conversion(Arena *arena, const char *at, Scanned *item)
{
    char *end;
    int64_t width = strtol(at, &end, 10);
    const char *length = arena_format(arena, "%.*s", (int)strspn(end, "hlLqjzt"), end);
    at = end + strlen(length);
    if (!*at || (*length && strchr("cs[", *at)))
        return NULL;
    if (*at == 's' || *at == '[')
        *item = (Scanned){.size = width > 0 ? width + 1 : INT32_MAX, .is_text = true};
    else
        *item = (Scanned){.size = *at != 'c' ? (int64_t)size_of_number(length, *at) : width > 0 ? width : 1};
    if (*at == '[') {
        at += at[1] == '^';
        return at[1] ? strchr(at + 2, ']') : NULL;
    }
    return item->size ? at : NULL;
}

bool find_scanned(Arena *arena, LLVMValueRef call, ScannedList *items)
{
    const char *name = symbol_name(callee_of(call));
    int next = is_word_of(" scanf __isoc99_scanf __isoc23_scanf ", name) ? 1 : 2,
        count = (int)LLVMGetNumArgOperands(call);
    if (next == 2 &&
        !is_word_of(" fscanf __isoc99_fscanf __isoc23_fscanf sscanf __isoc99_sscanf __isoc23_sscanf ", name))
        return false;
    size_t length;
    const char *format = count >= next && integer_width(call) ? constant_text(operand(call, next - 1), &length) : NULL;
    for (const char *at = format; at && (at = strchr(at, '%')); at++) {
        if (*++at == '%')
            continue;
        bool is_skipped = *at == '*';
        Scanned item;
        if (!(at = read_conversion(arena, at + is_skipped, &item)))
            return false;
        if (is_skipped)
            continue;
        if (next == count || !is_pointer(item.pointer = operand(call, next++)))
            return false;
        PUSH(arena, *items, item);
    }
    return format != NULL;
}

#include "driver/running/compare.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 160 };

static const double relative_tolerance = 1e-6, absolute_tolerance = 1e-12;

/* The length of the decimal number at `text`, or 0. */
static size_t number_length(const char *text)
{
    const char *digits = text + (*text == '-');
    char *end = (char *)text;
    if (isdigit((unsigned char)*digits) && tolower((unsigned char)digits[1]) != 'x')
        (void)strtod(text, &end);
    return (size_t)(end - text);
}

static bool is_real(const char *number, size_t length)
{
    return strspn(number, "-0123456789") < length;
}

static bool are_close(const char *a, const char *b)
{
    double x = strtod(a, NULL), y = strtod(b, NULL);
    return fabs(x - y) <= fmax(absolute_tolerance, relative_tolerance * fmax(fabs(x), fabs(y))) && isfinite(x - y);
}

static const char *quote_line(Arena *arena, Contents contents, const char *at)
{
    const char *start = at;
    while (start > contents.bytes && start[-1] != '\n' && at - start < LONGEST_QUOTE / 2)
        start--;
    char *quote = arena_allocate(arena, LONGEST_QUOTE + 1);
    for (int i = 0; i < LONGEST_QUOTE && start + i < contents.bytes + contents.size && start[i] != '\n'; i++)
        quote[i] = iscntrl((unsigned char)start[i]) ? '?' : start[i];
    return start == contents.bytes + contents.size ? "(nothing more)" : quote;
}

Comparison compare_contents(Arena *arena, Contents first, Contents second, bool allows_rounding)
{
    if ((!first.bytes && !second.bytes) || is_same_contents(first, second))
        return (Comparison){MATCH_EXACT};
    if (!first.bytes || !second.bytes)
        return (Comparison){MATCH_NONE, 1, first.bytes ? "(written)" : "(not written)",
                            second.bytes ? "(written)" : "(not written)"};
    allows_rounding &= !memchr(first.bytes, 0, first.size);
    const char *a = first.bytes, *b = second.bytes;
    int line = 1;
    while (a < first.bytes + first.size && b < second.bytes + second.size) {
        size_t own = allows_rounding ? number_length(a) : 0, other = own ? number_length(b) : 0;
        if (!other)
            own = other = 1;
        else if ((is_real(a, own) || is_real(b, other)) && are_close(a, b)) {
            a += own;
            b += other;
            continue;
        }
        if (own != other || memcmp(a, b, own) != 0)
            break;
        line += *a == '\n';
        a += own;
        b += own;
    }
    if (a == first.bytes + first.size && b == second.bytes + second.size)
        return (Comparison){MATCH_ROUNDED};
    return (Comparison){MATCH_NONE, line, quote_line(arena, first, a), quote_line(arena, second, b)};
}

/* The table of rewrites, and the words that ask for them. */
#include "rewrite/loops/rewrites.h"

#include <string.h>

enum { ANY_NUMBER = 64 };

const RewriteKind rewrite_kinds[] = {
    {"while-to-for", NULL, make_canonical_for, 0, true},
    {"privatize-array", NULL, privatize_arrays, ANY_NUMBER, true},
    {"expand-array", NULL, expand_arrays, ANY_NUMBER, true},
    {"substitute-induction", NULL, substitute_inductions, ANY_NUMBER, true},
    {"interchange", NULL, interchange_loops, 2, true},
    {"distribute", NULL, distribute_loop, 0, true},
    {"remove-dead-code", "removeunreachable", remove_dead_code, 0, true},
    {"reverse", NULL, reverse_loop, 1},
    {"fuse", NULL, fuse_loops, 0},
    {"inline", NULL, inline_calls, ANY_NUMBER},
    {"propagate", NULL, propagate_expressions, ANY_NUMBER},
    {"rename", NULL, rename_locals, 2},
    {"split-struct", "replace", split_struct_parameter, 1},
    {0},
};

static const char *take_word(Arena *arena, const char **text)
{
    *text += strspn(*text, " \t,");
    int length = (int)strcspn(*text, " \t,()");
    const char *word = arena_format(arena, "%.*s", length, *text);
    *text += length + strspn(*text + length, " \t");
    return word;
}

static const char *complaint_about(Arena *arena, const char *name)
{
    Strings names = {0};
    for (const RewriteKind *kind = rewrite_kinds; kind->name; kind++)
        PUSH(arena, names, kind->name);
    return arena_format(arena, "there is no rewrite '%s'; there are %s", name, strings_join(arena, &names, ", "));
}

const char *read_requests(Arena *arena, const char *text, Requests *requests)
{
    do {
        const char *name = take_word(arena, &text);
        Request request = {rewrite_kinds};
        /* SAPFOR's. The checks are never relaxed. */
        if (strcmp(name, "nostrict") == 0 || strcmp(name, "noinline") == 0)
            continue;
        if (strcmp(name, "with") == 0)
            return "'with' is not carried out, since nothing shows that the other function does the same";
        while (request.kind->name && strcmp(name, request.kind->name) != 0 &&
               !(request.kind->sapfor_name && strcmp(name, request.kind->sapfor_name) == 0))
            request.kind++;
        if (!request.kind->name)
            return complaint_about(arena, name);
        if (*text == '(') {
            text++;
            for (const char *word; *(word = take_word(arena, &text));)
                PUSH(arena, request.arguments, word);
            if (*text++ != ')')
                return arena_format(arena, "the names after '%s' lack their ')'", name);
        }
        if (request.arguments.count > request.kind->most_arguments)
            return arena_format(arena, "'%s' takes at most %d names", name, request.kind->most_arguments);
        PUSH(arena, *requests, request);
    } while (text[strspn(text, " \t,")]);
    return NULL;
}

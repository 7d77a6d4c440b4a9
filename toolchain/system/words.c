#include "toolchain/system/words.h"

#include "toolchain/system/files.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool matches_any(const char *word, const char *patterns)
{
    for (size_t size; (size = strcspn(patterns, " ")); patterns += size + (patterns[size] == ' ')) {
        bool is_prefix = patterns[size - 1] == '*';
        if (strncmp(word, patterns, size - is_prefix) == 0 && (is_prefix || !word[size]))
            return true;
    }
    return false;
}

bool has_ending(const char *path, const char *endings)
{
    const char *ending = strrchr(path, '.');
    return ending && matches_any(ending, endings);
}

void add_words(Arena *arena, Strings *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        PUSH(arena, *words, word);
    va_end(arguments);
}

void add_all(Arena *arena, Strings *words, Strings more)
{
    EACH (word, more)
        PUSH(arena, *words, word);
}

const char *find_word(const Strings *words, const char *prefix)
{
    for (int i = words->count; i-- > 0;)
        if (starts_with(words->items[i], prefix))
            return words->items[i];
    return NULL;
}

const char *value_after(const Strings *words, const char *prefix, const char *otherwise)
{
    const char *word = find_word(words, prefix);
    return word ? word + strlen(prefix) : otherwise;
}

const char *word_after(const Strings *words, const char *option)
{
    for (int i = words->count - 1; i-- > 0;)
        if (strcmp(words->items[i], option) == 0)
            return words->items[i + 1];
    return NULL;
}

static Strings split(Arena *arena, const char *text, bool as_shell)
{
    Strings words = {0};
    char *out = arena_allocate(arena, strlen(text) + 1), quote = 0;
    while (*(text += strspn(text, " \t\r\n\v\f"))) {
        PUSH(arena, words, out);
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1] && (!as_shell || !quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                *out++ = *++text;
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? '\0' : *text;
            else
                *out++ = *text;
        }
        out++;
    }
    return quote && as_shell ? (Strings){0} : words;
}

Strings split_words(Arena *arena, const char *text)
{
    return split(arena, text, false);
}

Strings split_shell_words(Arena *arena, const char *text)
{
    return split(arena, text, true);
}

static const char *quoted(Arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
    if (*word && !word[strspn(word, plain)])
        return word;
    Strings parts = {0};
    for (char *rest = arena_format(arena, "%s", word); rest;)
        PUSH(arena, parts, strsep(&rest, "'"));
    return arena_format(arena, "'%s'", strings_join(arena, &parts, "'\\''"));
}

const char *shell_text(Arena *arena, Strings words)
{
    Strings all = {0};
    EACH (word, words)
        PUSH(arena, all, quoted(arena, word));
    return strings_join(arena, &all, " ");
}

static void expand(Arena *arena, const char *directory, const char *word, Strings outer, Strings *words)
{
    bool is_file = word[0] == '@' && !strings_contain(&outer, word);
    const char *text = is_file ? read_text_file(arena, absolute_path(arena, directory, word + 1)).bytes : NULL;
    if (!text) {
        PUSH(arena, *words, word);
        return;
    }
    PUSH(arena, outer, word);
    Strings inner = split_words(arena, text);
    EACH (own, inner)
        expand(arena, directory, own, outer, words);
}

void expand_response_files(Arena *arena, const char *directory, const char *word, Strings *words)
{
    expand(arena, directory, word, (Strings){0}, words);
}

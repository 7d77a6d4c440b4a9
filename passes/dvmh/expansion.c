/* Expands the macros on which the grammar depends. Clang expands those in expressions, and a keyword stays one. */
#include "passes/dvmh/internal.h"

enum { DEEPEST_MACRO = 16 };

static Words expansion_of(DvmhUnit *unit, const char *text, unsigned place)
{
    char *rest = arena_format(unit->arena, "%s", text);
    Words words = {0};
    while (*rest)
        PUSH(unit->arena, words, (Word){strsep(&rest, "\n"), place});
    return words;
}

static bool stands_for_names(DvmhUnit *unit, const Word *name)
{
    const char *text = name ? bridge_macro_text(unit->front_end, name->text) : NULL;
    Words words = text ? expansion_of(unit, text, name->place) : (Words){0};
    EACH (word, words)
        if (!is_name(word.text) && !is_text(word.text, ","))
            return false;
    return words.count;
}

static Strings macros_among_names(DvmhUnit *unit, const Directive *directive)
{
    Strings macros = {0};
    EACH (counter, directive->counters)
        if (stands_for_names(unit, counter))
            strings_add_once(unit->arena, &macros, counter->text);
    EACH (mention, directive->mentions)
        if (stands_for_names(unit, mention->name))
            strings_add_once(unit->arena, &macros, mention->name->text);
    return macros;
}

/* Replaces the word at fault, and each of `macros` that does not head a clause. Returns whether any was a macro. */
static bool expand(DvmhUnit *unit, Words *words, const Strings *macros, int at_fault)
{
    Words expanded = {0};
    bool has_changed = false;
    for (int i = 0; i < words->count && expanded.count <= MOST_DIRECTIVE_WORDS; i++) {
        Word *own = &words->items[i];
        bool is_head = i + 1 < words->count && is_text(own[1].text, "(");
        bool is_wanted = i == at_fault || (!is_head && strings_contain(macros, own->text));
        const char *text = is_wanted ? bridge_macro_text(unit->front_end, own->text) : NULL;
        Words parts = text ? expansion_of(unit, text, own->place) : (Words){own, 1};
        EACH (part, parts)
            PUSH(unit->arena, expanded, part);
        has_changed |= text != NULL;
    }
    if (has_changed)
        *words = expanded;
    return has_changed;
}

const Directive *parse_expanded(DvmhUnit *unit, Dialect dialect, Words *words, ParseFault *fault)
{
    for (int depth = 0;; depth++) {
        const Directive *directive = parse_directive(unit->arena, dialect, *words, fault);
        Strings macros = directive ? macros_among_names(unit, directive) : (Strings){0};
        if (depth == DEEPEST_MACRO || !expand(unit, words, &macros, directive ? -1 : fault->word))
            return directive;
    }
}

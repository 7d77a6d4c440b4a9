/* Takes an `inherit` that no body follows to the function's definition: from a prototype, or from the head of an
 * old-style definition. Only tokens are known when the body opens, so a function goes by its name. */
#include "passes/dvmh/internal.h"

typedef LIST(Words) Parameters;

/* Those in the parentheses that open at `first`. `*end` gets the index of the closing one. */
static Parameters parameters_at(Arena *arena, Words words, int first, int *end)
{
    Parameters parameters = {0};
    int depth = 0;
    for (*end = first; *end < words.count; ++*end) {
        const char *text = words.items[*end].text;
        depth += is_text(text, "(") - is_text(text, ")");
        if (!depth)
            break;
        if (*end == first || (depth == 1 && is_text(text, ",")))
            PUSH(arena, parameters, (Words){0});
        else
            PUSH(arena, LAST(parameters), words.items[*end]);
    }
    return parameters;
}

/* -1 if it is not among them. */
static int index_of(Words words, const char *text)
{
    int index = words.count - 1;
    while (index >= 0 && !is_text(words.items[index].text, text))
        index--;
    return index;
}

bool await_definition(DvmhUnit *unit, const char *parameter)
{
    Words words = unit->declaration;
    for (int first = 1, end; first + 1 < words.count; first = end + 1) {
        Parameters parameters = parameters_at(unit->arena, words, first, &end);
        for (int i = 0; i < parameters.count && !is_text(words.items[first + 1].text, "*"); i++)
            if (index_of(parameters.items[i], parameter) >= 0) {
                PUSH(unit->arena, unit->inheritances,
                     (Inheritance){words.items[first - 1].text, parameter, parameters.items[i], i, parameters.count});
                unit->head = (Words){words.items + first - 1, words.count - first + 1, words.count - first + 1};
                return true;
            }
    }
    return index_of(words, parameter) >= 0;
}

/* The definition has the prototype's name for it, or else the same words around another. NULL if it has neither. */
static const Word *name_in(Words own, const Inheritance *inheritance)
{
    if (index_of(own, inheritance->name) >= 0)
        return &own.items[index_of(own, inheritance->name)];
    int at = index_of(inheritance->words, inheritance->name);
    bool is_alike = own.count == inheritance->words.count;
    for (int i = 0; is_alike && i < own.count; i++)
        is_alike = i == at ? is_name(own.items[i].text) : is_text(own.items[i].text, inheritance->words.items[i].text);
    return is_alike ? &own.items[at] : NULL;
}

static void mark_inherited(DvmhUnit *unit, Word name)
{
    Words words = {0};
    const char *const texts[] = {"inherit", "(", name.text, ")"};
    for (int i = 0; i < COUNT(texts); i++)
        PUSH(unit->arena, words, (Word){texts[i], name.place});
    const Directive *directive = parse_directive(unit->arena, DIALECT_PRAGMA, words, &(ParseFault){0});
    if (directive)
        add_marker(unit, directive, NULL, "{}")->is_implied = true;
}

static void begin_body(DvmhUnit *unit)
{
    Parameters parameters = parameters_at(unit->arena, unit->head, 1, &(int){0});
    for (int i = 0; i < parameters.count; i++)
        EACH (inheritance, unit->inheritances) {
            bool is_meant = inheritance.position == i && inheritance.parameter_count == parameters.count &&
                            is_text(inheritance.function, unit->head.items[0].text);
            const Word *name = is_meant ? name_in(parameters.items[i], &inheritance) : NULL;
            if (name)
                mark_inherited(unit, *name);
        }
    bridge_insert_code(unit->front_end);
}

/* Whether the head has bare names in its parentheses, and declarations after them. */
static bool is_old_style(const DvmhUnit *unit)
{
    int end;
    Parameters parameters = parameters_at(unit->arena, unit->head, 1, &end);
    return end == (2 * parameters.count) + 1 && end + 1 < unit->head.count;
}

void follow_definitions(DvmhUnit *unit, Word word, bool is_global)
{
    Words *head = &unit->head;
    if (is_global && head->count && is_text(word.text, "{") &&
        is_text(LAST(*head).text, index_of(*head, ";") < 0 ? ")" : ";"))
        begin_body(unit);
    if (is_global && head->count && (is_text(word.text, ";") ? !is_old_style(unit) : strchr("{=", *word.text) != NULL))
        *head = (Words){0};
    bool is_in_head = head->count;
    EACH (inheritance, unit->inheritances)
        is_in_head |= is_global && is_text(word.text, inheritance.function);
    if (is_in_head)
        PUSH(unit->arena, *head, (Word){arena_format(unit->arena, "%s", word.text), word.place});
}

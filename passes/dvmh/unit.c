#include "passes/dvmh/internal.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_MESSAGE = 600 };

DvmhUnit *dvmh_unit_new(BridgeFrontEnd *front_end, const char *never, bool obeys_dvmh)
{
    Arena *arena = arena_new();
    DvmhUnit *unit = NEW(arena, DvmhUnit);
    *unit = (DvmhUnit){arena, front_end, arena_format(arena, "%s", never), obeys_dvmh};
    return unit;
}

void dvmh_unit_free(DvmhUnit *unit)
{
    arena_free(unit->arena);
}

static void diagnose(DvmhUnit *unit, unsigned place, bool is_error, const char *format, va_list arguments)
{
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    bridge_diagnose(unit->front_end, place, is_error, message);
}

void report(DvmhUnit *unit, unsigned place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(unit, place, true, format, arguments);
    va_end(arguments);
}

void warn(DvmhUnit *unit, unsigned place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(unit, place, false, format, arguments);
    va_end(arguments);
}

void dvmh_add_word(DvmhUnit *unit, const char *text, unsigned place)
{
    PUSH(unit->arena, unit->line, (Word){arena_format(unit->arena, "%s", text), place});
}

/* Judges by the spelling alone: two names in a row, or a name and a star, start no statement that has an effect. */
static bool starts_declaration(DvmhUnit *unit, unsigned after)
{
    const char *first = bridge_next_spelling(unit->front_end, &after);
    if (!is_name(first) || is_text(first, "do") || is_text(first, "return") || is_text(first, "goto"))
        return false;
    const char *second = bridge_next_spelling(unit->front_end, &after);
    return is_name(second) || is_text(second, "*");
}

void dvmh_end_directive(DvmhUnit *unit, const char *name, unsigned end)
{
    Dialect dialect = is_text(name, "dvm") ? DIALECT_PRAGMA : is_text(name, "DVM") ? DIALECT_MACRO : DIALECT_SAPFOR;
    Words words = unit->line;
    unit->line = (Words){0};
    ParseFault fault;
    const Directive *directive = parse_expanded(unit, dialect, &words, &fault);
    if (!directive) {
        /* Unasked, Heddle must not refuse a program that other compilers take. */
        (unit->obeys_dvmh ? report : warn)(unit, fault.word < words.count ? words.items[fault.word].place : end, "%s",
                                           fault.message);
        return;
    }
    if (directive->warning && unit->obeys_dvmh)
        warn(unit, directive->keyword->place, "%s", directive->warning);
    if (directive->kind == DIRECTIVE_SEARCHED_REGION && starts_declaration(unit, LAST(words).place))
        warn(unit, directive->keyword->place, "'#pragma spf region' has no effect before a declaration");
    else
        place_directive(unit, directive);
}

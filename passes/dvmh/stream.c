/* Follows the program's tokens, to know what a directive stands in and before. The parser cannot tell: it meets a
 * pragma while it still looks ahead from the token before. */
#include "directives/markers.h"
#include "passes/dvmh/internal.h"

#include <stdio.h>
#include <string.h>

/* Kinds of braces, beside those of code. */
enum { AROUND_MEMBERS = 'm', AROUND_GLOBALS = 'g' };

static char innermost_bracket(const DvmhUnit *unit)
{
    return (char)(unit->brackets.count ? LAST(unit->brackets) : AROUND_GLOBALS);
}

static bool is_one_of(const char *text, const char *const *texts, int count)
{
    return strings_contain(&(Strings){(const char **)texts, count}, text);
}

static char kind_of_brace(const DvmhUnit *unit)
{
    static const char *const aggregates[] = {"struct", "union", "class"};
    const char *last = unit->recent[0], *before = unit->recent[1];
    if (*last == '"' || is_text(last, "namespace") || is_text(before, "namespace"))
        return AROUND_GLOBALS;
    return is_one_of(last, aggregates, COUNT(aggregates)) || is_one_of(before, aggregates, COUNT(aggregates))
               ? AROUND_MEMBERS
               : '{';
}

static void refuse_place(DvmhUnit *unit, const Directive *directive, const char *where)
{
    report(unit, directive->keyword->place, "'%s' %s", directive->keyword->text, where);
}

static void abandon_declaration(DvmhUnit *unit)
{
    EACH (directive, unit->before_declaration)
        refuse_place(unit, directive,
                     directive->kind == DIRECTIVE_INHERIT ? "must stand right before a function"
                                                          : "must stand right before the declaration of a variable");
    unit->before_declaration.count = 0;
}

static void await_declaration(DvmhUnit *unit, const Directive *directive)
{
    bool adds_to_inherit = directive->kind == DIRECTIVE_INHERIT && unit->before_declaration.count &&
                           LAST(unit->before_declaration)->kind == DIRECTIVE_INHERIT && !unit->declaration.count;
    if (!adds_to_inherit)
        abandon_declaration(unit);
    if (innermost_bracket(unit) == AROUND_MEMBERS && directive->kind != DIRECTIVE_INHERIT) {
        refuse_place(unit, directive, "cannot stand before a member; declare a variable instead");
    } else if (innermost_bracket(unit) == '(' && directive->kind != DIRECTIVE_BORROWED) {
        refuse_place(unit, directive, "cannot stand before a parameter, which inherits its distribution");
    } else {
        PUSH(unit->arena, unit->before_declaration, directive);
        unit->declaration = (Words){0};
        unit->declaration_depth = unit->brackets.count;
    }
}

static void place_in_code(DvmhUnit *unit, const Directive *directive)
{
    static const char *const before_bodies[] = {")", "else", "do"};
    /* The macros end in a semicolon of their own. */
    bool is_statement = directive->kind >= DIRECTIVE_REDISTRIBUTE && directive->dialect == DIALECT_PRAGMA;
    abandon_declaration(unit);
    if (unit->obeys_dvmh && innermost_bracket(unit) != '{') {
        refuse_place(unit, directive, "must stand among the statements of a function");
    } else if (is_statement && unit->before_statement.count) {
        refuse_place(unit, directive, "stands between another directive and its statement");
    } else if (is_statement && is_one_of(unit->recent[0], before_bodies, COUNT(before_bodies))) {
        refuse_place(unit, directive, "is a statement of its own; put braces around it and the statement after it");
    } else {
        Occurrence *occurrence = add_marker(unit, directive, NULL, is_statement ? "{}" : "");
        if (!is_statement)
            PUSH(unit->arena, unit->before_statement, occurrence);
        bridge_insert_code(unit->front_end);
    }
}

void place_directive(DvmhUnit *unit, const Directive *directive)
{
    if (directive->kind <= DIRECTIVE_INHERIT)
        await_declaration(unit, directive);
    else if (directive->kind != DIRECTIVE_NOTHING)
        place_in_code(unit, directive);
}

/* What the directive must be followed by, if `first` does not start it. */
static const char *missing_statement(const Directive *directive, const char *first)
{
    switch (directive->kind) {
    case DIRECTIVE_PARALLEL:
    case DIRECTIVE_COPY:
        return is_text(first, "for") ? NULL : "must stand right before a 'for' loop";
    case DIRECTIVE_REGION:
    case DIRECTIVE_HOST_SECTION:
        return is_text(first, "{") ? NULL : "must stand right before a block in braces";
    default:
        if (directive->kind >= DIRECTIVE_REDISTRIBUTE && directive->dialect == DIALECT_MACRO)
            return is_text(first, ";") ? NULL : "is a statement, and needs a ';' after it";
        return is_text(first, "}") ? "must stand right before a statement" : NULL;
    }
}

static void begin_statement(DvmhUnit *unit, const char *first)
{
    EACH (occurrence, unit->before_statement) {
        const char *complaint = missing_statement(occurrence->directive, first);
        if ((occurrence->is_misplaced = complaint != NULL))
            refuse_place(unit, occurrence->directive, complaint);
    }
    unit->before_statement.count = 0;
}

static Words declared_names(Arena *arena, Words declaration)
{
    static const char *const attributes[] = {"__attribute__", "__attribute", "asm", "__asm", "__asm__"};
    Words names = {0};
    const Word *name = NULL;
    bool is_initializer = false;
    for (int i = 0, depth = 0, skipped_from = 0; i <= declaration.count; i++) {
        const char *text = i < declaration.count ? declaration.items[i].text : ",";
        bool is_attribute = is_one_of(text, attributes, COUNT(attributes));
        if (strchr("([{", *text)) {
            bool follows_attribute = i && is_one_of(declaration.items[i - 1].text, attributes, COUNT(attributes));
            depth++;
            skipped_from = !skipped_from && (*text != '(' || follows_attribute) ? depth : skipped_from;
        } else if (strchr(")]}", *text)) {
            skipped_from = depth-- == skipped_from ? 0 : skipped_from;
        } else if (!depth && is_text(text, ",")) {
            if (name)
                PUSH(arena, names, *name);
            name = NULL;
            is_initializer = false;
        } else if (!skipped_from && !is_initializer && !is_attribute && is_name(text)) {
            name = &declaration.items[i];
        }
        is_initializer |= !depth && is_text(text, "=");
    }
    return names;
}

static void mark_variables(DvmhUnit *unit, const Directive *directive)
{
    Words names = declared_names(unit->arena, unit->declaration);
    bool is_global = innermost_bracket(unit) == AROUND_GLOBALS;
    for (int i = 0; i < names.count; i++) {
        if (directive->kind == DIRECTIVE_BORROWED) {
            PUSH(unit->arena, unit->borrowed, names.items[i].text);
            continue;
        }
        if (is_global)
            bridge_add_code(unit->front_end,
                            arena_format(unit->arena,
                                         "__attribute__((__constructor__)) static void " MARKER_CONSTRUCTOR
                                         "%d(void) {",
                                         unit->occurrences.count),
                            directive->keyword->place, false);
        add_marker(unit, directive, &names.items[i], is_global ? "{} }" : "{}");
    }
}

/* A prototype has no code, so only its tokens can tell its parameters. */
static void check_prototype(DvmhUnit *unit, const Directive *directive)
{
    EACH (mention, directive->mentions)
        if (!await_definition(unit, mention->name->text))
            report(unit, mention->name->place, "'%s' is not a parameter of the function", mention->name->text);
        else if (!is_text(unit->recent[0], ")")) /* an old-style definition */
            PUSH(unit->arena, unit->borrowed, mention->name->text);
}

static void end_declaration(DvmhUnit *unit, bool has_body)
{
    bool has_parentheses = false;
    EACH (word, unit->declaration)
        has_parentheses |= is_text(word.text, "(");
    bool is_inherit = LAST(unit->before_declaration)->kind == DIRECTIVE_INHERIT;
    if (is_inherit ? !has_parentheses
                   : has_body || unit->declaration.count < 2 || is_text(unit->declaration.items[0].text, "typedef"))
        abandon_declaration(unit);
    EACH (directive, unit->before_declaration)
        if (!is_inherit)
            mark_variables(unit, directive);
        else if (has_body)
            add_marker(unit, directive, NULL, "{}");
        else
            check_prototype(unit, directive);
    if (has_body || innermost_bracket(unit) != AROUND_GLOBALS)
        unit->head = (Words){0};
    unit->before_declaration.count = 0;
    bridge_insert_code(unit->front_end);
}

static void continue_declaration(DvmhUnit *unit, const char *text, unsigned place)
{
    bool is_outermost = unit->brackets.count == unit->declaration_depth, is_parameter = innermost_bracket(unit) == '(';
    bool is_inherit = LAST(unit->before_declaration)->kind == DIRECTIVE_INHERIT;
    if (!*text || (is_outermost && is_text(text, "}")))
        abandon_declaration(unit);
    else if (is_outermost && (is_text(text, ";") || (is_parameter && strchr(",)", *text))))
        end_declaration(unit, false);
    else if (is_outermost && is_text(text, "{") && (is_inherit || is_text(unit->recent[0], ")")))
        end_declaration(unit, true);
    else
        PUSH(unit->arena, unit->declaration, (Word){arena_format(unit->arena, "%s", text), place});
}

void dvmh_note_token(DvmhUnit *unit, const char *text, unsigned place)
{
    begin_statement(unit, text);
    if (unit->before_declaration.count)
        continue_declaration(unit, text, place);
    follow_definitions(unit, (Word){text, place}, innermost_bracket(unit) == AROUND_GLOBALS);
    if (*text && strchr("([{", *text))
        PUSH(unit->arena, unit->brackets, (char)(*text == '{' ? kind_of_brace(unit) : *text));
    else if (*text && strchr(")]}", *text) && unit->brackets.count)
        unit->brackets.count--;
    memcpy(unit->recent[1], unit->recent[0], LONGEST_KEYWORD);
    snprintf(unit->recent[0], LONGEST_KEYWORD, "%s", text);
}

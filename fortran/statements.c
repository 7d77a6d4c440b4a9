/* Joins lines into statements. */
#include "fortran/internal.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LABEL = 5 };

typedef struct {
    Arena *arena;
    FortranSource *source;
    FortranStatement *open; /* or NULL */
    LIST(char) text;
    int label, label_digits; /* for the next statement */
    char quote;              /* of the string that is open */
    int line;
} Joiner;

static void end_statement(Joiner *joiner)
{
    FortranStatement *statement = joiner->open;
    if (statement) {
        const char *text = arena_format(joiner->arena, "%.*s", joiner->text.count, joiner->text.items);
        int length = name_length(text);
        bool is_named = length && text[length] == ':' && text[length + 1] != ':';
        statement->name = is_named ? leading_name(joiner->arena, text) : NULL;
        statement->text = is_named ? text + length + 1 : text;
    }
    *joiner = (Joiner){joiner->arena, joiner->source, .text = {joiner->text.items, 0, joiner->text.capacity},
                       .line = joiner->line};
}

static void begin_statement(Joiner *joiner, int column)
{
    FortranSource *source = joiner->source;
    bool shares_line = source->statements.count && LAST(source->statements)->last_line == joiner->line;
    if (shares_line)
        LAST(source->statements)->ends_line = false;
    joiner->open = NEW(joiner->arena, FortranStatement);
    *joiner->open = (FortranStatement){.label = joiner->label,
                                       .index = source->statements.count,
                                       .first_line = joiner->line,
                                       .column = column,
                                       .starts_line = !shares_line,
                                       .ends_line = true};
    PUSH(joiner->arena, source->statements, joiner->open);
}

static void add_digit_to_label(Joiner *joiner, char letter)
{
    if (isdigit((unsigned char)letter) && joiner->label_digits++ < LONGEST_LABEL)
        joiner->label = (10 * joiner->label) + (letter - '0');
}

static void add_letter(Joiner *joiner, char letter, int column)
{
    if (!joiner->open && isdigit((unsigned char)letter)) {
        add_digit_to_label(joiner, letter);
        return;
    }
    if (!joiner->open)
        begin_statement(joiner, column);
    joiner->open->last_line = joiner->line;
    PUSH(joiner->arena, joiner->text, (char)tolower((unsigned char)letter));
}

static bool is_last_on_line(const char *rest, bool allows_comment)
{
    rest += strspn(rest, " \t");
    return !*rest || (allows_comment && *rest == '!');
}

/* Returns whether an `&` says that the statement goes on. */
static bool add_field(Joiner *joiner, const char *text, Field field)
{
    for (int i = field.begin; i < field.end; i++) {
        char letter = text[i];
        if (letter == '&' && is_last_on_line(text + i + 1, !joiner->quote))
            return true;
        if (joiner->quote ? letter != joiner->quote : isspace((unsigned char)letter))
            continue;
        if (letter == '!')
            break;
        if (letter == '"' || letter == '\'')
            joiner->quote = (char)(joiner->quote ? '\0' : letter);
        if (letter == ';')
            end_statement(joiner);
        else
            add_letter(joiner, letter, i + 1);
    }
    return false;
}

static void add_fixed_line(Joiner *joiner, const char *text)
{
    FortranForm form = joiner->source->form;
    Field field = fixed_field(text, form);
    int first = (int)strspn(text, " \t");
    bool is_continuation_mark = field.continues && first == field.begin - 1;
    if (first >= field.end || strchr(form.d_lines_are_code ? "cC*" : "cC*dD", *text) ||
        (text[first] == '!' && !is_continuation_mark))
        return;
    if (!field.continues) {
        end_statement(joiner);
        for (int i = 0; i < field.begin && i < LONGEST_LABEL; i++)
            add_digit_to_label(joiner, text[i]);
    }
    add_field(joiner, text, field);
}

static void add_free_line(Joiner *joiner, const char *text)
{
    int first = (int)strspn(text, " \t");
    if (!is_last_on_line(text, true) &&
        !add_field(joiner, text, (Field){first + (text[first] == '&'), (int)strlen(text)}))
        end_statement(joiner);
}

void read_fortran_statements(Arena *arena, FortranSource *source)
{
    Joiner joiner = {arena, source};
    bool is_in_command = false;
    for (; joiner.line < source->lines.count; joiner.line++) {
        const FortranLine *line = &source->lines.items[joiner.line];
        if (is_in_command || preprocessor_command(line, source->form))
            is_in_command = *line->text && line->text[strlen(line->text) - 1] == '\\';
        else if (!line->is_left_out)
            (source->form.is_fixed ? add_fixed_line : add_free_line)(&joiner, line->text);
    }
    end_statement(&joiner);
    read_structure(arena, source);
    read_comments(arena, source);
}

/* Directives as comment lines, in fixed and free form. */
#include "rewrite/annotation/fortran/internal.h"

#include "fortran/copy.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { FREE_WIDTH = 110, DEEPEST_INDENTATION = 36 };

const FortranLine *head_line(const DoFile *file, const FortranLoop *loop)
{
    return &file->source->lines.items[loop->head->first_line];
}

const char *macro_defined_by(const FortranSource *source, int line)
{
    const char *command = preprocessor_command(&source->lines.items[line], source->form);
    const char *rest = command ? after_prefix(command, "define") : NULL;
    return rest ? rest + strspn(rest, " \t") : NULL;
}

const char *clause_of(Arena *arena, const char *opening, Strings items)
{
    return items.count ? arena_format(arena, "%s%s)", opening, strings_join(arena, &items, ", ")) : "";
}

/* Where the loop's code first has that word, in any case; or NULL. */
static const char *first_spelling(const DoChoice *choice, const char *word, int length)
{
    for (int i = choice->loop->head->index; i <= choice->loop->end->index; i++) {
        const FortranStatement *statement = choice->file->source->statements.items[i];
        for (int line = statement->first_line; line <= statement->last_line; line++) {
            const char *at = choice->file->source->lines.items[line].text;
            for (; *at && *at != '!'; at += name_length(at) ? name_length(at) : 1)
                if (name_length(at) == length && strncasecmp(at, word, (size_t)length) == 0)
                    return at;
        }
    }
    return NULL;
}

/* A name keeps its case, since it may be a macro. */
static const char *in_case_of_loop(const DoChoice *choice, const char *text)
{
    const char *keyword = first_spelling(choice, "do", (int)strlen("do"));
    bool is_upper =
        isupper(keyword ? (unsigned char)*keyword
                        : (unsigned char)head_line(choice->file, choice->loop)->text[choice->loop->head->column - 1]);
    char *cased = arena_format(choice->arena, "%s", text);
    for (char *at = cased; *at;) {
        int length = name_length(at) ? name_length(at) : 1;
        const char *spelling = first_spelling(choice, at, length);
        for (int i = 0; i < length; i++, at++)
            *at = (char)(spelling ? spelling[i] : is_upper ? toupper((unsigned char)*at) : *at);
    }
    return cased;
}

static const char *lines_of(const DoChoice *choice, const char *sentinel, const char *text)
{
    Arena *arena = choice->arena;
    FortranForm form = choice->file->source->form;
    const char *head = head_line(choice->file, choice->loop)->text, *lines = "";
    int indentation = form.is_fixed ? 0 : (int)strspn(head, " \t");
    indentation = indentation < DEEPEST_INDENTATION ? indentation : DEEPEST_INDENTATION;
    int width = !form.is_fixed ? FREE_WIDTH - indentation : form.width < FIXED_WIDTH ? form.width : FIXED_WIDTH;
    Strings pieces = wrap_fortran(arena, in_case_of_loop(choice, text), width - FIXED_MARGIN);
    for (int i = 0; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        int length = (int)strlen(piece) - (form.is_fixed && piece[strlen(piece) - 1] == ' ');
        lines = arena_format(arena, "%s%.*s%-*s%c%.*s%s\n", lines, indentation, head,
                             form.is_fixed ? FIXED_MARGIN - 1 : 0, in_case_of_loop(choice, sentinel), i ? '&' : ' ',
                             length, piece, !form.is_fixed && i + 1 < pieces.count ? "&" : "");
    }
    return lines;
}

void add_directive_before(const DoChoice *choice, const char *sentinel, const char *text)
{
    size_t at = head_line(choice->file, choice->loop)->offset;
    add_edit(choice->arena, choice->file->edited, at, at, lines_of(choice, sentinel, text));
}

void add_directive_after(const DoChoice *choice, const char *sentinel, const char *text)
{
    EditedFile *file = choice->file->edited;
    size_t at = next_line_start(file, choice->file->source->lines.items[choice->loop->end->last_line].offset);
    add_edit(choice->arena, file, at, at, lines_of(choice, sentinel, text));
}

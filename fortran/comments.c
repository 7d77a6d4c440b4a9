/* Finds the comments that are directives, joins their lines and cuts them into tokens. */
#include "fortran/internal.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
    FortranSentinel sentinel;
    Field field;
    bool goes_on;  /* it ends in `&` */
    bool is_tight; /* no blank is implied between it and the line before */
    bool is_cut;
} Piece;

typedef struct {
    Arena *arena;
    FortranSource *source;
    FortranComment *open; /* or NULL */
    bool goes_on;
    LIST(char) text;
    LIST(FortranToken) places; /* of each letter */
} Gatherer;

/* What follows the sentinel, or NULL if the line has none. */
static const char *find_sentinel(const char *text, FortranForm form, FortranSentinel *sentinel)
{
    static const char *const names[] = {"dvm$", "$omp", "$ "};
    const char *sign = text + strspn(text, " \t");
    bool is_comment = *sign == '!' ? !form.is_fixed || sign - text != FIXED_MARGIN - 1
                                   : form.is_fixed && sign == text && *sign && strchr("cC*", *sign);
    if (after_prefix(sign, CARRIED_SENTINEL)) {
        *sentinel = SENTINEL_DVM;
        return sign + strlen(CARRIED_SENTINEL);
    }
    for (int i = 0; is_comment && i < COUNT(names); i++)
        if (strncasecmp(sign + 1, names[i], strlen(names[i])) == 0) {
            *sentinel = (FortranSentinel)i;
            return sign + 1 + strlen(names[i]);
        }
    return NULL;
}

static bool read_piece(const char *text, FortranForm form, Piece *piece)
{
    const char *rest = find_sentinel(text, form, &piece->sentinel);
    if (!rest)
        return false;
    int size = (int)(rest - text + (long)strcspn(rest, "!")), first = (int)(rest - text + (long)strspn(rest, " \t"));
    Field *field = &piece->field;
    if (form.is_fixed && rest - text == FIXED_MARGIN - 1) {
        *field = fixed_field(text, form);
        size = field->begin + (int)strcspn(text + field->begin, "!");
        piece->is_cut = field->end + (int)strcspn(text + field->end, "(),") < size;
        field->end = field->end < size ? field->end : size;
    } else if (*rest == '+' && strstr(text, CARRIED_SENTINEL "+")) {
        *field = (Field){first + 1, size, true};
    } else {
        piece->is_tight = text[first] == '&';
        *field = (Field){first + piece->is_tight, size, piece->is_tight};
    }
    int last = field->end;
    while (last > field->begin && isspace((unsigned char)text[last - 1]))
        last--;
    piece->goes_on = last > field->begin && text[last - 1] == '&';
    field->end = piece->goes_on ? last - 1 : field->end;
    return true;
}

static int token_length(const char *text)
{
    int length = name_length(text);
    if (length)
        return length;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    if (length)
        return length;
    return after_any_prefix(text, ":: **") ? 2 : 1;
}

static void end_comment(Gatherer *gatherer)
{
    if (!gatherer->open)
        return;
    if (gatherer->goes_on)
        gatherer->open->fault = "the directive ends in '&', but no line continues it";
    PUSH(gatherer->arena, gatherer->text, '\0');
    for (const char *at = gatherer->text.items; *(at += strspn(at, " \t\r\f")); at += token_length(at)) {
        FortranToken token = gatherer->places.items[at - gatherer->text.items];
        token.text = arena_format(gatherer->arena, "%.*s", token_length(at), at);
        PUSH(gatherer->arena, gatherer->open->tokens, token);
    }
    gatherer->open = NULL;
    gatherer->goes_on = false;
    gatherer->text.count = gatherer->places.count = 0;
}

static void add_letter(Gatherer *gatherer, char letter, int line, int column)
{
    PUSH(gatherer->arena, gatherer->text, letter);
    PUSH(gatherer->arena, gatherer->places, (FortranToken){NULL, line, column});
}

static void add_piece(Gatherer *gatherer, Piece piece, int line, int next)
{
    FortranComment *open = gatherer->open;
    const FortranSource *source = gatherer->source;
    int code = next < source->statements.count ? source->statements.items[next]->first_line : line;
    if (!open || open->sentinel != piece.sentinel || open->next != next || (open->last_line < code && code < line) ||
        (!piece.field.continues && !gatherer->goes_on)) {
        end_comment(gatherer);
        open = gatherer->open = NEW(gatherer->arena, FortranComment);
        *open = (FortranComment){piece.sentinel, .first_line = line, .next = next};
        if (piece.field.continues)
            open->fault = gatherer->source->form.is_fixed
                              ? "this line continues no directive; column 6 of a first line must be blank"
                              : "this line continues no directive";
        PUSH(gatherer->arena, gatherer->source->comments, open);
    }
    const char *text = gatherer->source->lines.items[line].text;
    for (int i = piece.field.begin; i < piece.field.end; i++)
        add_letter(gatherer, text[i], line, i + 1);
    open->last_line = line;
    open->is_cut |= piece.is_cut;
    gatherer->goes_on = piece.goes_on;
}

void read_comments(Arena *arena, FortranSource *source)
{
    Gatherer gatherer = {arena, source};
    bool was_full = false;
    for (int i = 0, next = 0; i < source->lines.count; i++) {
        while (next < source->statements.count && source->statements.items[next]->last_line < i)
            next++;
        Piece piece = {0};
        if (source->lines.items[i].is_left_out || !read_piece(source->lines.items[i].text, source->form, &piece))
            continue;
        /* A name may be split between two lines. */
        if (gatherer.open && !was_full && !(piece.is_tight && gatherer.goes_on))
            add_letter(&gatherer, ' ', i, 1);
        add_piece(&gatherer, piece, i, next);
        was_full = source->form.is_fixed && piece.field.end - piece.field.begin == source->form.width - FIXED_MARGIN;
    }
    end_comment(&gatherer);
}

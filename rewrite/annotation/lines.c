#include "rewrite/annotation/lines.h"

#include "driver/arguments.h"

#include <string.h>

enum { WIDEST_LINE = 110 };

/* What the conditions of a plan may use. Addresses and sizes are exact as `double`s, which cannot overflow. */
static const struct {
    const char *name, *definition;
} macros[] = {
    {"HEDDLE_APART",
     "/* Whether the elements from a[a_first] up to a[a_end] and from b[b_first] up to b[b_end] do not overlap. */\n"
     "#define HEDDLE_AT(p, i) ((double)(unsigned long)(p) + (double)(i) * (double)sizeof *(p))\n"
     "#define HEDDLE_APART(a, a_first, a_end, b, b_first, b_end) \\\n"
     "\t(HEDDLE_AT(a, a_end) <= HEDDLE_AT(b, b_first) || HEDDLE_AT(b, b_end) <= HEDDLE_AT(a, a_first))\n"},
    {"HEDDLE_MIN", "#define HEDDLE_MIN(a, b) ((a) < (b) ? (a) : (b))\n"},
    {"HEDDLE_MAX", "#define HEDDLE_MAX(a, b) ((a) > (b) ? (a) : (b))\n"},
    {"HEDDLE_FLOOR", "/* The quotient, rounded down. */\n"
                     "#define HEDDLE_FLOOR(a, b) ((long)(a) / (long)(b) - ((long)(a) % (long)(b) < 0))\n"},
    {"HEDDLE_FITS", "/* Whether a long can hold the value. */\n"
                    "#define HEDDLE_FITS(x) ((x) > -9e18 && (x) < 9e18)\n"},
};

/* The last place within `room` at which a line is best folded: after `&&`, or else between clauses. */
static size_t fold_point(const char *line, size_t room)
{
    size_t best = 0;
    for (size_t i = 0, depth = 0; line[i] && (i < room || !best); i++) {
        depth += (size_t)(line[i] == '(') - (line[i] == ')');
        if (line[i] == ' ' && i > 2 &&
            ((depth <= 1 && starts_with(line + i - 2, "&&")) || (!depth && line[i - 1] == ')' && line[i + 1] != '{')))
            best = i;
    }
    return best;
}

static const char *laid_out(Arena *arena, const Node *node, const char *line)
{
    const char *indentation = indentation_at(arena, node->text->file, node->begin), *text = indentation;
    const char *continuation = line[0] == '#' ? " \\" : "";
    size_t room = WIDEST_LINE - (strlen(indentation) < WIDEST_LINE / 2 ? strlen(indentation) : WIDEST_LINE / 2);
    for (size_t length; strlen(line) > room && (length = fold_point(line, room)); line += length + 1)
        text = arena_format(arena, "%s%.*s%s\n%s%s", text, (int)length, line, continuation, indentation,
                            indentation_step(arena, node->text->file));
    return arena_format(arena, "%s%s\n", text, line);
}

void add_before(Arena *arena, Node *node, Version version, const char *line)
{
    Strings *before = &node->lines[version].before;
    PUSH(arena, *before, NULL);
    memmove((void *)(before->items + 1), (const void *)before->items, sizeof line * (size_t)(before->count - 1));
    before->items[0] = laid_out(arena, node, line);
}

void add_after(Arena *arena, Node *node, Version version, const char *line)
{
    PUSH(arena, node->lines[version].after, laid_out(arena, node, line));
}

void add_statement_before(Arena *arena, Node *node, Version version, const char *line)
{
    add_before(arena, node, version, line);
    node->lines[version].needs_braces = node->parent->kind != CXCursor_CompoundStmt;
}

void add_statement_after(Arena *arena, Node *node, Version version, const char *line)
{
    add_after(arena, node, version, line);
    node->lines[version].needs_braces = node->parent->kind != CXCursor_CompoundStmt;
}

void add_block(Arena *arena, Node *first, Node *last, Version version, const char *directive)
{
    if (first != last || first->kind != CXCursor_CompoundStmt || first->lines[version].before.count) {
        add_before(arena, first, version, "{");
        add_after(arena, last, version, "}");
    }
    add_before(arena, first, version, directive);
}

/* `file` takes the place of the node's own unless it is NULL. */
static void insert_lines(Arena *arena, const Node *node, Version version, EditedFile *file)
{
    const Lines *lines = &node->lines[version];
    EditedFile *target = file || !node->text ? file : node->text->file;
    const char *outer = lines->needs_braces ? indentation_at(arena, target, node->parent->begin) : NULL;
    if (outer || lines->before.count)
        add_edit(arena, target, offset_before(node), offset_before(node),
                 arena_format(arena, "%s%s%s", outer ? outer : "", outer ? "{\n" : "",
                              strings_join(arena, &lines->before, "")));
    EACH (child, node->children)
        insert_lines(arena, child, version, file);
    if (outer || lines->after.count)
        add_edit(arena, target, offset_after(node), offset_after(node),
                 arena_format(arena, "%s%s%s", strings_join(arena, &lines->after, ""), outer ? outer : "",
                              outer ? "}\n" : ""));
}

void add_guard(Arena *arena, Node *loop, Strings conditions)
{
    EditedFile scratch = {.original = loop->text->file->original};
    loop->lines[IN_COPY].needs_braces = false;
    insert_lines(arena, loop, IN_COPY, &scratch);
    Contents all = edited_contents(arena, &scratch);
    size_t begin = offset_before(loop), end = all.size - (scratch.original.size - offset_after(loop));
    add_before(arena, loop, IN_PLACE, arena_format(arena, "if (%s) {", strings_join(arena, &conditions, " && ")));
    add_after(arena, loop, IN_PLACE, "} else { " FALLBACK_MARK);
    PUSH(arena, loop->lines[IN_PLACE].after, arena_format(arena, "%.*s", (int)(end - begin), all.bytes + begin));
    add_after(arena, loop, IN_PLACE, "}");
    /* Compilers warn of an `if` with an `else` that is the whole of another `if`. */
    loop->lines[IN_PLACE].needs_braces = loop->parent->kind == CXCursor_IfStmt;
}

static bool defines(Arena *arena, const Text *text, const char *name)
{
    const char *words = arena_format(arena, "define %s ", name);
    EACH (token, text->tokens)
        if (token.directive && starts_with(token.directive, words))
            return true;
    return false;
}

static void define_macros(Arena *arena, const Text *text)
{
    EditedFile *file = text->file;
    const char *all = "";
    for (int i = 0; i < COUNT(macros); i++) {
        bool is_used = false;
        EACH (edit, file->edits)
            is_used |= strstr(edit.text, macros[i].name) != NULL;
        const char *definition = macros[i].definition, *tab = strchr(definition, '\t');
        if (tab)
            definition = arena_format(arena, "%.*s%s%s", (int)(tab - definition), definition,
                                      indentation_step(arena, file), tab + 1);
        if (is_used && !defines(arena, text, macros[i].name))
            all = arena_format(arena, "%s%s", all, definition);
    }
    if (!*all)
        return;
    /* The definitions go before any directive for the declaration that follows. */
    size_t offset = (size_t)offset_after_includes(text);
    EditedFile later = *file;
    file->edits.count = file->edits.capacity = 0;
    add_edit(arena, file, offset, offset,
             arena_format(arena, offset > line_start(file, text->tokens.items[0].begin) ? "\n%s" : "%s\n", all));
    EACH (edit, later.edits)
        add_edit(arena, file, edit.begin, edit.end, edit.text);
}

void make_edits(Tree *tree)
{
    EACH (unit, tree->units)
        insert_lines(tree->arena, unit, IN_PLACE, NULL);
    EACH (text, tree->texts)
        define_macros(tree->arena, text);
}

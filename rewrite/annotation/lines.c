#include "rewrite/annotation/lines.h"

#include "toolchain/system/arguments.h"

#include <string.h>

enum { WIDEST_LINE = 110 };

/* Whether a line may be folded at this blank: after `&&`, `||` or a comma, or between clauses. */
static bool can_fold_at(const char *blank, int depth)
{
    return blank[-1] == ',' || starts_with(blank - 2, "&&") || starts_with(blank - 2, "||") ||
           (!depth && blank[-1] == ')' && blank[1] != '{');
}

/* The last of the places within `room` that lie in the fewest parentheses, or else the first beyond; 0 if there is
 * none. `*depth` counts those that are open, first at the line's start and then at that place. */
static size_t fold_point(const char *line, size_t room, int *depth)
{
    size_t best = 0;
    int open = *depth;
    for (size_t i = 0; line[i] && (i < room || !best); i++) {
        open += (line[i] == '(') - (line[i] == ')');
        if (line[i] == ' ' && i > 2 && can_fold_at(line + i, open) && (!best || open <= *depth)) {
            best = i;
            *depth = open;
        }
    }
    return best;
}

static const char *laid_out(Arena *arena, const Node *node, const char *line)
{
    const char *indentation = indentation_at(arena, node->text->file, node->begin), *text = indentation;
    const char *continuation = line[0] == '#' ? " \\" : "";
    size_t room = WIDEST_LINE - (strlen(indentation) < WIDEST_LINE / 2 ? strlen(indentation) : WIDEST_LINE / 2);
    int depth = 0;
    /* The source's own text may have literals, which must stay whole. */
    bool can_fold = !strpbrk(line, "\"'");
    for (size_t length; can_fold && strlen(line) > room && (length = fold_point(line, room, &depth));
         line += length + 1)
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

void make_edits(Tree *tree)
{
    EACH (unit, tree->units)
        insert_lines(tree->arena, unit, IN_PLACE, NULL);
    EACH (text, tree->texts)
        add_definitions(tree->arena, text);
}

#include "rewrite/annotation/placement.h"

#include "toolchain/system/arguments.h"

#include <string.h>

static int first_token(const Node *node)
{
    return token_from(node->text, node->begin);
}

static bool is_token(const Text *text, int index, const char *word)
{
    return index >= 0 && index < text->tokens.count && token_is(text, text->tokens.items[index], word);
}

static bool is_code(const Text *text, int index)
{
    const Token *token = index >= 0 && index < text->tokens.count ? &text->tokens.items[index] : NULL;
    return !token || (!token->is_comment && !token->directive && !token->is_skipped);
}

static int next_code(const Text *text, int index, int direction)
{
    do
        index += direction;
    while (!is_code(text, index));
    return index;
}

bool begins_with(const Node *node, const char *word)
{
    return is_token(node->text, first_token(node), word);
}

/* The semicolon or the closing bracket that ends what begins at `index`, or the brace that closes a block there. */
static int closing_token(const Text *text, int index)
{
    bool is_block = is_token(text, index, "{");
    for (int depth = 0; index < text->tokens.count; index = next_code(text, index, 1)) {
        const Token *token = &text->tokens.items[index];
        char sign = token->end - token->begin == 1 ? text->file->original.bytes[token->begin] : ' ';
        depth += (sign == '(' || sign == '[' || sign == '{') - (sign == ')' || sign == ']' || sign == '}');
        if (depth < 0 || (!depth && (is_block || sign == ';')))
            break;
    }
    return index;
}

const char *text_on_one_line(const Text *text, int begin, int end)
{
    const char *joined = "";
    for (Token token = token_after(text, begin); token.begin < end; token = token_after(text, begin)) {
        joined = arena_format(text->arena, "%s%s%s", joined, *joined && begin < token.begin ? " " : "",
                              text_between(text, token.begin, token.end));
        begin = token.end;
    }
    return joined;
}

const char *text_of(const Node *node)
{
    const Text *text = node->text;
    int end = closing_token(text, first_token(node));
    bool is_written_out = end < text->tokens.count && node->parent->text == text && node->parent->begin < node->begin;
    EACH (other, node->parent->children)
        is_written_out &= other == node || other->begin != node->begin;
    return is_written_out ? text_on_one_line(text, node->begin, text->tokens.items[end].begin) : NULL;
}

const char *enclosed_text(Arena *arena, const Node *node)
{
    const char *text = text_of(node);
    /* A macro is one word, but may stand for a sum. */
    bool is_whole = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_IntegerLiteral;
    return is_whole && !text[strspn(text, WORD_BYTES)] ? text : arena_format(arena, "(%s)", text);
}

/* The last token of a statement, or -1 if its text does not show it. */
static int last_token(const Node *node)
{
    enum CXCursorKind kind = node->kind;
    if ((is_loop(node) && kind != CXCursor_DoStmt) || kind == CXCursor_IfStmt || kind == CXCursor_SwitchStmt ||
        kind == CXCursor_LabelStmt || kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt ||
        kind == CXCursor_UnexposedStmt)
        return node->children.count && LAST(node->children)->text == node->text ? last_token(LAST(node->children)) : -1;
    int first = first_token(node);
    if (kind == CXCursor_DoStmt && is_token(node->text, first, "do")) {
        int body = last_token(node->children.items[0]);
        first = body < 0 ? node->text->tokens.count : next_code(node->text, body, 1);
    }
    int last = closing_token(node->text, first);
    bool is_block = is_token(node->text, first, "{");
    if (!is_token(node->text, last, is_block ? "}" : ";") || (is_block && kind != CXCursor_CompoundStmt))
        return -1;
    /* Macros may stand for its brackets. */
    unsigned end;
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(node->cursor)), NULL, NULL, NULL, &end);
    return (int)end <= node->text->tokens.items[last].end ? last : -1;
}

static bool directive_starts(const Text *text, int index, const char *words)
{
    return text->tokens.items[index].directive && starts_with(text->tokens.items[index].directive, words);
}

bool follows_directive(const Node *node, const char *words)
{
    for (int i = first_token(node) - 1; !is_code(node->text, i); i--)
        if (directive_starts(node->text, i, words))
            return true;
    return false;
}

bool holds_directive(const Node *node, const char *words)
{
    for (int i = first_token(node), last = last_token(node); i < last; i++)
        if (directive_starts(node->text, i, words))
            return true;
    return false;
}

bool is_in_fallback(const Node *node)
{
    for (; node && node->text; node = node->parent)
        if (node->kind == CXCursor_CompoundStmt && is_token(node->text, first_token(node) + 1, FALLBACK_MARK))
            return true;
    return false;
}

static const char *const loop_hints[] = {"pragma unroll ",       "pragma nounroll ",   "pragma unroll_and_jam ",
                                         "pragma clang loop ",   "pragma GCC unroll ", "pragma GCC ivdep ",
                                         "pragma GCC novector ", "pragma acc ",        "pragma omp ",
                                         "pragma dvm "};

bool has_loop_hint(const Node *loop)
{
    bool has_hint = loop->parent->kind == CXCursor_UnexposedStmt;
    for (int i = 0; i < COUNT(loop_hints); i++)
        has_hint |= follows_directive(loop, loop_hints[i]);
    return has_hint;
}

/* The first token of a statement together with the pragmas that belong to it. */
static int leading_token(const Node *node)
{
    const Text *text = node->text;
    int first = first_token(node);
    for (int i = first - 1; !is_code(text, i); i--) {
        bool belongs = directive_starts(text, i, "pragma heddle ") || directive_starts(text, i, "pragma spf ");
        for (int k = 0; k < COUNT(loop_hints); k++)
            belongs |= directive_starts(text, i, loop_hints[k]);
        first = belongs ? i : first;
    }
    return first;
}

size_t offset_before(const Node *node)
{
    return line_start(node->text->file, node->text->tokens.items[leading_token(node)].begin);
}

/* The first token that is not a comment on the line of token `index`, or on the next line. */
static int after_comments(const Text *text, int index)
{
    do
        index++;
    while (index < text->tokens.count && text->tokens.items[index].is_comment &&
           !text->tokens.items[index].starts_line);
    return index;
}

size_t offset_after(const Node *node)
{
    const Text *text = node->text;
    return next_line_start(text->file, text->tokens.items[after_comments(text, last_token(node)) - 1].end);
}

/* Whether the parenthesis at `index` is the first that closes in the statement's text. */
static bool closes_head(const Node *statement, int index)
{
    const Text *text = statement->text;
    int opening = first_token(statement);
    while (opening < index && !is_token(text, opening, "("))
        opening = next_code(text, opening, 1);
    return opening < index &&
           closing_bracket(text, text->tokens.items[opening]).begin == text->tokens.items[index].begin;
}

bool follows_plain_text(const Node *node)
{
    const Text *text = node->text;
    int before = next_code(text, first_token(node), -1);
    if (before < 0 || is_token(text, before, ";") || is_token(text, before, "{") || is_token(text, before, "}"))
        return true;
    const Node *earlier = neighbour(node, -1);
    if (node->parent->kind == CXCursor_CompoundStmt || !node->parent->text)
        return earlier && last_token(earlier) != before && is_token(text, before, ")") &&
               is_token(text, next_code(text, first_token(earlier), 1), "(") &&
               closing_token(text, next_code(text, first_token(earlier), 1) + 1) == before;
    if (is_token(text, before, ")"))
        return node->parent->text == text && closes_head(node->parent, before);
    return is_token(text, before, ":") || is_token(text, before, "else") || is_token(text, before, "do");
}

const char *obstacle_before(const Node *node)
{
    const Node *earlier = neighbour(node, -1);
    int first = first_token(node);
    for (const Node *outer = node->parent; outer->parent; outer = outer->parent)
        if (clang_isExpression(outer->kind))
            return "it lies within an expression";
    bool shares_macro = (earlier && earlier->text == node->text && earlier->begin >= node->begin) ||
                        (node->parent->text == node->text && node->parent->begin >= node->begin);
    if (shares_macro || first == node->text->tokens.count)
        return "it lies inside a macro";
    if (!node->text->tokens.items[first].starts_line)
        return "it does not begin its line, and a directive needs a line of its own";
    return follows_plain_text(node) ? NULL : "a macro stands just before it";
}

/* Whether the conditional groups between two tokens are complete, and no other directive changes what follows. */
static bool is_self_contained(const Text *text, int first, int last)
{
    int depth = 0;
    for (int i = first; i <= last; i++) {
        const char *directive = text->tokens.items[i].starts_line ? text->tokens.items[i].directive : NULL;
        if (!directive || starts_with(directive, "pragma "))
            continue;
        bool opens = starts_with(directive, "if"), closes = starts_with(directive, "endif");
        if ((!opens && (!depth || !(closes || starts_with(directive, "el")))) || strstr(directive, "_OPENMP") ||
            strstr(directive, "_DVMH") || strstr(directive, "__clang") || strstr(directive, "__GNUC"))
            return false;
        depth += opens - closes;
    }
    return !depth;
}

/* Whether a macro puts some of what follows the node into its text. */
static bool swallows_next(const Node *node, int end)
{
    for (; node->parent && node->parent->text; node = node->parent)
        for (int i = 0; i + 1 < node->parent->children.count; i++)
            if (node->parent->children.items[i] == node)
                return node->parent->children.items[i + 1]->text == node->text &&
                       node->parent->children.items[i + 1]->begin < end;
    return false;
}

const char *obstacle_around(const Node *node)
{
    const Text *text = node->text;
    if (obstacle_before(node))
        return obstacle_before(node);
    int last = last_token(node), next = after_comments(text, last);
    if (last < 0 || swallows_next(node, text->tokens.items[last].end))
        return "it ends inside a macro";
    if (!is_self_contained(text, leading_token(node), last))
        return "a preprocessor directive within it could make it another loop";
    return next < text->tokens.count && text->tokens.items[next].starts_line
               ? NULL
               : "it does not end its line, and a closing brace needs a line of its own";
}

bool are_adjacent(const Node *first, const Node *second)
{
    bool is_clear = neighbour(first, 1) == second && first->text == second->text;
    for (int i = last_token(first) + 1; is_clear && i < first_token(second); i++)
        is_clear = first->text->tokens.items[i].is_comment && !first->text->tokens.items[i].directive;
    return is_clear;
}

/* Whether a directive may stand where a loop does, and how many of its inner loops it may cover. */
#include "rewrite/annotation/fortran/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool has_word(const FortranComment *comment, int index, const char *word)
{
    return index < comment->tokens.count && strcasecmp(comment->tokens.items[index].text, word) == 0;
}

/* 1 if the comment opens a block that may run in parallel, and -1 if it closes one. */
static int change_of_depth(Arena *arena, const FortranComment *comment)
{
    const char *words = "";
    for (int i = 0; i < comment->tokens.count && name_length(comment->tokens.items[i].text); i++)
        words = arena_format(arena, "%s%s", words, in_lower_case(arena, comment->tokens.items[i].text));
    bool closes = after_prefix(words, "end");
    words += closes ? strlen("end") : 0;
    bool is_block = comment->sentinel == SENTINEL_DVM
                        ? after_prefix(words, "region") != NULL
                        : after_any_prefix(words, "parallel target teams") &&
                              !after_any_prefix(words, "paralleldo parallelloop targetupdate targetenter targetexit") &&
                              !strstr(words, "distribute");
    return !is_block || comment->sentinel == SENTINEL_CONDITIONAL ? 0 : closes ? -1 : 1;
}

static bool governs_loop(const FortranComment *comment, const FortranLoop *loop)
{
    if (comment->next != loop->head->index || comment->sentinel == SENTINEL_CONDITIONAL)
        return false;
    if (comment->sentinel == SENTINEL_DVM)
        return has_word(comment, 0, "parallel") || has_word(comment, 0, "remote_access");
    return comment->tokens.count && strncasecmp(comment->tokens.items[0].text, "end", strlen("end")) != 0 &&
           !has_word(comment, 0, "threadprivate") && !has_word(comment, 0, "declare") &&
           !has_word(comment, 0, "barrier");
}

const char *existing_fortran_directive(const DoFile *file, const FortranLoop *loop)
{
    SCOPED_ARENA *arena = arena_new();
    int depth = 0;
    bool is_under = false, holds = false;
    EACH (comment, file->source->comments) {
        if (comment->next < loop->head->unit->first->index || comment->next > loop->end->index)
            continue;
        if (governs_loop(comment, loop))
            return "it has a directive already";
        for (const FortranLoop *outer = loop->parent; outer; outer = outer->parent)
            is_under |= governs_loop(comment, outer);
        depth += comment->next <= loop->head->index ? change_of_depth(arena, comment) : 0;
        holds |= comment->next > loop->head->index;
    }
    return is_under || depth > 0 ? "it runs under a directive already" : holds ? "it has a directive inside it" : NULL;
}

static bool is_pure_unit(const DoFile *file, const FortranUnit *unit)
{
    if (!unit || unit->kind != FORTRAN_PROCEDURE)
        return false;
    /* Only its interface says so. */
    if (after_prefix(unit->first->text, "moduleprocedure")) {
        const FortranSymbol *own = find_fortran_symbol(scope_of_unit(file->global, unit->host), unit->name);
        return own && !has_fortran_attribute(own, "IMPURE") &&
               (has_fortran_attribute(own, "PURE") || has_fortran_attribute(own, "ELEMENTAL"));
    }
    const char *text = unit->first->text, *end = strstr(text, "subroutine");
    end = end ? end : strstr(text, "function");
    size_t length = end ? (size_t)(end - text) : 0;
    bool says_so =
        memmem(text, length, "pure", strlen("pure")) || memmem(text, length, "elemental", strlen("elemental"));
    return (says_so && !memmem(text, length, "impure", strlen("impure"))) || is_pure_unit(file, unit->host);
}

/* Where the labels of a `goto` or an arithmetic `if` begin, or NULL. */
static const char *labels_of(const char *text)
{
    const char *rest = after_condition(text);
    return isdigit((unsigned char)*rest) ? rest : is_fortran_assignment(rest) ? NULL : after_prefix(rest, "goto");
}

static bool has_label(const FortranSource *source, const FortranLoop *loop, long label)
{
    for (int i = loop->head->index + 1; i <= loop->end->index; i++)
        if (source->statements.items[i]->label == label)
            return true;
    return false;
}

static bool jumps_out(const FortranSource *source, const FortranLoop *loop, const char *labels)
{
    labels += *labels == '(';
    bool is_out = !isdigit((unsigned char)*labels);
    for (char *rest; isdigit((unsigned char)*labels); labels = rest + (*rest == ','))
        is_out |= !has_label(source, loop, strtol(labels, &rest, 10));
    return is_out;
}

/* Whether an `exit` or `cycle` leaves the iteration of `loop` by another way than its end. */
static bool leaves_construct(const FortranStatement *statement, const FortranLoop *loop, const char *text)
{
    const char *name = after_any_prefix(text, "exit cycle");
    const FortranStatement *target = statement->loop->head;
    if (name && *name)
        for (target = statement;
             target && (target->kind == FORTRAN_BRANCH || !target->name || strcmp(target->name, name) != 0);)
            target = target->enclosure;
    return name && (!target || target->index < loop->head->index + (*text == 'e'));
}

static bool has_jumps_out(const FortranSource *source, const FortranLoop *loop)
{
    for (int i = loop->head->index + 1; i <= loop->end->index; i++) {
        const FortranStatement *statement = source->statements.items[i];
        const char *text = after_condition(statement->text), *labels = labels_of(statement->text);
        if (statement->kind != FORTRAN_ACTION || is_fortran_assignment(text))
            continue;
        bool has_alternate_return = after_prefix(text, "call") && (strstr(text, "(*") || strstr(text, ",*"));
        if (labels ? jumps_out(source, loop, labels)
                   : after_prefix(text, "return") || has_alternate_return || leaves_construct(statement, loop, text))
            return true;
    }
    return false;
}

bool follows_jump(const DoChoice *choice, const FortranStatement *statement, bool needs_label)
{
    for (int i = choice->loop->head->index + 1; i < statement->index; i++) {
        const FortranStatement *earlier = choice->file->source->statements.items[i];
        if (earlier->kind == FORTRAN_ACTION &&
            (labels_of(earlier->text) || (!needs_label && after_prefix(after_condition(earlier->text), "cycle"))))
            return true;
    }
    return false;
}

/* Whether the loop's two ends lie in different branches of an `#if`, or it changes a macro. */
static bool is_cut_by_preprocessor(const FortranSource *source, const FortranLoop *loop)
{
    int depth = 0;
    for (int i = loop->head->first_line; i <= loop->end->last_line; i++) {
        const char *command = preprocessor_command(&source->lines.items[i], source->form);
        if (!command)
            continue;
        depth += (after_prefix(command, "if") != NULL) - (after_prefix(command, "endif") != NULL);
        if (depth < 0 || (!depth && after_prefix(command, "el")) || after_any_prefix(command, "define undef"))
            return true;
    }
    return depth != 0;
}

/* Such as `!dir$ unroll`. */
static bool follows_other_directive(const FortranSource *source, const FortranLoop *loop)
{
    int first = loop->head->index ? source->statements.items[loop->head->index - 1]->last_line + 1 : 0;
    for (int i = first; i < loop->head->first_line; i++) {
        const char *text = source->lines.items[i].text + strspn(source->lines.items[i].text, " \t");
        static const char *const sentinels[] = {"dir$", "gcc$", "$acc", "$cuf"};
        for (int k = 0; *text && k < COUNT(sentinels); k++)
            if (strncasecmp(text + 1, sentinels[k], strlen(sentinels[k])) == 0)
                return true;
    }
    return false;
}

const char *check_place(const DoChoice *choice)
{
    const FortranSource *source = choice->file->source;
    const FortranLoop *loop = choice->loop;
    const FortranSymbol *counter = find_fortran_symbol(choice->scope, loop->counter);
    if (head_line(choice->file, loop)->is_included || source->lines.items[loop->end->last_line].is_included)
        return "it lies in an included file, which other program units may include";
    if (!loop->head->starts_line || !loop->end->ends_line)
        return "it shares its first or last line with other code";
    if (loop->parent && loop->parent->end == loop->end)
        return "it shares its last statement with the loop around it; give it an `end do` of its own";
    if (loop->head->label)
        return "its `do` has a label, and a jump there would miss the directive; put the label on a `continue`";
    if (!counter || !after_prefix(counter->type, "INTEGER"))
        return "a directive needs a counter that is an integer variable";
    if (is_pure_unit(choice->file, loop->head->unit))
        return "a pure procedure may have no parallel directive";
    for (const FortranLoop *outer = loop->parent; outer; outer = outer->parent)
        if (outer->is_concurrent)
            return "a `do concurrent` may hold no parallel directive";
    if (is_cut_by_preprocessor(source, loop))
        return "a line for the preprocessor changes a macro in it, or parts its two ends";
    if (follows_other_directive(source, loop))
        return "another directive must stay just before it";
    return has_jumps_out(source, loop)
               ? "the loop of a directive may not be left by `exit`, `cycle`, `return` or `goto`"
               : NULL;
}

/* A directive evaluates the heads of inner loops beforehand, even where the root has no iterations. */
static bool can_be_counted_early(const DoChoice *choice, const FortranLoop *inner)
{
    EACH (reference, choice->references) {
        const FortranSymbol *symbol = reference.symbol;
        if (reference.statement != inner->head || reference.is_assigned)
            continue;
        bool is_intrinsic = symbol && has_fortran_attribute(symbol, "INTRINSIC");
        bool may_trap = is_intrinsic ? !after_any_prefix(reference.name, "size lbound ubound min max")
                                     : reference.subscripts.count || reference.component_subscripts.count;
        if (!symbol || may_trap || has_varying_value(choice, &reference) || has_fortran_attribute(symbol, "OPTIONAL"))
            return false;
    }
    for (const char *sign = inner->head->text; (sign = strchr(sign, '/')); sign++)
        if (sign[1] < '1' || sign[1] > '9')
            return false;
    const FortranSymbol *counter = find_fortran_symbol(choice->scope, inner->counter);
    return counter && after_prefix(counter->type, "INTEGER");
}

void match_do_band(DoChoice *choice)
{
    const FortranSource *source = choice->file->source;
    JsonList planned = list_at(choice->arena, choice->plan, "band");
    PUSH(choice->arena, choice->band, choice->loop);
    while (choice->band.count < planned.count) {
        const FortranLoop *inner = tightly_nested_loop(source, LAST(choice->band));
        if (!inner || !inner->counter || inner->head->label ||
            head_line(choice->file, inner)->number != number_at(planned.items[choice->band.count], "line") ||
            !can_be_counted_early(choice, inner) || has_jumps_out(source, inner) ||
            follows_other_directive(source, inner))
            return;
        PUSH(choice->arena, choice->band, inner);
    }
}

/* A libFuzzer target for directives/. An input is a dialect and a directive's tokens, with blanks between them. */
#include "directives/directive.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "a parsed directive breaks this: %s\n", condition);
    abort();
}

static bool is_within(const Directive *directive, const Word *first, int count)
{
    return first >= directive->words.items && count > 0 &&
           first + count <= directive->words.items + directive->words.count;
}

/* A position in Fortran has an offset even where none is written. */
static bool is_unwritten_offset(const Directive *directive, const Expression *expression)
{
    EACH (mention, directive->mentions)
        EACH (subscript, mention->subscripts)
            if (subscript.kind == SUBSCRIPT_LINEAR && subscript.low == expression)
                return is_in_fortran(directive) && !expression->count;
    return false;
}

/* A compiler pastes the expression into code of its own. */
static void check_expression(const Directive *directive, const Expression *expression)
{
    REQUIRE(is_within(directive, expression->first, expression->count) || is_unwritten_offset(directive, expression));
    int depth = 0;
    for (const Word *word = expression->first; word != expression->first + expression->count; word++) {
        bool is_sign = !word->text[1];
        depth += (is_sign && strchr("([", *word->text)) - (is_sign && strchr(")]", *word->text));
        REQUIRE(depth >= 0 && !(is_sign && strchr("{};", *word->text)));
    }
    REQUIRE(depth == 0);
}

static void check_mention(const Directive *directive, const Mention *mention)
{
    REQUIRE(mention->name ? is_within(directive, mention->name, 1) && is_name(mention->name->text)
                          : mention == directive->subject);
    REQUIRE(mention->subscripts.count <= MOST_DIMENSIONS);
    REQUIRE(mention->operand + 2 + mention->subscripts.count <= directive->operand_count);
    EACH (subscript, mention->subscripts)
        REQUIRE(subscript.kind != SUBSCRIPT_LINEAR ||
                (subscript.counter >= 0 && subscript.counter < directive->counters.count));
}

static void check_directive(Arena *arena, const Directive *directive)
{
    REQUIRE(is_within(directive, directive->keyword, 1));
    REQUIRE(directive->kind != DIRECTIVE_PARALLEL || directive->counters.count || directive->numbers.count == 1);
    EACH (expression, directive->expressions)
        check_expression(directive, expression);
    EACH (mention, directive->mentions)
        check_mention(directive, mention);
    EACH (clause, directive->clauses)
        REQUIRE(is_within(directive, clause->spelling.first, clause->spelling.count) &&
                *spell(arena, clause->spelling));

    /* The plugin reads what the front end has written. */
    ParseFault fault;
    const Directive *again = directive_from_text(arena, directive_to_text(arena, directive), &fault);
    REQUIRE(again && again->kind == directive->kind && again->operand_count == directive->operand_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SCOPED_ARENA *arena = arena_new();
    char *text = memcpy(arena_allocate(arena, size + 1), bytes, size);
    for (char *blank = text; (blank = strchr(blank, ' '));)
        *blank = '\n';
    ParseFault fault;
    const Directive *directive = directive_from_text(arena, text, &fault);
    if (directive)
        check_directive(arena, directive);
    else
        REQUIRE(fault.message && *fault.message && fault.word >= 0 && (size_t)fault.word <= size);
    return 0;
}

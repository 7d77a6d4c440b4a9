/* Subscripts, alignments and reductions, which all dialects spell alike. */
#include "directives/reader.h"

#include <string.h>

/* The index of the counter that `word` names, or -1. */
static int counter_named(const Directive *directive, const Word *word)
{
    for (int i = 0; i < directive->counters.count; i++)
        if (strcmp(directive->counters.items[i]->text, word->text) == 0)
            return i;
    return -1;
}

static int add_counter(Reader *reader)
{
    const Word *name = read_name(reader);
    if (counter_named(reader->directive, name) >= 0)
        refuse(reader, name, "'%s' names two dimensions", name->text);
    PUSH(reader->arena, reader->directive->counters, name);
    return reader->directive->counters.count - 1;
}

static Mention *read_values(Reader *reader)
{
    Mention *values = read_mention(reader, NULL);
    PUSH(reader->arena, values->subscripts, (Subscript){SUBSCRIPT_WHOLE, values->name});
    return values;
}

void as_format(Reader *reader, Subscript *subscript)
{
    static const char *const names[][4] = {{"block", "genblock", "wgtblock", "multblock"},
                                           {"BLOCK", "GENBLOCK", "WGTBLOCK", "MULT_BLOCK"},
                                           {"block", "gen_block", "wgt_block", "mult_block"}};
    const char *const *own = names[is_in_fortran(reader->directive) ? 2 : reader->directive->dialect == DIALECT_MACRO];
    if (take(reader, "*"))
        return;
    if (comes(reader, 0, "indirect") || comes(reader, 0, "derived"))
        refuse(reader, here(reader), "the format '%s' is valid DVMH, but Heddle does not support it",
               here(reader)->text);
    int format = take_one_of(reader, own, COUNT(names[0]));
    if (format < 0) {
        expected(reader, arena_format(reader->arena, "'%s', '%s', '%s', '%s' or '*'", own[0], own[1], own[2], own[3]));
        return;
    }
    subscript->kind = (SubscriptKind)(SUBSCRIPT_BLOCK + format);
    if (subscript->kind == SUBSCRIPT_BLOCK)
        return;
    expect(reader, "(");
    if (subscript->kind != SUBSCRIPT_MULTBLOCK)
        subscript->values = read_values(reader);
    if (subscript->kind == SUBSCRIPT_WGTBLOCK)
        expect(reader, ",");
    if (subscript->kind != SUBSCRIPT_GENBLOCK)
        subscript->low = read_expression(reader);
    expect(reader, ")");
}

void as_axis(Reader *reader, Subscript *subscript)
{
    subscript->kind = SUBSCRIPT_LINEAR;
    subscript->counter = add_counter(reader);
}

/* Whether all operators outside brackets, after a first sign, are among `allowed`. */
static bool has_only_operators(const Word *words, int count, const char *allowed)
{
    for (int i = 0, depth = 0; i < count; i++) {
        const char *text = words[i].text;
        bool is_operator = strchr("+-*/%<>=!&|^?", *text) && strcmp(text, "->") != 0;
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        if (is_operator && !depth && (text[1] || !strchr(i ? allowed : "+-", *text)))
            return false;
    }
    return true;
}

static bool is_balanced(const Word *words, int count)
{
    int depth = 0;
    for (int i = 0; i < count; i++)
        depth += (strchr("([", *words[i].text) != NULL) - (strchr(")]", *words[i].text) != NULL);
    return !depth;
}

/* The one word of the next `count` that names a counter: -1 if there is none, and `count` if there are several. */
static int find_counter(const Reader *reader, int count)
{
    int found = -1;
    for (int i = 0; i < count; i++) {
        bool is_member = i && (comes(reader, i - 1, ".") || comes(reader, i - 1, "->"));
        if (!is_member && counter_named(reader->directive, here(reader) + i) >= 0)
            found = found < 0 ? i : count;
    }
    return found;
}

void as_position(Reader *reader, Subscript *subscript)
{
    int count = measure_expression(reader), before = find_counter(reader, count), after = count - before - 1;
    if (before < 0) {
        subscript->kind = SUBSCRIPT_SINGLE;
        subscript->low = take_expression(reader, count);
        return;
    }
    const Word *first = here(reader);
    bool is_negated = before == 1 && comes(reader, 0, "-");
    bool is_scaled = before > 1 && comes(reader, before - 1, "*") && has_only_operators(first, before - 1, "*");
    bool is_shifted = after > 1 && has_only_operators(first + before + 1, after, "+-*/%") &&
                      (comes(reader, before + 1, "+") || comes(reader, before + 1, "-"));
    if ((before && !is_negated && !is_scaled) || (after && !is_shifted) || !is_balanced(first, before)) {
        refuse(reader, first, "a subscript with a counter must have the form 'a * i + b', in that order");
        return;
    }
    subscript->kind = SUBSCRIPT_LINEAR;
    subscript->is_negated = is_negated;
    subscript->counter = counter_named(reader->directive, first + before);
    subscript->scale = is_scaled ? take_expression(reader, before - 1) : NULL;
    reader->next += 1 + (before > 0);
    subscript->low = is_shifted ? take_expression(reader, after) : NULL;
}

void as_range(Reader *reader, Subscript *subscript)
{
    subscript->kind = SUBSCRIPT_RANGE;
    subscript->low = read_expression(reader);
    subscript->high = take(reader, ":") ? read_expression(reader) : subscript->low;
}

void as_tie(Reader *reader, Subscript *subscript)
{
    subscript->kind = SUBSCRIPT_LINEAR;
    subscript->is_negated = take(reader, "-");
    const Word *name = read_name(reader);
    subscript->counter = counter_named(reader->directive, name);
    if (subscript->counter < 0)
        refuse(reader, name, "'%s' is not a counter that the directive names", name->text);
}

Subscripts read_subscripts(Reader *reader, SubscriptForm *form)
{
    if (is_in_fortran(reader->directive))
        return read_fortran_subscripts(reader, form);
    Subscripts subscripts = {0};
    while (comes(reader, 0, "[")) {
        Subscript subscript = {SUBSCRIPT_WHOLE, here(reader)};
        if (subscripts.count == MOST_DIMENSIONS)
            refuse(reader, subscript.at, "a directive may have at most %d dimensions", MOST_DIMENSIONS);
        if (take(reader, "[") && !comes(reader, 0, "]"))
            form(reader, &subscript);
        expect(reader, "]");
        PUSH(reader->arena, subscripts, subscript);
    }
    return subscripts;
}

static Subscripts read_some_subscripts(Reader *reader, SubscriptForm *form)
{
    const char *bracket = is_in_fortran(reader->directive) ? "(" : "[";
    if (!comes(reader, 0, bracket))
        expect(reader, bracket);
    return read_subscripts(reader, form);
}

static void read_corner(Reader *reader, Mention *mention)
{
    if ((mention->has_corners = take(reader, "("))) {
        expect(reader, "corner");
        expect(reader, ")");
    }
}

Expressions read_extents(Reader *reader)
{
    Subscripts subscripts = read_subscripts(reader, as_range);
    Expressions extents = {0};
    EACH (subscript, subscripts) {
        if (!subscript.low || subscript.high != subscript.low)
            refuse(reader, subscript.at, "expected one expression between these brackets");
        PUSH(reader->arena, extents, subscript.low);
    }
    return extents;
}

Mention *new_mention(Reader *reader, const Word *name)
{
    Mention *mention = NEW(reader->arena, Mention);
    mention->name = name;
    PUSH(reader->arena, reader->directive->mentions, mention);
    return mention;
}

Mention *read_mention(Reader *reader, SubscriptForm *form)
{
    bool is_element = reader->directive->dialect == DIALECT_MACRO && take(reader, "(");
    Mention *mention = new_mention(reader, read_name(reader));
    if (is_element) {
        mention->element = read_extents(reader);
        expect(reader, ")");
    }
    if (form)
        mention->subscripts = read_subscripts(reader, form);
    return mention;
}

Mention *read_subscripted(Reader *reader, SubscriptForm *form)
{
    Mention *mention = read_mention(reader, NULL);
    mention->subscripts = read_some_subscripts(reader, form);
    return mention;
}

Mention *read_variable(Reader *reader)
{
    Mention *mention = new_mention(reader, read_name(reader));
    mention->means_variable = true;
    return mention;
}

void read_counters(Reader *reader)
{
    Subscripts axes = read_some_subscripts(reader, as_axis);
    EACH (axis, axes)
        if (axis.kind == SUBSCRIPT_WHOLE)
            refuse(reader, axis.at, "expected the counter of a loop between these brackets");
}

void read_distribution(Reader *reader)
{
    reader->directive->is_distributed = true;
    reader->directive->subject->subscripts = read_some_subscripts(reader, as_format);
}

void read_alignment(Reader *reader, const char *with)
{
    Directive *directive = reader->directive;
    if (directive->subject)
        directive->subject->subscripts = read_some_subscripts(reader, as_axis);
    expect(reader, with);
    directive->base = read_subscripted(reader, as_position);
    unsigned used = 0;
    EACH (subscript, directive->base->subscripts) {
        if (subscript.kind != SUBSCRIPT_LINEAR || reader->fault.message)
            continue;
        if (used >> subscript.counter & 1)
            refuse(reader, subscript.at, "'%s' stands in two subscripts",
                   directive->counters.items[subscript.counter]->text);
        used |= 1U << subscript.counter;
    }
}

Mention *read_reduction(Reader *reader, const char *const *names)
{
    int kind = take_one_of(reader, names, REDUCE_MAXLOC + 1);
    if (kind < 0)
        expected(reader,
                 arena_format(reader->arena, "a reduction (%s)",
                              strings_join(reader->arena, &(Strings){(const char **)names + 1, REDUCE_MAXLOC}, ", ")));
    expect(reader, "(");
    Mention *mention = read_variable(reader);
    mention->reduction = kind < 0 ? REDUCE_NOTHING : (ReductionKind)kind;
    if (kind >= REDUCE_MINLOC) {
        expect(reader, ",");
        mention->position = read_variable(reader);
        mention->position_count = take(reader, ",") ? read_expression(reader) : NULL;
    }
    expect(reader, ")");
    return mention;
}

Mention *read_clause_item(Reader *reader, ClauseKind kind, SubscriptForm *otherwise)
{
    Mention *mention;
    switch (kind) {
    case CLAUSE_PRIVATE:
        return read_variable(reader);
    case CLAUSE_SHADOW_RENEW:
    case CLAUSE_SHADOW_COMPUTE:
        mention = read_mention(reader, as_range);
        read_corner(reader, mention);
        return mention;
    case CLAUSE_ACROSS:
        if (comes(reader, 1, ":") && (take(reader, "out") || take(reader, "in")))
            expect(reader, ":");
        return read_subscripted(reader, as_range);
    case CLAUSE_REMOTE_ACCESS:
        return read_mention(reader, as_position);
    case CLAUSE_TIE:
        return read_subscripted(reader, as_tie);
    default:
        return read_mention(reader, otherwise);
    }
}

Clause *begin_clause(Reader *reader, ClauseKind kind, const Word *first)
{
    Clause *clause = NEW(reader->arena, Clause);
    *clause = (Clause){kind, {first}};
    PUSH(reader->arena, reader->directive->clauses, clause);
    return clause;
}

void end_clause(Reader *reader, Clause *clause)
{
    clause->spelling.count = (int)(here(reader) - clause->spelling.first);
}

void read_interval_numbers(Reader *reader)
{
    bool is_exit = reader->directive->kind == DIRECTIVE_EXIT_INTERVAL;
    if (!is_exit && is_at_end(reader))
        return;
    do
        PUSH(reader->arena, reader->directive->numbers, read_expression(reader));
    while (is_exit && take(reader, ","));
}

void read_clause_items(Reader *reader, Clause *clause, Mention *(*read_item)(Reader *, ClauseKind))
{
    enum { CUDA_BLOCK_RANK = 3 };
    bool is_fortran = is_in_fortran(reader->directive);
    int most_numbers = clause->kind == CLAUSE_CUDA_BLOCK ? CUDA_BLOCK_RANK : clause->kind == CLAUSE_STAGE;
    do {
        if (most_numbers)
            PUSH(reader->arena, clause->numbers, read_expression(reader));
        else if (clause->kind != CLAUSE_TARGETS)
            PUSH(reader->arena, clause->mentions, read_item(reader, clause->kind));
        else if (take(reader, is_fortran ? "cuda" : "CUDA"))
            clause->allows_devices = true;
        else if (!take(reader, is_fortran ? "host" : "HOST"))
            expected(reader, is_fortran ? "'host' or 'cuda'" : "'HOST' or 'CUDA'");
    } while ((!most_numbers || clause->numbers.count < most_numbers) && take(reader, ","));
}

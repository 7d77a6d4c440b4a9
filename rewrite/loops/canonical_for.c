/* while-to-for: gathers a loop's first value, bound and step in the head of a `for`. */
#include "rewrite/loops/counters.h"
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"
#include "toolchain/system/arguments.h"

#include <string.h>

typedef struct {
    Syntax *loop;
    LoopParts parts;
    Nodes tests; /* the operands of the condition's `&&` */
    Entity *counter;
    Syntax *step;
} Conversion;

static void add_tests(Arena *arena, Nodes *tests, Syntax *condition)
{
    condition = bare(condition);
    if (binary_kind(condition) != CXBinaryOperator_LAnd) {
        PUSH(arena, *tests, condition);
        return;
    }
    add_tests(arena, tests, child_of(condition, 0));
    add_tests(arena, tests, child_of(condition, 1));
}

/* What the test compares the counter with, or NULL. */
static Syntax *bound_in(const Syntax *test, const Entity *counter)
{
    enum CXBinaryOperatorKind kind = binary_kind(test);
    if (kind < CXBinaryOperator_LT || kind > CXBinaryOperator_NE || kind == CXBinaryOperator_EQ)
        return NULL;
    return variable_named_by(child_of(test, 0)) == counter   ? child_of(test, 1)
           : variable_named_by(child_of(test, 1)) == counter ? child_of(test, 0)
                                                             : NULL;
}

static void find_step(RewriteJob *job, Conversion *conversion)
{
    Nodes statements =
        statements_of(job->arena, conversion->parts.step ? conversion->parts.step : conversion->parts.body);
    EACH (statement, statements)
        EACH_NODE (node, statement) {
            Entity *variable = assigned_place(node) ? advance_by(node).variable : NULL;
            if (variable && bound_in(conversion->tests.items[0], variable) && always_runs(node, statement)) {
                conversion->counter = variable;
                conversion->step = node;
            }
        }
    if (!conversion->counter)
        refuse_at(job, conversion->loop, "no variable that the condition compares is stepped in every pass");
    if (!is_plain_scalar(conversion->counter))
        refuse_at(job, conversion->step, "the counter `%s` may be reached from elsewhere", conversion->counter->name);
    if (is_floating_type(declared_type(conversion->counter)))
        refuse_at(job, conversion->step, "the counter `%s` is not an integer", conversion->counter->name);
    const Syntax *amount = advance_by(conversion->step).amount;
    if (amount && !is_fixed_during(job, amount, effects_of(job, conversion->loop)))
        refuse_at(job, amount, "the step `%s` may change while the loop runs", quoted(job, amount));
}

static bool are_same_step(const Syntax *first, const Syntax *second)
{
    Advance one = advance_by(first), other = advance_by(second);
    return one.variable == other.variable && one.sign == other.sign && are_same_expression(one.amount, other.amount);
}

/* A `continue` will run the step, so one must stand right before it now. Returns those. */
static Nodes steps_before_continues(RewriteJob *job, const Conversion *conversion)
{
    Nodes steps = {0};
    EACH_NODE (node, conversion->parts.body) {
        if (node->kind != CXCursor_ContinueStmt || target_of_jump(node) != conversion->loop)
            continue;
        Syntax *before = sibling_of(node, -1);
        if (!before || before == conversion->step || !are_same_step(before, conversion->step))
            refuse_at(job, node, "this `continue` does not come right after the step of `%s`",
                      conversion->counter->name);
        PUSH(job->arena, steps, before);
    }
    return steps;
}

static void take_step_from_body(RewriteJob *job, const Conversion *conversion)
{
    const Syntax *step = conversion->step, *holder = enclosing_statement(step);
    const char *name = conversion->counter->name;
    Nodes steps = steps_before_continues(job, conversion);
    EACH (use, conversion->counter->uses) {
        bool is_step = is_within(use, step);
        EACH (other, steps)
            is_step |= is_within(use, other);
        if (is_step || !is_within(use, conversion->parts.body))
            continue;
        if (usage_of(use) == USED_FOR_WRITING || usage_of(use) == USED_FOR_UPDATE)
            refuse_at(job, use, "`%s` is changed here too", name);
        if (use->order > holder->order)
            refuse_at(job, use, "`%s` is used after its step", name);
    }
    for (const Syntax *later = holder; later && is_within(later, conversion->parts.body); later = sibling_of(later, 1))
        if (first_jump(later))
            refuse_at(job, first_jump(later), "the loop may end between the step of `%s` and its test", name);
    require_same_meaning(job, step, conversion->parts.condition);
    EACH (other, steps)
        remove_statement(job, other);
    if (holder == step)
        remove_statement(job, step);
    else if (unary_kind(step) == CXUnaryOperator_PostInc || unary_kind(step) == CXUnaryOperator_PostDec)
        replace_expression(job, step, name_phrase(name));
    else
        refuse_at(job, step, "the new value of `%s` is used here", name);
}

static bool may_declare_in_head(const Tree *tree)
{
    const char *standard = find_word(&tree->source->flags, "-std=");
    return !strings_contain(&tree->source->flags, "-ansi") &&
           !(standard && (strstr(standard, "89") || strstr(standard, "90")));
}

/* Takes the statement before the loop if that sets the counter, and returns its text. */
static const char *take_start(RewriteJob *job, const Conversion *conversion)
{
    Syntax *setter = sibling_of(conversion->loop, -1), *value;
    if (conversion->parts.start || variable_set_by(setter, &value) != conversion->counter ||
        first_write(effects_of(job, value)) || macro_call_at(job->tree, setter->begin))
        return "";
    Span span = statement_span(job, setter);
    EACH (directive, job->tree->text->directives)
        if (directive.begin > token_before(job->tree->text, span.begin).begin &&
            directive.begin < conversion->loop->begin)
            return "";
    if (setter->kind == CXCursor_DeclStmt) {
        bool is_needed_later = LAST(conversion->counter->uses)->order > conversion->loop->last;
        if (is_needed_later || !may_declare_in_head(job->tree))
            return "";
    }
    remove_span(job, span);
    return text_between(job->tree->text, span.begin, span.end - 1);
}

static bool has_call(const Syntax *expression)
{
    EACH_NODE (node, expression)
        if (node->kind == CXCursor_CallExpr)
            return true;
    return false;
}

/* The tighter of the two bounds in `i < n && i < m`. */
static const char *joint_bound(RewriteJob *job, const Conversion *conversion)
{
    const Syntax *first = conversion->tests.items[0], *second = conversion->tests.items[1];
    const Syntax *one = bound_in(first, conversion->counter), *other = bound_in(second, conversion->counter);
    enum CXBinaryOperatorKind kind = binary_kind(first);
    if (conversion->tests.count > 2 || kind != binary_kind(second) || kind == CXBinaryOperator_NE ||
        one->place != other->place || !is_integer_type(one->type) || !are_same_type(one->type, other->type) ||
        !are_same_type(bare(one)->type, bare(other)->type) || !fits_in(bare(one)->type, one->type))
        refuse_at(job, second, "the tests of `%s` are not of one kind", conversion->counter->name);
    if (!is_safe_to_evaluate(other, one))
        refuse_at(job, other, "`%s` may not be valid unless the test before it holds", quoted(job, other));
    bool is_upper = (kind == CXBinaryOperator_LT || kind == CXBinaryOperator_LE) == (one->place == 1);
    const char *left = operand_text(job, phrase_of(job, one), BINDS_AS_SUM);
    const char *right = operand_text(job, phrase_of(job, other), BINDS_AS_SUM);
    return arena_format(job->arena, "%s %c %s ? %s : %s", left, is_upper ? '<' : '>', right, left, right);
}

/* Gives a bound that is not plain a variable before the loop. Returns whether it had to. */
static bool settle_bound(RewriteJob *job, const Conversion *conversion)
{
    EACH (test, conversion->tests) {
        const Syntax *bound = bound_in(test, conversion->counter);
        if (!bound)
            refuse_at(job, test, "`%s` does not compare `%s` with a bound", quoted(job, test),
                      conversion->counter->name);
        if (!is_fixed_during(job, bound, effects_of(job, conversion->loop)))
            refuse_at(job, bound, "the bound `%s` may change while the loop runs", quoted(job, bound));
    }
    const Syntax *first = conversion->tests.items[0], *bound = bound_in(first, conversion->counter);
    if (conversion->tests.count == 1 && (!has_call(bound) || !is_integer_type(bound->type)))
        return false;
    const char *value = conversion->tests.count > 1 ? joint_bound(job, conversion)
                                                    : operand_text(job, phrase_of(job, bound), BINDS_AS_ASSIGNMENT);
    const char *name = fresh_name(job, arena_format(job->arena, "%s_end", conversion->counter->name));
    const char *type = calls_library(bare(bound), "strlen") ? "size_t" : type_name_of(job, bare(bound));
    surround_statement(job, conversion->loop, arena_format(job->arena, "const %s %s = %s;", type, name, value), NULL);
    const char *sign = text_from_clang(job->arena, clang_getBinaryOperatorKindSpelling(binary_kind(first)));
    const char *counter = conversion->counter->name;
    replace_expression(job, conversion->parts.condition,
                       name_phrase(arena_format(job->arena, "%s %s %s", bound->place ? counter : name, sign,
                                                bound->place ? name : counter)));
    return true;
}

void make_canonical_for(RewriteJob *job)
{
    Conversion conversion = {chosen_loop(job)};
    const Syntax *loop = conversion.loop;
    LoopParts parts = conversion.parts = parts_of_loop(job->tree, loop);
    if (!parts.condition)
        refuse_at(job, loop, "the loop has no condition");
    if (first_entrance(parts.body))
        refuse_at(job, first_entrance(parts.body), "control can enter the body of the loop here");
    add_tests(job->arena, &conversion.tests, parts.condition);
    find_step(job, &conversion);
    bool is_while = loop->kind == CXCursor_WhileStmt;
    const char *start = take_start(job, &conversion);
    if (is_while)
        replace_text(job, loop->begin, loop->begin + (int)strlen("while"), "for");
    int head = token_after(job->tree->text, parts.head.begin).begin,
        tail = token_before(job->tree->text, parts.head.end).end;
    replace_text(job, head, head, arena_format(job->arena, "%s%s", start, is_while ? "; " : ""));
    if (!settle_bound(job, &conversion) && parts.step)
        refuse_at(job, loop, "the loop already has its step and a plain bound in its head");
    if (!parts.step) {
        take_step_from_body(job, &conversion);
        replace_text(job, tail, tail,
                     arena_format(job->arena, "%s %s", is_while ? ";" : "", source_of(job, conversion.step)));
    }
    checked_findings(job, loop);
    job->title = arena_format(job->arena, "Count `%s` to one fixed bound in a `for` loop", conversion.counter->name);
}

/* distribute: cuts a loop's body into loops of their own, between the statements that carry a dependence and the rest.
 */
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/order.h"
#include "rewrite/loops/rewrites.h"

#include <string.h>

enum { MOST_STATEMENTS = 200 };

typedef struct {
    RewriteJob *job;
    Counted counted;
    Levels levels;
    json_object *entry;
    Nodes statements;
    const char **obstacles; /* to a cut before each statement */
    const Syntax **culprits;
    bool *carries; /* by pairs of statements */
} Cutting;

static void forbid(Cutting *cutting, int cut, const Syntax *culprit, const char *reason)
{
    if (!cutting->obstacles[cut]) {
        cutting->obstacles[cut] = reason;
        cutting->culprits[cut] = culprit;
    }
}

static void keep_declarations_with_uses(Cutting *cutting)
{
    EACH (statement, cutting->statements)
        EACH_NODE (node, statement)
            for (int cut = statement->place; node->entity && cut > 0; cut--) {
                const Syntax *declaration = node->entity->declaration;
                if (is_within(declaration, cutting->counted.parts.body) &&
                    declaration->order < cutting->statements.items[cut]->order)
                    forbid(cutting, cut, node,
                           arena_format(cutting->job->arena, "`%s` carries a value from one part to the other",
                                        node->entity->name));
            }
}

/* What stands above a call would run on past the pass in which that ends the program. */
static void keep_work_with_stops(Cutting *cutting)
{
    EACH (statement, cutting->statements) {
        const Syntax *stop = first_stop(effects_of(cutting->job, statement));
        for (int cut = statement->place; stop && cut > 0; cut--)
            forbid(cutting, cut, stop,
                   arena_format(cutting->job->arena, "`%s` might not return", quoted(cutting->job, stop)));
    }
}

static void weigh_pair(Cutting *cutting, int upper, int lower, const Touch *first, const Touch *second)
{
    RewriteJob *job = cutting->job;
    int meetings[1];
    if (!may_conflict(job, &cutting->levels, first, second, meetings))
        return;
    const Entity *variable = first->variable == second->variable ? first->variable : NULL;
    Syntax *body = cutting->counted.parts.body;
    bool is_private = variable && is_private_to(job->tree, variable, body, cutting->counted.loop);
    bool is_harmless = variable && (is_private || (variable->is_automatic && is_within(variable->declaration, body)) ||
                                    lists_name(job->arena, cutting->entry, "reduction", variable->name) ||
                                    lists_name(job->arena, cutting->entry, "private", variable->name));
    /* Arrays that may overlap get a test at run time. */
    bool is_tested = (first->pointer || second->pointer) && (first->pointer || first->variable) &&
                     (second->pointer || second->variable) && !are_same_expression(first->pointer, second->pointer);
    cutting->carries[upper * cutting->statements.count + lower] |=
        meetings[0] != MEETS_SAME && !is_harmless && !is_tested;
    for (int cut = upper + 1; (meetings[0] & MEETS_EARLIER) && cut <= lower; cut++) {
        Nodes rest = {cutting->statements.items + cut, cutting->statements.count - cut};
        if (!cutting->obstacles[cut] && (!is_private || is_read_first(job->tree, variable, rest)))
            forbid(cutting, cut, second->node, describe_conflict(job, first, second));
    }
}

static void weigh_statements(Cutting *cutting)
{
    shared_effects(cutting->job, cutting->counted.parts.body);
    EACH (upper, cutting->statements) {
        Touches above = shared_effects(cutting->job, upper);
        for (const Syntax *lower = upper; lower; lower = sibling_of(lower, 1)) {
            Touches below = shared_effects(cutting->job, lower);
            EACH (first, above)
                EACH (second, below)
                    weigh_pair(cutting, upper->place, lower->place, &first, &second);
        }
    }
}

static bool carries(const Cutting *cutting, int begin, int end)
{
    for (int upper = begin; upper < end; upper++)
        for (int lower = upper; lower < end; lower++)
            if (cutting->carries[upper * cutting->statements.count + lower])
                return true;
    return false;
}

static int next_cut(const Cutting *cutting, int cut)
{
    do
        cut++;
    while (cut < cutting->statements.count && cutting->obstacles[cut]);
    return cut;
}

static void cut_before(const Cutting *cutting, int cut)
{
    RewriteJob *job = cutting->job;
    const Tree *tree = job->tree;
    const Syntax *loop = cutting->counted.loop, *body = cutting->counted.parts.body,
                 *next = cutting->statements.items[cut];
    statement_span(job, next);
    int begin = after_trailing_comments(tree, statement_span(job, cutting->statements.items[cut - 1]).end);
    int end = begin + (int)strspn(tree->text->bytes + begin, " \t\r\n");
    const char *closing =
        begins_line(tree, end) ? arena_format(job->arena, "\n%s", indentation_of(job, body->end - 1)) : " ";
    const char *head = text_between(tree->text, loop->begin, body->begin + 1);
    const char *opening = begins_line(tree, end) ? arena_format(job->arena, "\n%s", indentation_of(job, end)) : " ";
    replace_text(job, begin, end,
                 arena_format(job->arena, "%s}%s%s%s", closing, separator_at(job, loop), head, opening));
}

/* Makes the cuts that set free statements apart from others, and returns their number. */
static int cut_where_it_helps(const Cutting *cutting)
{
    int made = 0;
    for (int begin = 0, cut = next_cut(cutting, 0); cut < cutting->statements.count; cut = next_cut(cutting, cut)) {
        int end = next_cut(cutting, cut);
        if (carries(cutting, begin, end) && !(carries(cutting, begin, cut) && carries(cutting, cut, end))) {
            cut_before(cutting, begin = cut);
            made++;
        }
    }
    return made;
}

void distribute_loop(RewriteJob *job)
{
    Cutting cutting = {job, counted_loop(job, chosen_loop(job))};
    const Syntax *loop = cutting.counted.loop;
    cutting.statements = statements_of(job->arena, cutting.counted.parts.body);
    int count = cutting.statements.count;
    if (count < 2 || count > MOST_STATEMENTS)
        refuse_at(job, loop, "the body of the loop does not have between 2 and %d statements", MOST_STATEMENTS);
    require_no_jumps(job, loop, false);
    cutting.levels = (Levels){{&cutting.counted}, {&cutting.counted}, 1, effects_of(job, loop)};
    cutting.entry = checked_findings(job, loop);
    cutting.obstacles = NEW_ARRAY(job->arena, const char *, count);
    cutting.culprits = NEW_ARRAY(job->arena, const Syntax *, count);
    cutting.carries = NEW_ARRAY(job->arena, bool, (count * count));
    keep_declarations_with_uses(&cutting);
    weigh_statements(&cutting);
    keep_work_with_stops(&cutting);
    /* A loop of nothing but declarations or empty statements is of no use. */
    for (int cut = 1; cut < count; cut++)
        if (cutting.statements.items[cut]->kind == CXCursor_NullStmt ||
            cutting.statements.items[cut - 1]->kind == CXCursor_DeclStmt)
            forbid(&cutting, cut, loop, "one of the loops would do nothing");
    if (next_cut(&cutting, 0) == count)
        refuse_at(job, cutting.culprits[count - 1], "%s", cutting.obstacles[count - 1]);
    int made = cut_where_it_helps(&cutting);
    job->title = "Move the statements that carry a dependence into a loop of their own";
    for (int cut = next_cut(&cutting, 0); !made && cut < count; cut = next_cut(&cutting, cut)) {
        cut_before(&cutting, cut);
        job->title = "Give each statement a loop of its own";
    }
    surround_statement(job, loop, NULL, NULL);
}

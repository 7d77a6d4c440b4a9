/* Takes `parallel`, `private` and `reduction` at the user's word. The other clauses say what Heddle derives itself. */
#include "transform/directives/markers.h"

#include "analysis/assertions.h"
#include "transform/canonical.h"
#include "transform/pragmas.h"

static const Operator operators[] = {[REDUCE_SUM] = OP_SUM, [REDUCE_PRODUCT] = OP_PRODUCT, [REDUCE_AND] = OP_AND,
                                     [REDUCE_OR] = OP_OR,   [REDUCE_XOR] = OP_XOR,         [REDUCE_MIN] = OP_MIN,
                                     [REDUCE_MAX] = OP_MAX, [REDUCE_MINLOC] = OP_MIN,      [REDUCE_MAXLOC] = OP_MAX};

typedef struct {
    Program *program;
    const Marker *marker;
    LLVMBasicBlockRef header;
} Target;

static void add(Target target, LLVMValueRef variable, Assertion assertion)
{
    assertion.line = target.marker->position.line;
    assertion.is_directive = true;
    anchor_assertion(target.program, target.header, variable, assertion);
}

/* Whether the directive admits conflicts in memory, whose order the analysis must then work out for itself. So does one
 * whose variables cannot be found, as in a lambda. */
static bool admits_conflicts(const Marker *marker)
{
    EACH (mention, marker->directive->mentions)
        if (mention->position || (mention->means_variable && !address_of(marker, mention)))
            return true;
    EACH (clause, marker->directive->clauses)
        EACH (mention, clause->mentions)
            if (clause->kind == CLAUSE_REMOTE_ACCESS && !address_of(marker, mention))
                return true;
    return marker->directive->kind == DIRECTIVE_COPY || find_clause(marker->directive, CLAUSE_ACROSS);
}

/* The older macros have no `private`, and Fortran needs none outside regions. Both were made for processes, each with
 * its own copy of all that is not distributed, so a nest may use that as scratch. */
static bool vouches_only_for_named(const Directive *directive)
{
    return directive->dialect == DIALECT_MACRO || directive->dialect == DIALECT_OLDER_FORTRAN;
}

static void assert_independence(Target target, const Mention *array, Assertion assertion)
{
    assertion.is_named = vouches_only_for_named(target.marker->directive);
    assertion.kind = admits_conflicts(target.marker) ? ASSERT_HINT : ASSERT_INDEPENDENT;
    bool has_array = assertion.is_named && assertion.kind == ASSERT_INDEPENDENT;
    add(target, has_array ? address_of(target.marker, array) : NULL, assertion);
}

static void assert_copy(Target target, const Mention *mention)
{
    Arena *arena = target.program->arena;
    const char *name = mention->name->text;
    const char *text = mention->reduction ? arena_format(arena, "reduction(%s(%s))", mention->name[-2].text, name)
                                          : arena_format(arena, "private(%s)", name);
    /* A position is right only if the analysis sees how it goes with its extreme. */
    AssertionKind kind = mention->position ? ASSERT_HINT : mention->reduction ? ASSERT_REDUCTION : ASSERT_PRIVATE;
    add(target, kind == ASSERT_HINT ? NULL : address_of(target.marker, mention),
        (Assertion){kind, operators[mention->reduction], text, .means_variable = true, .is_named = true});
}

static void assert_clause(Target target, const Clause *clause)
{
    Arena *arena = target.program->arena;
    bool has_copies = clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_REDUCTION,
         vouches = clause->kind == CLAUSE_SHADOW_RENEW && vouches_only_for_named(target.marker->directive);
    if (!has_copies && !vouches && clause->kind != CLAUSE_REMOTE_ACCESS) {
        add(target, NULL, (Assertion){ASSERT_HINT, .text = spell(arena, clause->spelling)});
        return;
    }
    EACH (mention, clause->mentions) {
        const char *text = arena_format(arena, "%s(%s)", clause->spelling.first->text, mention->name->text);
        if (has_copies)
            assert_copy(target, mention);
        else if (vouches)
            assert_independence(target, mention, (Assertion){.text = text});
        else
            add(target, address_of(target.marker, mention),
                (Assertion){ASSERT_BUFFERED, .text = text, .is_named = true});
    }
}

/* What the directive says before its clauses. */
static Assertion head_of(Arena *arena, const Marker *marker, bool is_promise)
{
    const Directive *directive = marker->directive;
    Expression head = {directive->keyword, directive->words.count};
    if (directive->kind == DIRECTIVE_PARALLEL && directive->clauses.count)
        head.count = (int)(directive->clauses.items[0]->spelling.first - head.first);
    head.count -= head.first[head.count - 1].text[0] == ';' || head.first[head.count - 1].text[0] == ',';
    return (Assertion){.text = spell(arena, head),
                       .promise = is_promise ? arena_format(arena, "%s", marker->where) : NULL};
}

static void assert_loop(Target target, bool is_promise)
{
    const Directive *directive = target.marker->directive;
    assert_independence(target, directive->base, head_of(target.program->arena, target.marker, is_promise));
    EACH (clause, directive->clauses)
        if (directive->kind == DIRECTIVE_PARALLEL)
            assert_clause(target, clause);
}

/* The one loop right inside `loop`, or NULL. */
static BridgeLoop *only_child(BridgeFlow *flow, BridgeLoop *loop)
{
    BridgeLoop *child = NULL;
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks) {
        BridgeLoop *own = bridge_loop_of(flow, block);
        if (bridge_loop_parent(own) != loop || bridge_loop_header(own) != block)
            continue;
        if (child)
            return NULL;
        child = own;
    }
    return child;
}

/* Nothing that branches stands between a marker and its DO loop. */
static BridgeLoop *do_loop_after(BridgeFlow *flow, const Marker *marker)
{
    for (LLVMBasicBlockRef block = marker->statement.items[0];;) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        if (loop && bridge_loop_header(loop) == block)
            return loop_holds(flow, loop, block_of(marker->head)) ? NULL : loop;
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (opcode(end) != LLVMBr || LLVMIsConditional(end))
            return NULL;
        block = LLVMGetSuccessor(end, 0);
    }
}

BridgeLoop *nest_after(BridgeFlow *flow, const Marker *marker)
{
    return is_in_fortran(marker->directive) ? do_loop_after(flow, marker)
                                            : loop_starting_at(flow, marker->statement.items[0]);
}

int64_t depth_of_nest(const Marker *marker)
{
    const Directive *directive = marker->directive;
    int64_t depth = directive->kind == DIRECTIVE_COPY ? MOST_DIMENSIONS : directive->counters.count;
    return depth || is_integer_constant(value_of(marker, directive->numbers.items[0]), &depth) ? depth : 1;
}

static void assert_nest(Program *program, const Marker *marker, BridgeFlow *flow)
{
    const Directive *directive = marker->directive;
    int64_t depth = depth_of_nest(marker);
    BridgeLoop *loop = nest_after(flow, marker);
    /* A single loop cannot be a pipeline. */
    bool is_promise = depth > 1 || !find_clause(directive, CLAUSE_ACROSS);
    const char *obstacle = loop ? reason_to_leave(function_of(marker->head))
                                : "it never repeats, is entered by a jump, or has statements in its first value";
    if (obstacle) {
        Assertion head = head_of(program->arena, marker, is_promise);
        warn_of_disobedience(program, &head, obstacle);
        return;
    }
    for (int level = 0; loop && level < depth; level++, loop = only_child(flow, loop))
        assert_loop((Target){program, marker, bridge_loop_header(loop)}, is_promise && !level);
}

static void keep_on_host(Program *program, const Marker *marker, BridgeFlow *flow, const Clause *targets)
{
    EACH (block, marker->statement)
        if (bridge_loop_of(flow, block) && bridge_loop_header(bridge_loop_of(flow, block)) == block)
            add((Target){program, marker, block}, NULL,
                (Assertion){ASSERT_HOST_ONLY, .text = spell(program->arena, targets->spelling)});
}

void assert_parallel_loops(Program *program, Markers markers)
{
    SCOPED_ARENA *arena = arena_new();
    Map flows = {0};
    EACH (marker, markers) {
        LLVMValueRef function = function_of(marker->head);
        if (!map_get(&flows, function))
            map_put(arena, &flows, function, flow_of(arena, function));
        const Clause *targets = find_clause(marker->directive, CLAUSE_TARGETS);
        if (marker->directive->kind == DIRECTIVE_PARALLEL || marker->directive->kind == DIRECTIVE_COPY)
            assert_nest(program, marker, map_get(&flows, function));
        else if (targets && !targets->allows_devices && !reason_to_leave(function))
            keep_on_host(program, marker, map_get(&flows, function), targets);
    }
}

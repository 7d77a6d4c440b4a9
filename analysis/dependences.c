#include "analysis/dependences.h"

#include "analysis/assertions.h"
#include "analysis/copies.h"
#include "analysis/counting.h"
#include "analysis/guards.h"
#include "analysis/index_arrays.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/rehearsals.h"
#include "analysis/relations.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "support/totals.h"

#include <isl/ilp.h>
#include <string.h>

enum { LONGEST_PIPELINE_DISTANCE = 8, MOST_DEPENDENCES = 64 };

static bool may_overwrite(Nest *nest, Reference *write, const Access *load)
{
    bool types_meet = false;
    EACH (access, write->accesses)
        types_meet |= bridge_types_may_alias(access->instruction, load->instruction);
    if (!types_meet || are_plainly_apart(write, load->reference, NULL))
        return false;
    isl_set *meeting = where_they_meet(nest, write, load->reference);
    const char *text =
        arena_format(nest->arena, "the loop does not write the part of `%s` that its bounds and subscripts read",
                     object_name(nest, write->object));
    return !require_outside(nest, meeting, text);
}

void verify_loads(Nest *nest)
{
    EACH (load, nest->accesses) {
        Symbol **symbols = (Symbol **)map_get(&nest->symbols_of, load->instruction);
        for (int i = 0; symbols && i < 2; i++) {
            const Symbol *symbol = symbols[i];
            if (!symbol || symbol->kind != SYMBOL_LOAD ||
                (!symbol->is_relied_on && !symbol->is_shared && symbol->scope == load->block->loop))
                continue;
            Object *object = load->reference->object;
            object->must_stay = true;
            bool is_overwritten = object->is_unknown || object->is_local;
            EACH (write, object->references)
                is_overwritten = is_overwritten || (write->writes && may_overwrite(nest, write, load));
            if (is_overwritten)
                retract(nest, load->instruction);
        }
    }
}

static bool is_certain(Nest *nest, const Reference *reference)
{
    bool is_exact = !reference->is_partial && !reference->object->is_unknown &&
                    place_is_exact(nest, place_of(nest, reference->block));
    for (int i = 0; is_exact && i < reference->object->subscript_count; i++)
        is_exact = reference->subscripts[i] && !poly_has_symbol(reference->subscripts[i], is_opaque, NULL);
    return is_exact;
}

static void measure_distances(Dependence *dependence, isl_map *pairs)
{
    unsigned depth = (unsigned)dependence->depth;
    pairs = isl_map_project_out(pairs, isl_dim_in, depth, (unsigned)isl_map_dim(pairs, isl_dim_in) - depth);
    pairs = isl_map_project_out(pairs, isl_dim_out, depth, (unsigned)isl_map_dim(pairs, isl_dim_out) - depth);
    SCOPED_SET *distances = isl_set_project_out_all_params(isl_map_deltas(pairs));
    for (int i = 0; i < dependence->depth; i++) {
        if (!integer_from(isl_set_dim_min_val(isl_set_copy(distances), i), &dependence->least[i]))
            dependence->least[i] = UNBOUNDED;
        if (!integer_from(isl_set_dim_max_val(isl_set_copy(distances), i), &dependence->greatest[i]))
            dependence->greatest[i] = UNBOUNDED;
    }
}

static bool is_short(const Dependence *dependence, int level)
{
    return level < dependence->depth && dependence->least[level] >= -LONGEST_PIPELINE_DISTANCE &&
           dependence->greatest[level] != UNBOUNDED && dependence->greatest[level] <= LONGEST_PIPELINE_DISTANCE;
}

/* A reference may stand for neighbours, as in `a[i - 1] + a[i + 1]`. Later iterations meet the one that leads in the
 * loop's direction, and earlier ones the one that trails. */
static LLVMValueRef access_at_end(const Nest *nest, const Reference *reference, bool leads)
{
    const Access *chosen = reference->accesses.items[0];
    if (reference->accesses.count == 1)
        return chosen->instruction;
    int64_t step = 0, ahead;
    EACH_TERM (term, reference->offset)
        if (term->degree == 1 && term->factors[0] == nest->root->counter)
            step = term->coefficient;
    EACH (access, reference->accesses)
        if (step && poly_differ_by_constant(access->offset, chosen->offset, &ahead) && ahead &&
            ((ahead > 0) == (step > 0)) == leads)
            chosen = access;
    return chosen->instruction;
}

/* Records the dependence of `pairs`, which it takes; returns whether a pipeline could live with it. */
static bool record(Nest *nest, Reference *source, Reference *sink, isl_map *pairs)
{
    int depth = common_loop(source->block->loop, sink->block->loop)->depth;
    Dependence dependence = {.name = object_name(nest, source->object),
                             .kind = !source->writes ? DEPENDENCE_ANTI
                                     : sink->writes  ? DEPENDENCE_OUTPUT
                                                     : DEPENDENCE_FLOW,
                             .is_certain = is_certain(nest, source) && is_certain(nest, sink),
                             .source = access_at_end(nest, source, true),
                             .sink = access_at_end(nest, sink, false),
                             .depth = depth < MAX_DISTANCES ? depth : MAX_DISTANCES};
    measure_distances(&dependence, pairs);
    PUSH(nest->arena, nest->dependences, dependence);
    return is_short(&dependence, 0) && is_short(&dependence, 1);
}

typedef struct {
    Reference *source, *sink;
} Pair;

typedef LIST(Pair) Pairs;

static Pairs suspect_pairs(Nest *nest, const Object *object)
{
    Pairs pairs = {0};
    EACH (source, object->references)
        EACH (sink, object->references)
            if ((source->writes || sink->writes) && !are_plainly_apart(source, sink, nest->root))
                PUSH(nest->arena, pairs, (Pair){source, sink});
    return pairs;
}

/* The first pair whose conflicts no guard can rule out, or NULL. */
static const Pair *guard_pairs(Nest *nest, const Object *object, const Pairs *pairs)
{
    for (const Pair *pair = pairs->items; pair != pairs->items + pairs->count; pair++) {
        SCOPED_MAP *conflicts = carried_by(nest, pair->source, pair->sink, nest->root);
        if (map_is_empty(conflicts))
            continue;
        const char *text = arena_format(nest->arena, "different iterations touch different elements of `%s`",
                                        object_name(nest, object));
        if (!require_outside(nest, isl_map_params(isl_map_copy(conflicts)), text))
            return pair;
    }
    return NULL;
}

/* The references that `seed` shares elements with, directly or through others. */
static References entangled_with(Nest *nest, Reference *seed)
{
    References group = {0};
    Map members = {0};
    map_mark(nest->arena, &members, seed);
    PUSH(nest->arena, group, seed);
    for (int i = 0; i < group.count; i++)
        EACH (other, seed->object->references) {
            if (map_get(&members, other) || are_plainly_apart(group.items[i], other, NULL))
                continue;
            SCOPED_SET *meeting = where_they_meet(nest, group.items[i], other);
            if (!set_is_empty(meeting) && map_mark(nest->arena, &members, other))
                PUSH(nest->arena, group, other);
        }
    return group;
}

static bool give_copies(Nest *nest, Object *object, References references)
{
    int guard_count = nest->guards.count;
    Copy *copy = NEW(nest->arena, Copy);
    *copy = (Copy){.object = object, .references = references};
    if (!can_be_copied(nest, copy) || (!is_reduction_array(nest, copy) && !is_private_array(nest, copy) &&
                                       !is_asserted_copy(nest, copy, guard_count))) {
        withdraw_guards(nest, guard_count);
        return false;
    }
    for (Guard *guard = nest->guards.items + guard_count; guard != nest->guards.items + nest->guards.count; guard++)
        guard->kind = guard->kind == GUARD_INDEPENDENCE ? GUARD_SCRATCH : guard->kind;
    EACH (reference, references)
        reference->copy = copy;
    PUSH(nest->arena, nest->copies, copy);
    return true;
}

/* A scalar that is kept in a register conflicts with any call that reaches it in memory. */
static void check_cell(Nest *nest, const Object *object)
{
    EACH (reference, object->references)
        EACH (cell, object->references)
            if (reference->block != nest->entry && cell->block == nest->entry &&
                !are_plainly_apart(reference, cell, NULL)) {
                LLVMValueRef at = reference->accesses.items[0]->instruction;
                PUSH(nest->arena, nest->dependences, (Dependence){.name = object_name(nest, object), .sink = at});
                return;
            }
}

/* Removes from `pairs` what copies resolve; returns whether guards then take care of all that is left. */
static bool remove_conflicts(Nest *nest, Object *object, Pairs *pairs)
{
    for (bool is_whole = true;; is_whole = false) {
        int guard_count = nest->guards.count;
        const Pair *stuck = guard_pairs(nest, object, pairs);
        if (!stuck)
            return true;
        withdraw_guards(nest, guard_count);
        if (is_whole && give_copies(nest, object, object->references))
            return true;
        References group = entangled_with(nest, stuck->source);
        if (group.count == object->references.count || !give_copies(nest, object, group))
            return false;
        Pairs left = {0};
        EACH (pair, *pairs)
            if (!pair.source->copy && !pair.sink->copy)
                PUSH(nest->arena, left, pair);
        *pairs = left;
    }
}

/* Leaves the conflicts that are certain, or that no pragma denies. */
static void drop_asserted(Nest *nest, const Object *object, Pairs *pairs)
{
    Pairs left = {0};
    EACH (pair, *pairs) {
        SCOPED_MAP *conflicts = carried_by(nest, pair.source, pair.sink, nest->root);
        bool is_sure = is_certain(nest, pair.source) && is_certain(nest, pair.sink);
        if (!map_is_empty(conflicts) && (is_sure || !is_asserted_independent(nest, object)))
            PUSH(nest->arena, left, pair);
    }
    *pairs = left;
}

void resolve_conflicts(Nest *nest, Object *object)
{
    if (object->is_cell) {
        check_cell(nest, object);
        return;
    }
    if (object->is_rehearsed)
        return;
    Pairs pairs = suspect_pairs(nest, object);
    if (is_named_independent(nest, object))
        drop_asserted(nest, object, &pairs);
    if (remove_conflicts(nest, object, &pairs))
        return;
    if (assertions_on(nest->program, nest->extract).count)
        drop_asserted(nest, object, &pairs);
    if (!pairs.count || resolve_by_indices(nest, object) || resolve_by_rehearsal(nest, object))
        return;
    bool may_be_pipeline = true;
    EACH (pair, pairs) {
        if (!may_be_pipeline && (!nest->program->explains || nest->dependences.count >= MOST_DEPENDENCES))
            return;
        SCOPED_MAP *conflicts = carried_by(nest, pair.source, pair.sink, nest->root);
        if (!map_is_empty(conflicts))
            may_be_pipeline &= record(nest, pair.source, pair.sink, isl_map_copy(conflicts));
    }
}

bool find_wavefronts(Nest *nest)
{
    Loop *inner = perfectly_nested(nest, nest->root);
    if (!inner || leaves_early(inner))
        return false;
    EACH (dependence, nest->dependences) {
        if (!is_short(&dependence, 0) || !is_short(&dependence, 1))
            return false;
        if (-dependence.least[1] > nest->skew)
            nest->skew = -dependence.least[1];
    }
    return true;
}

static const char *how_far(Arena *arena, const Dependence *dependence)
{
    if (!dependence->depth || dependence->least[0] != dependence->greatest[0])
        return "an earlier iteration";
    return dependence->least[0] == 1
               ? "the iteration before"
               : arena_format(arena, "the iteration %lld before", (long long)dependence->least[0]);
}

static Blocker blocker_for(Arena *arena, const Dependence *dependence)
{
    static const char *const actions[][2] = {{"reads", "wrote"}, {"overwrites", "reads"}, {"overwrites", "wrote"}};
    const char *name = dependence->name, *const *action = actions[dependence->kind];
    const char *message = dependence->is_certain ? arena_format(arena, "this %s an element of `%s` that %s %s",
                                                                action[0], name, how_far(arena, dependence), action[1])
                                                 : arena_format(arena, "this possibly %s an element of `%s` that %s %s",
                                                                action[0], name, how_far(arena, dependence), action[1]);
    const char *advice;
    if (dependence->kind == DEPENDENCE_ANTI)
        advice = arena_format(arena, "read from a copy of `%s`, or write the results to a second array", name);
    else if (!dependence->is_certain)
        advice = arena_format(
            arena,
            "if each iteration has a part of `%s` to itself, index it by the loop's counter; if it is scratch, "
            "declare it inside the loop",
            name);
    else if (dependence->kind == DEPENDENCE_OUTPUT)
        advice = arena_format(arena, "let only the last iteration that reaches an element of `%s` write it", name);
    else
        advice = arena_format(
            arena,
            "move the statement that carries `%s` forward into a loop of its own, or make another loop the outer one",
            name);
    return (Blocker){"dependence", message, advice, dependence->sink, dependence->source};
}

static void explain_variables(Nest *nest, bool are_temporaries)
{
    Strings explained = {0};
    for (DependenceKind kind = DEPENDENCE_FLOW; kind <= DEPENDENCE_OUTPUT; kind++)
        EACH (dependence, nest->dependences)
            if (dependence.kind == kind && (strcmp(dependence.name, TEMPORARY_NAME) == 0) == are_temporaries &&
                !is_blamed_scalar(nest, dependence.name) && !strings_contain(&explained, dependence.name)) {
                PUSH(nest->arena, explained, dependence.name);
                add_blocker(nest, blocker_for(nest->arena, &dependence));
            }
}

void explain_dependences(Nest *nest)
{
    explain_variables(nest, false);
    if (!nest->blockers.count)
        explain_variables(nest, true);
}

#include "analysis/nest.h"

#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/dependences.h"
#include "analysis/expectations.h"
#include "analysis/footprint.h"
#include "analysis/hazards.h"
#include "analysis/overlap.h"
#include "analysis/rehearsals.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"

#include <string.h>

enum { ISL_BUDGET = 3000000, MOST_ATTEMPTS = 8, MOST_BLOCKERS = 8 };

void add_blocker(Nest *nest, Blocker blocker)
{
    EACH (other, nest->blockers)
        if (strcmp(other.message, blocker.message) == 0)
            return;
    if (nest->blockers.count < MOST_BLOCKERS)
        PUSH(nest->arena, nest->blockers, blocker);
}

void retract(Nest *nest, const void *optimism)
{
    map_mark(nest->arena, nest->retracted, optimism);
    nest->is_stale = true;
}

bool is_retracted(const Nest *nest, const void *optimism)
{
    return map_get(nest->retracted, optimism) != NULL;
}

static bool is_over_budget(const Nest *nest)
{
    return isl_ctx_last_error(nest->program->isl) != isl_error_none;
}

static bool is_settled(const Nest *nest)
{
    return nest->is_stale || is_over_budget(nest) || (nest->blockers.count && !nest->program->explains);
}

static void examine(Nest *nest)
{
    if (!find_structure(nest) || check_pragmas(nest))
        return;
    check_form(nest);
    check_expectations(nest);
    if (!is_settled(nest))
        check_side_effects(nest);
    if (is_settled(nest))
        return;
    nest->scalars = classify_scalars(nest, nest->root);
    if (!nest->is_for_host)
        check_scalars(nest);
    if (is_settled(nest))
        return;
    EACH (loop, nest->loops)
        count_loop(nest, loop);
    nest->plain_blocker_count = nest->blockers.count;
    collect_accesses(nest);
    group_accesses(nest);
    rehearse_irregular_objects(nest);
    EACH (object, nest->objects)
        if (object->is_written && !is_settled(nest))
            delinearize(nest, object);
    if (is_settled(nest))
        return;
    EACH (object, nest->objects) {
        if (object->is_written && !object->is_local && (!nest->keeps_conflicts || object->is_cell) && !is_settled(nest))
            resolve_conflicts(nest, object);
        if (nest->dependences.count && !nest->program->explains && !find_wavefronts(nest))
            explain_dependences(nest);
    }
    if (nest->dependences.count && !find_wavefronts(nest))
        explain_dependences(nest);
    if (!is_settled(nest) && !nest->is_for_host)
        check_error_paths(nest);
    if (!is_settled(nest))
        check_respellings(nest);
    /* Loads are verified before and after, since bounding the objects can come to rely on more of them. */
    if (!is_settled(nest))
        verify_loads(nest);
    if (!is_settled(nest))
        separate_objects(nest);
    if (!is_settled(nest) && !nest->blockers.count && nest->program->surroundings.has_spans &&
        nest->keeps_conflicts == nest->is_for_host)
        find_sections(nest);
    if (!is_settled(nest))
        verify_loads(nest);
    nest->is_verified = true;
    check_assertions(nest);
    for (int i = 0; i < nest->separations.count; i++)
        nest->separations.items[i].may_coincide &= !nest->separations.items[i].second->must_stay;
}

static Nest *analyze(Arena *arena, Program *program, const Extract *extract, bool keeps_conflicts, bool is_for_host)
{
    isl_ctx_reset_error(program->isl);
    isl_ctx_reset_operations(program->isl);
    isl_ctx_set_max_operations(program->isl, ISL_BUDGET);
    Map *retracted = NEW(arena, Map);
    Nest *nest;
    int attempts = 0;
    do {
        nest = NEW(arena, Nest);
        *nest = (Nest){.arena = arena,
                       .program = program,
                       .extract = extract,
                       .keeps_conflicts = keeps_conflicts,
                       .is_for_host = is_for_host,
                       .retracted = retracted,
                       .assumed = condition_constant(arena, true)};
        EACH (load, extract->speculated)
            PUSH(arena, nest->speculated, load);
        examine(nest);
    } while (nest->is_stale && !is_over_budget(nest) && ++attempts < MOST_ATTEMPTS);

    if (nest->is_stale || is_over_budget(nest)) {
        nest->dependences.count = 0;
        nest->blockers.count = nest->plain_blocker_count;
        if (!nest->blockers.count)
            add_blocker(nest, (Blocker){"budget", "the nest is too intricate to analyse within the budget",
                                        "split its body into several loops, or simplify its subscripts and conditions",
                                        NULL, NULL});
    }
    nest->verdict = nest->blockers.count      ? VERDICT_SEQUENTIAL
                    : nest->dependences.count ? VERDICT_PIPELINE
                                              : VERDICT_PARALLEL;
    return nest;
}

Nest *analyze_nest(Arena *arena, Program *program, const Extract *extract)
{
    return analyze(arena, program, extract, false, false);
}

Nest *analyze_footprint(Arena *arena, Program *program, const Extract *extract)
{
    return analyze(arena, program, extract, true, false);
}

Nest *analyze_accesses(Arena *arena, Program *program, const Extract *extract)
{
    return analyze(arena, program, extract, true, true);
}

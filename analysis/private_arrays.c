#include "analysis/copies.h"
#include "analysis/counting.h"
#include "analysis/footprint.h"
#include "analysis/guards.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/overlap.h"
#include "analysis/places.h"
#include "analysis/relations.h"
#include "analysis/structure.h"

bool can_be_copied(Nest *nest, Copy *copy)
{
    if (copy->object->table || copy->object->is_unknown)
        return false;
    EACH (reference, copy->references)
        EACH (access, reference->accesses) {
            bool returns_pointer =
                is_call(access->instruction) && is_pointer(access->instruction) && LLVMGetFirstUse(access->instruction);
            if (!reference->offset || returns_pointer)
                return false;
        }
    copy->bytes = bytes_touched(nest, copy->object, &copy->references);
    /* Rank 0 keeps the original, and must not take along bytes of its neighbours, which other ranks may write. */
    Interval inside =
        nest->program->surroundings.is_cluster ? within_extent(nest, copy->object, copy->bytes) : copy->bytes;
    copy->bytes = interval_is_bounded(inside) ? inside : copy->bytes;
    return interval_is_bounded(copy->bytes);
}

static bool writes_the_same(const References *writes, const Block *block, const Reference *model)
{
    EACH (write, *writes)
        if (write->block == block && write->base == model->base && poly_equal(write->offset, model->offset) &&
            poly_equal(write->size, model->size))
            return true;
    return false;
}

/* The writes that cover all their bytes. What all arms of a branch write counts as written where they join. */
static References full_writes(Nest *nest, const References *references)
{
    References writes = {0};
    EACH (reference, *references)
        if (reference->writes && !reference->is_partial)
            PUSH(nest->arena, writes, reference);
    for (int i = 0; i < writes.count; i++) {
        const Reference *write = writes.items[i];
        Block *join = write->block->next.count == 1 ? write->block->next.items[0] : NULL;
        if (!join || join->loop != write->block->loop || writes_the_same(&writes, join, write))
            continue;
        bool is_everywhere = true;
        BasicBlocks arms = predecessors_of(nest->arena, join->ir);
        EACH (arm, arms)
            is_everywhere &= writes_the_same(&writes, block_for(nest, arm), write);
        if (is_everywhere) {
            Reference *joined = NEW(nest->arena, Reference);
            *joined = *write;
            joined->block = join;
            joined->position = position_in_pass(nest, LLVMGetFirstInstruction(join->ir)) - 1;
            PUSH(nest->arena, writes, joined);
        }
    }
    return writes;
}

/* Iterations in which control surely reaches `place`, if it reaches `given` in the same iteration of the loops down
 * to `depth`. */
static isl_set *sure_iterations(Nest *nest, Place *place, const Place *given, int depth)
{
    int own_depth = depth_of(place->loop);
    if (!place->loop || (own_depth <= depth && is_above(place, given)))
        return place_set(nest, place);
    isl_set *around = sure_iterations(nest, place->parent, given, depth);
    around = isl_set_add_dims(around, isl_dim_set, (unsigned)(own_depth - depth_of(place->parent->loop)));
    bool may_stop_short = own_depth > depth && leaves_early(place->loop);
    return isl_set_intersect(
        around, condition_set(nest, may_stop_short ? condition_unknown() : place->condition, own_depth, AT_MOST));
}

/* What `write` surely writes under those circumstances; NULL if that depends on data of deeper loops. */
static isl_map *sure_elements(Nest *nest, const Reference *write, const Place *given, int depth)
{
    isl_map *elements =
        elements_over(nest, write, sure_iterations(nest, place_of(nest, write->block), given, depth), AT_MOST);
    isl_space *space = isl_map_get_space(elements);
    bool is_sure = true;
    for (int i = 0; i < isl_space_dim(space, isl_dim_param); i++)
        is_sure &= depth_of(parameter_symbol(space, i)->scope) <= depth;
    isl_space_free(space);
    return is_sure ? elements : isl_map_free(elements);
}

/* Maps each iteration of `read` to the earlier ones of `write` within the same iteration of the loops down to `depth`.
 */
static isl_map *earlier_writes(Nest *nest, const Reference *read, const Reference *write, int depth)
{
    int common = common_loop(read->block->loop, write->block->loop)->depth;
    isl_space *space =
        isl_space_alloc(nest->program->isl, 0, (unsigned)read->block->loop->depth, (unsigned)write->block->loop->depth);
    isl_map *earlier = isl_map_empty(isl_space_copy(space)), *same = isl_map_universe(space);
    for (int level = 0; level < common; level++) {
        if (level >= depth)
            earlier =
                isl_map_union(earlier, isl_map_order_gt(isl_map_copy(same), isl_dim_in, level, isl_dim_out, level));
        same = isl_map_equate(same, isl_dim_in, level, isl_dim_out, level);
    }
    if (write->position < read->position)
        return isl_map_union(earlier, same);
    isl_map_free(same);
    return earlier;
}

/* Maps iterations of `read` to the elements that their own iteration of `loop` has not surely written by then. */
static isl_map *exposed_elements(Nest *nest, Reference *read, const References *writes, const Loop *loop)
{
    isl_map *exposed = elements_of(nest, read);
    for (int is_before = 1; is_before >= 0; is_before--)
        EACH (write, *writes) {
            if ((write->position < read->position) != is_before || are_plainly_apart(write, read, NULL))
                continue;
            int common = common_loop(read->block->loop, write->block->loop)->depth;
            for (int depth = common; depth >= loop->depth; depth = depth > loop->depth ? loop->depth : 0) {
                isl_map *written =
                    depth < common || is_before ? sure_elements(nest, write, place_of(nest, read->block), depth) : NULL;
                if (!written)
                    continue;
                exposed =
                    isl_map_subtract(exposed, isl_map_apply_range(earlier_writes(nest, read, write, depth), written));
                if (isl_map_is_empty(exposed) != isl_bool_false)
                    return exposed;
            }
        }
    unsigned depth = (unsigned)read->block->loop->depth;
    isl_set *graph = with_facts(nest, isl_set_flatten(isl_map_wrap(isl_map_coalesce(exposed))));
    return isl_map_move_dims(isl_map_from_range(graph), isl_dim_in, 0, isl_dim_out, 0, depth);
}

static bool reads_own_values(Nest *nest, Copy *copy, Reference *read, const References *writes)
{
    SCOPED_MAP *exposed = forget_from_depth(exposed_elements(nest, read, writes, nest->root), 1);
    if (map_is_empty(exposed))
        return true;
    copy->copies_in = true;
    int guard_count = nest->guards.count;
    bool is_read_first = true;
    EACH (write, *writes)
        is_read_first &= read->position < write->position;
    const char *text = arena_format(nest->arena, "each iteration writes the part of `%s` that it reads",
                                    object_name(nest, copy->object));
    EACH (write, copy->references) {
        if (!write->writes || are_plainly_apart(write, read, NULL))
            continue;
        isl_map *pairs =
            isl_map_apply_range(isl_map_copy(exposed), isl_map_reverse(forget_from_depth(elements_of(nest, write), 1)));
        isl_map *later = isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, 0, isl_dim_out, 0);
        pairs = isl_map_union(later, isl_map_order_gt(pairs, isl_dim_in, 0, isl_dim_out, 0));
        if (!require_outside(nest, isl_map_params(pairs), text))
            return false;
    }
    /* Nothing ties the bounds in Fortran's descriptors to each other, so the state of a time loop might pass for
     * scratch. */
    return !(is_read_first && nest->guards.count > guard_count && is_fortran_nest(nest));
}

bool last_iteration_writes_all(Nest *nest, const Copy *copy, const Loop *innermost)
{
    Arena *arena = nest->arena;
    References writes = full_writes(nest, &copy->references);
    const Condition *is_last = condition_constant(arena, true);
    for (const Loop *loop = innermost; loop; loop = loop->parent)
        is_last =
            condition_and(arena, is_last,
                          condition_equal(arena, poly_symbol(arena, loop->counter), poly_offset(arena, loop->end, -1)));
    isl_set *missed = NULL;
    EACH (write, copy->references)
        if (write->writes) {
            isl_set *own = isl_map_range(forget_from_depth(elements_of(nest, write), 1));
            missed = missed ? isl_set_union(missed, own) : own;
        }
    missed = isl_set_coalesce(missed);
    EACH (write, writes) {
        isl_map *written = sure_elements(nest, write, NULL, 0);
        if (written) {
            written =
                isl_map_intersect_domain(written, condition_set(nest, is_last, write->block->loop->depth, AT_MOST));
            missed = isl_set_subtract(missed, isl_map_range(written));
        }
    }
    const char *text =
        arena_format(arena, "the last iteration writes all of `%s` that any does", object_name(nest, copy->object));
    return require_outside(nest, isl_set_params(with_facts(nest, missed)), text);
}

/* Whether the loop, when it runs again, may read other elements of the object than the proof has covered. */
static bool may_read_stale_values(Nest *nest, const Copy *copy)
{
    bool is_assumed = false;
    EACH (guard, nest->guards)
        is_assumed |= guard.is_assumed;
    return is_assumed || nest->exclusions.count || nest->error_exits.count ||
           copy->references.count != copy->object->references.count || may_be_read_astray(nest, copy->object);
}

bool is_private_array(Nest *nest, Copy *copy)
{
    References writes = full_writes(nest, &copy->references);
    EACH (read, copy->references)
        if (!read->writes && !read->follows_write && !reads_own_values(nest, copy, read, &writes))
            return false;
    /* What is copied in may be what this loop left when it last ran, and the original loop's last pass may read too. */
    bool is_read_in_last_pass = false;
    EACH (reference, copy->references)
        is_read_in_last_pass |= !nest->root->exiting || reference->block->order <= nest->root->exiting->order;
    copy->is_live_after = copy->copies_in || is_read_in_last_pass ||
                          is_read_after_loop(nest, copy->object, may_read_stale_values(nest, copy));
    return !copy->is_live_after || (nest->root->end && last_iteration_writes_all(nest, copy, nest->root));
}

static bool find_scratch(Nest *nest, const Object *object, const Loop *loop, bool may_assume)
{
    if (object->is_unknown)
        return false;
    EACH (reference, object->references)
        if (!is_within(reference->block->loop, loop))
            return false;
    EACH_USER (user, object->pointer)
        if (object->is_local && calls_intrinsic(user, "llvm.lifetime.start") &&
            is_within(block_around(nest, user)->loop, loop))
            return true;
    References writes = full_writes(nest, &object->references);
    isl_set *exposing = isl_set_empty(isl_space_params_alloc(nest->program->isl, 0));
    bool is_covered = true;
    EACH (read, object->references) {
        if (read->writes || read->follows_write || (!is_covered && !may_assume))
            continue;
        SCOPED_MAP *exposed = exposed_elements(nest, read, &writes, loop);
        is_covered &= map_is_empty(exposed);
        if (may_assume)
            exposing = isl_set_union(exposing, isl_map_params(forget_from_depth(isl_map_copy(exposed), 1)));
    }
    if (may_assume)
        return require_outside(nest, exposing, "each iteration writes the part of its scratch array that it reads");
    isl_set_free(exposing);
    return is_covered;
}

bool is_scratch_of(Nest *nest, const Object *object, const Loop *loop)
{
    return find_scratch(nest, object, loop, false);
}

bool assume_scratch_of(Nest *nest, const Object *object, const Loop *loop)
{
    return find_scratch(nest, object, loop, true);
}

bool are_copies_scratch_of(Nest *nest, const Loop *loop)
{
    EACH (copy, nest->copies)
        if (copy->reduction.op || copy->is_live_after || !is_scratch_of(nest, copy->object, loop))
            return false;
    return true;
}

/* Puts neighbouring loops in one `region`, and passes its scalars in and out. Those are cheap, so nothing hoists them.
 */
#include "rewrite/annotation/dvmh/dvmh.h"

static bool is_counter(const Choice *choice, const Entity *variable)
{
    return variable == choice->band.items[0].counter;
}

/* The host evaluates the heads of a region's loops, and would not see what an earlier loop has left on a device. */
static bool needs_result_of(Arena *arena, const Choice *later, const Choice *earlier)
{
    for (int level = 0; level < later->depth; level++)
        for (int part = 0; part < 3; part++) {
            Uses uses = outer_uses(arena, later->band.items[level].loop->children.items[part]);
            EACH (use, uses) {
                const Copy *copy = copy_of(earlier, use.name->entity);
                if (use.whole != use.name || (copy && *copy->reduction))
                    return true;
            }
        }
    return false;
}

static bool can_join(Arena *arena, const Region *region, const Choice *next)
{
    const Choice *last = LAST(region->loops);
    bool can = are_adjacent(last->loop, next->loop) && !last->keeps_original && !next->keeps_original &&
               last->dvmh->suits_devices == next->dvmh->suits_devices;
    EACH (earlier, region->loops)
        can = can && !needs_result_of(arena, next, earlier);
    return can;
}

/* Fills in the region's arrays, and returns its scalars. Of those, only the ones that the host may change are `used`.
 */
static Data collect_data(Annotator *annotator, Region *region)
{
    Arena *arena = annotator->arena;
    Data scalars = {0};
    EACH (choice, region->loops) {
        Uses uses = outer_uses(arena, choice->loop);
        EACH (use, uses) {
            Entity *variable = use.name->entity;
            const Copy *copy = copy_of(choice, variable);
            if (use.kind == USE_NONE || is_counter(choice, variable) || (copy && !*copy->reduction))
                continue;
            bool is_array = is_array_variable(variable) || is_pointer_variable(variable) ||
                            type_of_variable(variable).kind == CXType_Record;
            Data *data = is_array ? &region->data : &scalars;
            bool is_const = clang_isConstQualifiedType(type_of_variable(variable));
            if (is_array ||
                (!is_const && (is_visible_elsewhere(annotator->tree, variable) || may_change(arena, NULL, variable))))
                add_entity(arena, &data->used, variable);
            if (is_array ? may_write(use) && list_at(arena, choice->plan, "written").count + (copy != NULL)
                         : copy != NULL)
                add_entity(arena, &data->written, variable);
        }
    }
    return scalars;
}

static const char *region_directive(Arena *arena, const Region *region)
{
    if (!region->loops.items[0]->dvmh->suits_devices)
        return "#pragma dvm region targets(HOST)";
    Strings read = {0}, written = {0};
    EACH (array, region->data.used)
        strings_add_once(arena, has_entity(&region->data.written, array) ? &written : &read, array->name);
    return arena_format(arena, "#pragma dvm region%s%s", spell_clause(arena, "in", read),
                        spell_clause(arena, "inout", written));
}

static void write_region(Annotator *annotator, Region *region)
{
    Arena *arena = annotator->arena;
    Choice *first = region->loops.items[0], *last = LAST(region->loops);
    Data scalars = collect_data(annotator, region);
    EACH (choice, region->loops)
        add_before(arena, choice->loop, IN_PLACE, parallel_directive(arena, choice));
    add_block(arena, first->loop, last->loop, IN_PLACE, region_directive(arena, region));
    if (first->dvmh->suits_devices)
        add_transfer_pair(arena, first->loop, last->loop, scalars);
    else if (first->keeps_original)
        add_guard(arena, first->loop, first->conditions);
}

void write_dvmh(Annotator *annotator)
{
    Arena *arena = annotator->arena;
    if (annotator->request->distributes)
        distribute_arrays(annotator);
    Regions regions = {0}, on_devices = {0};
    EACH (choice, annotator->choices) {
        if (!regions.count || !can_join(arena, LAST(regions), choice))
            PUSH(arena, regions, NEW(arena, Region));
        PUSH(arena, LAST(regions)->loops, choice);
    }
    EACH (region, regions) {
        write_region(annotator, region);
        if (region->loops.items[0]->dvmh->suits_devices)
            PUSH(arena, on_devices, region);
    }
    add_transfers(annotator, on_devices);
}

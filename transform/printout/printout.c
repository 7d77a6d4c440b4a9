#include "transform/printout/printout.h"

#include "analysis/copies.h"
#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/relations.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "bridge/fortran.h"

#include <string.h>

/* The operations that pay for waking a team, and the text that a reader can be asked to take in. */
enum { WORK_FOR_A_TEAM = 1 << 15, LONGEST_CONDITIONS = 1200 };

void obstruct(Printout *printout, const char *why)
{
    printout->obstacle = printout->obstacle ? printout->obstacle : why;
}

json_object *describe_texts(Strings texts)
{
    json_object *array = json_object_new_array();
    EACH (text, texts)
        json_object_array_add(array, json_object_new_string(text));
    return array;
}

static bool may_change(const Symbol *symbol, const void *context)
{
    const Nest *nest = context;
    bool changes = symbol->kind == SYMBOL_VALUE && LLVMIsAInstruction(symbol->value);
    EACH (access, nest->accesses) {
        const Object *object = access->instruction == symbol->value ? access->reference->object : NULL;
        changes |= object && (object->is_written || is_kept_apart(nest, object) || nest->exclusions.count);
    }
    return changes || (symbol->argument && poly_has_symbol(symbol->argument, may_change, nest)) ||
           (symbol->divisor && poly_has_symbol(symbol->divisor, may_change, nest));
}

/* Whether a directive, which counts the iterations beforehand, counts right even where the guards fail. */
static bool is_counted_without_guards(const Nest *nest, const Loop *loop)
{
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->exiting->ir)), counter = operand(test, 0);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    LLVMValueRef phi = opcode(counter) == LLVMSExt ? operand(counter, 0) : counter;
    if (loop_carrying(nest, phi) != loop || poly_has_symbol(loop->end, may_change, nest))
        return false;
    LLVMValueRef next = next_value(loop, phi);
    int64_t step, start;
    if ((opcode(next) != LLVMAdd && opcode(next) != LLVMSub) || !is_integer_constant(operand(next, 1), &step))
        return false;
    if (predicate >= LLVMIntSGT)
        return LLVMGetNSW(next);
    return predicate == LLVMIntULT && step == 1 &&
           (phi == counter ? !LLVMGetNSW(next) : is_integer_constant(initial_value(loop, phi), &start) && start >= 0);
}

/* The loops whose iterations may be split together, outermost first. */
static json_object *describe_band(Printout *printout, const Plan *plan)
{
    Nest *nest = printout->nest;
    json_object *band = json_object_new_array();
    for (Loop *loop = nest->root; loop;) {
        json_object *position = json_object_new_object();
        Position own = position_of(printout->arena, bridge_loop_location(source_loop(nest, loop)));
        add_number(position, "line", own.line);
        add_number(position, "column", own.column);
        add_truth(position, "counted_without_guards", is_counted_without_guards(nest, loop));
        json_object_array_add(band, position);
        if (plan->is_pipeline) {
            loop = loop == nest->root ? plan->band[1] : NULL;
            continue;
        }
        loop = collapsible_child(nest, loop);
        loop = loop && are_copies_scratch_of(nest, loop) && is_free_of_conflicts(nest, loop) ? loop : NULL;
    }
    return band;
}

int64_t fewest_trips_for_team(Nest *nest)
{
    Arena *arena = nest->arena;
    const Poly *trips = poly_subtract(arena, nest->root->end, nest->root->first), *cost;
    const Formula *work = estimate_work(nest, NULL);
    int64_t each, fewest = 2;
    if (nest->root->children.count || poly_is_constant(trips, &each) || !work->poly)
        return 0;
    poly_divide(arena, work->poly, trips, &cost);
    if (!poly_is_constant(cost, &each) || each < 1)
        return 0;
    while (fewest * each < WORK_FOR_A_TEAM)
        fewest *= 2;
    return fewest;
}

/* The loop's head has read the bound, so the test needs no others before it. */
static const char *spell_worth(Printout *printout)
{
    Nest *nest = printout->nest;
    Arena *arena = printout->arena;
    const Poly *trips = poly_subtract(arena, nest->root->end, nest->root->first);
    int64_t fewest = fewest_trips_for_team(nest);
    if (!fewest)
        return NULL;
    Speller trial = {nest,
                     arena,
                     printout->speller.bindings,
                     .mentions = printout->speller.mentions,
                     .loads = printout->speller.loads,
                     .fixed_loads = printout->speller.fixed_loads};
    spell_test(&trial, formula_poly(arena, poly_offset(arena, trips, -fewest)));
    if (trial.failure || trial.conditions.count != 1)
        return NULL;
    printout->speller.mentions = trial.mentions;
    printout->speller.loads = trial.loads;
    printout->speller.fixed_loads = trial.fixed_loads;
    return trial.conditions.items[0];
}

/* Whether the nest reaches memory that no variable in its text is, or points to. */
static bool reaches_unnamed_memory(const Printout *printout)
{
    bool reaches = printout->callees.changing_globals.count;
    EACH (object, printout->nest->objects) {
        LLVMValueRef base = object->base ? object->base->value : NULL;
        bool is_followed = base && opcode(base) == LLVMLoad && !LLVMIsAGlobalVariable(accessed_pointer(base));
        reaches |= !object->is_local && (object->table || object->is_unknown || is_followed);
    }
    return reaches;
}

/* Whether the loop's head computes a value from memory that the loop may write. */
static bool may_be_overwritten(const Printout *printout, LLVMValueRef value)
{
    Nest *nest = printout->nest;
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || holder_of(printout->speller.bindings, value).variable)
        return false;
    if (is_call(value)) {
        Effects effects = effects_of_call(nest->program, value);
        if (effects.reads || effects.reads_anything || effects.read_globals.count)
            return true;
    }
    EACH (access, nest->accesses) {
        const Object *object = access->reference->object;
        LLVMValueRef read =
            opcode(value) == LLVMLoad && access->writes && !object->is_local ? accessed_pointer(value) : NULL;
        bool is_apart = LLVMIsAGlobalVariable(read) && object->pointer != read && !has_escaped(nest->program, read);
        if (read && !is_apart && bridge_types_may_alias(value, access->instruction))
            return true;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (may_be_overwritten(printout, operand(value, i)))
            return true;
    return false;
}

static void check_threads(Printout *printout)
{
    Nest *nest = printout->nest;
    obstruct(printout, thread_state_obstacle(nest));
    if (printout->callees.uses_thread_local)
        obstruct(printout, "it uses a thread-local variable, of which each thread would see another");
    EACH (phi, nest->extract->carried)
        if (is_counter(nest->extract, phi) && !bridge_is_fortran(nest->extract->host) &&
            may_be_overwritten(printout, incoming_from(phi, bridge_loop_preheader(nest->extract->host_loop))))
            obstruct(printout, "it may overwrite what its start is read from, and each thread reads that anew");
}

static void describe_conditions(Printout *printout, json_object *plan)
{
    Speller *speller = &printout->speller;
    add_text(plan, "worth", spell_worth(printout));
    json_object_object_add(plan, "conditions", describe_texts(speller->conditions));
    add_truth(plan, "needs_original", printout->needs_original);
    json_object_object_add(plan, "loads", describe_texts(speller->loads));
    json_object_object_add(plan, "fixed_loads", describe_texts(speller->fixed_loads));
    json_object *mentions = json_object_new_array();
    Strings seen = {0};
    EACH (mention, speller->mentions) {
        int count = seen.count;
        strings_add_once(printout->arena, &seen, arena_format(printout->arena, "%s %d", mention.name, mention.line));
        if (seen.count > count)
            json_object_array_add(mentions, describe_mention(mention));
    }
    json_object_object_add(plan, "mentions", mentions);
    if (speller->failure)
        obstruct(printout, arena_format(printout->arena, "its guard needs %s", speller->failure));
    if (strlen(strings_join(printout->arena, &speller->conditions, "")) > LONGEST_CONDITIONS)
        obstruct(printout, "its guard is too long to be read as a condition");
}

static bool is_written_in_place(const Object *object)
{
    bool is_written = false;
    EACH (reference, object->references)
        is_written |= reference->writes && !reference->copy;
    return is_written && !object->is_local && !object->is_cell;
}

static void describe_surroundings(Printout *printout, json_object *plan)
{
    Strings globals = {0};
    EACH (global, printout->callees.changing_globals)
        strings_add_once(printout->arena, &globals, stored_variable(&printout->speller, global).text);
    json_object_object_add(plan, "globals_of_callees", describe_texts(globals));
    EACH (object, printout->nest->objects)
        if (is_written_in_place(object))
            json_object_object_add(append_object(plan, "written"), "names",
                                   describe_texts(object->base ? names_for(printout, object) : (Strings){0}));
    add_truth(plan, "calls", printout->callees.exist);
    add_truth(plan, "own_storage", printout->has_own_storage);
    add_truth(plan, "unnamed_memory", reaches_unnamed_memory(printout));
    if (printout->stack_bytes + printout->callees.frame_bytes > MOST_STACK_BYTES)
        obstruct(printout, "an iteration needs more than 1 MiB of stack, which no directive can ask for");
}

json_object *describe_plan(Nest *nest)
{
    Arena *arena = nest->arena;
    const Plan *planned = plan_nest(nest);
    json_object *plan = json_object_new_object();
    Printout printout = {.nest = nest, .arena = arena, .plan = plan, .obstacle = planned->rank ? NULL : planned->why};
    if (!printout.obstacle && (!bridge_loop_location(nest->extract->host_loop) || !nest->extract->host_exiting))
        printout.obstacle = "it cannot be matched with its text";
    if (!printout.obstacle) {
        printout.speller = (Speller){nest, arena, bindings_around(arena, nest->extract)};
        printout.callees = callees_of_loop(arena, nest);
        check_threads(&printout);
    }
    if (!printout.obstacle) {
        add_truth(plan, "pipeline", planned->is_pipeline);
        add_number(plan, "skew", nest->skew);
        json_object_object_add(plan, "band", describe_band(&printout, planned));
        add_number(plan, "collapse", planned->rank);
        add_array(plan, "variables");
    }
    if (!printout.obstacle && bridge_is_fortran(nest->extract->host)) {
        describe_fortran_plan(&printout);
    } else if (!printout.obstacle) {
        spell_guards(&printout);
        describe_variables(&printout);
        describe_conditions(&printout, plan);
        describe_surroundings(&printout, plan);
    }
    if (nest->is_stale || isl_ctx_last_error(nest->program->isl) != isl_error_none)
        obstruct(&printout, "writing its plan out exceeds the budget");
    if (!printout.obstacle)
        return plan;
    json_object_put(plan);
    plan = json_object_new_object();
    add_text(plan, "obstacle", printout.obstacle);
    return plan;
}

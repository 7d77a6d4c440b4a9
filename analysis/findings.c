#include "analysis/findings.h"

#include "analysis/assertions.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "analysis/traits.h"
#include "support/json.h"
#include "support/totals.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void add_position(json_object *object, Position position)
{
    add_text(object, "file", position.file);
    add_number(object, "line", position.line);
    add_number(object, "column", position.column);
}

static void append_texts(json_object *entry, const char *key, Strings texts)
{
    EACH (text, texts)
        json_object_array_add(json_object_object_get(entry, key), json_object_new_string(text));
}

Findings *findings_new(Arena *arena)
{
    Findings *findings = NEW(arena, Findings);
    findings->arena = arena;
    findings->document = held_by(arena, json_object_new_object());
    findings->ids = held_by(arena, json_object_new_object());
    add_number(findings->document, "schema", FINDINGS_SCHEMA);
    findings->loops = add_array(findings->document, "loops");
    findings->functions = add_array(findings->document, "functions");
    count_totals(findings->document);
    return findings;
}

json_object *function_entry(Findings *findings, LLVMValueRef function)
{
    json_object *entry = map_get(&findings->entries, function);
    if (entry)
        return entry;
    Position position = definition_of(findings->arena, function);
    entry = append_object(findings->document, "functions");
    add_text(entry, "name", function_name(findings->arena, function));
    add_text(entry, "file", position.file);
    add_number(entry, "line", position.line);
    static const char *const counts[] = {"loops", "launched", "parallel", "canonical", "perfect"};
    for (int i = 0; i < COUNT(counts); i++)
        add_number(entry, counts[i], 0);
    map_put(findings->arena, &findings->entries, function, entry);
    return entry;
}

/* Loops from one macro or template share a position; all but the first get a number as well. */
static const char *new_id(Findings *findings, Position position)
{
    const char *id = arena_format(findings->arena, "%s:%d:%d", position.file, position.line, position.column);
    add_to_count(findings->ids, id, 1);
    int count = json_object_get_int(json_object_object_get(findings->ids, id));
    return count == 1 ? id : arena_format(findings->arena, "%s#%d", id, count);
}

json_object *add_loop_entry(Findings *findings, LLVMValueRef function, BridgeLoop *loop)
{
    Position position = position_of(findings->arena, bridge_loop_location(loop));
    json_object *entry = append_object(findings->document, "loops");
    json_object *parent = bridge_loop_parent(loop) ? map_get(&findings->entries, bridge_loop_parent(loop)) : NULL;
    add_text(entry, "id", new_id(findings, position));
    add_position(entry, position);
    add_text(entry, "function", function_name(findings->arena, function));
    add_text(entry, "parent", json_object_get_string(json_object_object_get(parent, "id")));
    add_text(entry, "verdict", "sequential");
    add_array(entry, "guards");
    add_truth(entry, "canonical", false);
    add_truth(entry, "perfect", false);
    add_number(entry, "exits", 1);
    static const char *const lists[] = {
        "private", "firstprivate", "lastprivate", "induction", "reduction",  "dependences",    "in",
        "out",     "local",        "blockers",    "decisions", "assertions", "dependence_ends"};
    for (int i = 0; i < COUNT(lists); i++)
        add_array(entry, lists[i]);
    json_object *owner = function_entry(findings, function);
    add_to_count(owner, "loops", 1);
    map_put(findings->arena, &findings->entries, loop, entry);
    map_put(findings->arena, &findings->entries, entry, owner);
    return entry;
}

/* Where an instruction stands in the source: at its own line, in whichever function that is. */
static Position position_at(Arena *arena, LLVMValueRef instruction)
{
    return position_of(arena, instruction ? LLVMInstructionGetDebugLoc(instruction) : NULL);
}

void add_entry_blocker(json_object *entry, Arena *arena, Blocker blocker)
{
    json_object *object = append_object(entry, "blockers");
    add_text(object, "code", blocker.code);
    add_text(object, "message", blocker.message);
    Position at = position_at(arena, blocker.at), other = position_at(arena, blocker.other);
    if (!at.line)
        at = (Position){json_object_get_string(json_object_object_get(entry, "file")), NULL,
                        json_object_get_int(json_object_object_get(entry, "line")),
                        json_object_get_int(json_object_object_get(entry, "column"))};
    add_position(object, at);
    add_text(object, "advice", blocker.advice);
    if (other.line)
        add_position(add_object(object, "related"), other);
}

static json_object *distance_end(int64_t distance)
{
    return distance == UNBOUNDED ? NULL : json_object_new_int64(distance);
}

static void add_end(Arena *arena, json_object *ends, const char *key, LLVMValueRef access)
{
    Position position = position_at(arena, access);
    if (position.line)
        add_position(add_object(ends, key), position);
    else
        json_object_object_add(ends, key, NULL);
}

static void add_dependence(Arena *arena, json_object *entry, const Dependence *dependence)
{
    static const char *const kinds[] = {"flow", "anti", "output"};
    json_object *object = json_object_new_object(), *all = json_object_object_get(entry, "dependences");
    add_text(object, "name", dependence->name);
    add_text(object, "kind", kinds[dependence->kind]);
    add_truth(object, "certain", dependence->is_certain);
    json_object *distances = add_array(object, "distance");
    for (int i = 0; i < dependence->depth; i++) {
        json_object *range = json_object_new_array();
        json_object_array_add(range, distance_end(dependence->least[i]));
        json_object_array_add(range, distance_end(dependence->greatest[i]));
        json_object_array_add(distances, range);
    }
    for (size_t i = 0; i < json_object_array_length(all); i++)
        if (json_object_equal(json_object_array_get_idx(all, i), object)) {
            json_object_put(object);
            return;
        }
    json_object_array_add(all, object);
    json_object *ends = append_object(entry, "dependence_ends");
    add_end(arena, ends, "source", dependence->source);
    add_end(arena, ends, "sink", dependence->sink);
}

static bool is_perfect(const Nest *nest)
{
    const Loop *loop = nest->root;
    while (loop && loop->children.count)
        loop = perfectly_nested(nest, loop);
    return loop != NULL;
}

static void add_assertion(json_object *entry, const Assertion *assertion, bool is_relied_on)
{
    json_object *object = append_object(entry, "assertions");
    add_text(object, "text", assertion->text);
    json_object_object_add(object, "line", assertion->line ? json_object_new_int(assertion->line) : NULL);
    add_truth(object, "relied_on", is_relied_on);
}

static void add_assertions(json_object *entry, const Nest *nest)
{
    bool stands = nest->verdict != VERDICT_SEQUENTIAL;
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        add_assertion(entry, assertion,
                      assertion->kind == ASSERT_SEQUENTIAL || assertion->kind == ASSERT_HOST_ONLY ||
                          (stands && (assertion->has_changed_extract || map_get(&nest->relied_on, assertion))));
    if (stands && map_get(&nest->relied_on, &assumed_in_bounds))
        add_assertion(entry, &assumed_in_bounds, true);
    if (stands && map_get(&nest->relied_on, &assumed_no_overlap))
        add_assertion(entry, &assumed_no_overlap, true);
}

void describe_nest(json_object *entry, Nest *nest)
{
    static const char *const verdicts[] = {"sequential", "pipeline", "parallel"};
    add_text(entry, "verdict", verdicts[nest->verdict]);
    add_assertions(entry, nest);
    EACH (blocker, nest->blockers)
        add_entry_blocker(entry, nest->arena, blocker);
    if (!nest->blocks.count)
        return;
    add_truth(entry, "canonical", nest->root->end != NULL);
    add_truth(entry, "perfect", is_perfect(nest));
    add_number(entry, "exits", nest->root->exits.count + nest->error_exits.count);
    EACH (dependence, nest->dependences)
        add_dependence(nest->arena, entry, &dependence);

    Traits traits = traits_of(nest);
    append_texts(entry, "guards", traits.guards);
    append_texts(entry, "private", traits.privates);
    append_texts(entry, "firstprivate", traits.first_privates);
    append_texts(entry, "lastprivate", traits.last_privates);
    append_texts(entry, "induction", traits.inductions);
    append_texts(entry, "in", traits.in);
    append_texts(entry, "out", traits.out);
    append_texts(entry, "local", traits.locals);
    EACH (reduction, traits.reductions) {
        json_object *object = append_object(entry, "reduction");
        add_text(object, "name", reduction.name);
        add_text(object, "op", reduction.op);
    }
}

void add_decision(Findings *findings, json_object *entry, const char *runs_on, const char *why)
{
    json_object *decision = append_object(entry, "decisions");
    add_text(decision, "called_from", NULL);
    add_text(decision, "runs_on", runs_on);
    add_text(decision, "why", why);
    if (strcmp(runs_on, "sequential") != 0)
        add_to_count(map_get(&findings->entries, entry), "launched", 1);
}

void describe_program(Findings *findings, Program *program)
{
    for (size_t i = 0; i < json_object_array_length(findings->loops); i++) {
        json_object *loop = json_object_array_get_idx(findings->loops, i), *owner = map_get(&findings->entries, loop);
        const char *verdict = json_object_get_string(json_object_object_get(loop, "verdict"));
        add_to_count(owner, "parallel", strcmp(verdict, "parallel") == 0);
        add_to_count(owner, "canonical", json_object_get_boolean(json_object_object_get(loop, "canonical")));
        add_to_count(owner, "perfect", json_object_get_boolean(json_object_object_get(loop, "perfect")));
    }
    describe_functions(findings, program);
    count_totals(findings->document);
}

#include "analysis/alias_tree.h"

#include "analysis/findings.h"
#include "analysis/touched_memory.h"
#include "support/json.h"

#include <llvm-c/DebugInfo.h>

/* Past either limit a node takes all that is left. JSON readers refuse deep documents. */
enum { DEEPEST_NODE = 8, MOST_MEMORIES = 1024 };

typedef LIST(int) Group; /* indices of memories, in ascending order */

typedef struct {
    Arena *arena;
    Memories memories;
    bool *overlaps; /* for each pair */
} Graph;

static bool overlap(const Graph *graph, int a, int b)
{
    return graph->overlaps[(a * graph->memories.count) + b];
}

/* Takes out of `rest` its first member and all that a chain of overlaps joins with it. */
static Group take_component(const Graph *graph, Group *rest)
{
    bool *is_reached = NEW_ARRAY(graph->arena, bool, rest->count);
    Group pending = {0}, component = {0};
    PUSH(graph->arena, pending, rest->items[0]);
    is_reached[0] = true;
    while (pending.count) {
        int member = pending.items[--pending.count];
        for (int i = 0; i < rest->count; i++)
            if (!is_reached[i] && overlap(graph, member, rest->items[i])) {
                is_reached[i] = true;
                PUSH(graph->arena, pending, rest->items[i]);
            }
    }
    int kept = 0;
    for (int i = 0; i < rest->count; i++)
        if (is_reached[i])
            PUSH(graph->arena, component, rest->items[i]);
        else
            rest->items[kept++] = rest->items[i];
    rest->count = kept;
    return component;
}

/* The member that overlaps the most others. */
static int widest_of(const Graph *graph, Group group)
{
    int widest = 0, most = 0;
    EACH (member, group) {
        int count = 0;
        EACH (other, group)
            count += overlap(graph, member, other);
        widest = count > most ? member : widest;
        most = count > most ? count : most;
    }
    return widest;
}

static bool overlap_alike(const Graph *graph, Group group, int a, int b)
{
    EACH (other, group)
        if (overlap(graph, a, other) != overlap(graph, b, other))
            return false;
    return true;
}

static json_object *new_node(void)
{
    json_object *node = json_object_new_object();
    add_array(node, "names");
    add_array(node, "positions");
    add_array(node, "children");
    return node;
}

static void add_name(Arena *arena, json_object *node, const Memory *memory)
{
    json_object_array_add(json_object_object_get(node, "names"), json_object_new_string(memory->name));
    json_object *position = append_object(node, "positions");
    add_position(position, position_of(arena, LLVMInstructionGetDebugLoc(memory->first_access)));
    add_truth(position, "written", memory->is_written);
}

/* Gives `parent` a subtree for each component. Its root has the widest members, without which it may fall apart. */
static void add_subtrees(const Graph *graph, json_object *parent, Group group, int depth)
{
    while (group.count) {
        Group component = take_component(graph, &group), below = {0};
        json_object *node = new_node();
        json_object_array_add(json_object_object_get(parent, "children"), node);
        int widest = widest_of(graph, component);
        EACH (member, component)
            if (depth == DEEPEST_NODE || overlap_alike(graph, component, member, widest))
                add_name(graph->arena, node, graph->memories.items[member]);
            else
                PUSH(graph->arena, below, member);
        add_subtrees(graph, node, below, depth + 1);
    }
}

json_object *describe_aliases(Program *program, LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Graph graph = {arena, memory_touched_by(arena, program, function)};
    json_object *root = new_node();
    int count = graph.memories.count;
    if (count > MOST_MEMORIES) {
        EACH (memory, graph.memories)
            add_name(arena, root, memory);
        return root;
    }
    Group all = {0};
    graph.overlaps = NEW_ARRAY(arena, bool, count *count);
    for (int a = 0; a < count; a++) {
        PUSH(arena, all, a);
        for (int b = 0; b <= a; b++)
            graph.overlaps[(a * count) + b] = graph.overlaps[(b * count) + a] =
                a == b || memories_may_overlap(program, graph.memories.items[a], graph.memories.items[b]);
    }
    add_subtrees(&graph, root, all, 1);
    return root;
}

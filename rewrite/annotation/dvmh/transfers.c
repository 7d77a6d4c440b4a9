/* Hoists `actual` and `get_actual`. Outside a span, the host's memory is the truth. A span grows over neighbouring
 * regions, the statements around them and their callers, as long as each access of the host within it has a name. */
#include "rewrite/annotation/dvmh/host_accesses.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Annotator *annotator;
    Memory memory;
    Map region_of;  /* loop -> its Region */
    Map passed_on;  /* function -> the Data whose transfers its callers make */
    Map considered; /* the functions for which that has been decided */
} Hoister;

/* What lies within one span. The lines are added only once it is certain that they all can be. */
typedef struct {
    Data data;
    bool adds_lines;
} Coverage;

static const Data *passed_on(Hoister *hoister, Entity *function);

static const char *directive_for(Arena *arena, const char *keyword, Entities variables)
{
    return arena_format(arena, "#pragma dvm %s(%s)", keyword, names_of(arena, variables));
}

void add_transfer_pair(Arena *arena, Node *first, Node *last, Data data)
{
    if (data.used.count)
        add_statement_before(arena, first, IN_PLACE, directive_for(arena, "actual", data.used));
    if (data.written.count)
        add_statement_after(arena, last, IN_PLACE, directive_for(arena, "get_actual", data.written));
}

static void add_brackets(Arena *arena, Node *statement, Version version, Data accesses)
{
    if (accesses.used.count)
        add_statement_before(arena, statement, version, directive_for(arena, "get_actual", accesses.used));
    if (accesses.written.count)
        add_statement_after(arena, statement, version, directive_for(arena, "actual", accesses.written));
}

static void add_data(Arena *arena, Data *all, Entity *variable, bool is_written)
{
    add_entity(arena, &all->used, variable);
    if (is_written)
        add_entity(arena, &all->written, variable);
}

static bool is_launching_call(Hoister *hoister, const Node *node)
{
    return node->kind == CXCursor_CallExpr && node->entity && passed_on(hoister, node->entity);
}

/* The caller's variable for an array of the callee, or NULL. */
static Entity *seen_by_caller(Arena *arena, Node *call, Entity *variable)
{
    Node *declaration = variable->declarations.count ? variable->declarations.items[0] : NULL;
    if (!declaration || declaration->kind != CXCursor_ParmDecl)
        return has_static_storage(variable) && look_up(arena, call, variable->name) == variable ? variable : NULL;
    Node *argument = argument_at(call, index_of_parameter(declaration));
    return argument && array_behind(argument) ? array_behind(argument)->entity : NULL;
}

/* Adds the arrays of the regions that run within `node`, and returns whether there are any regions. */
static bool add_launches(Hoister *hoister, Node *node, Data *all)
{
    Arena *arena = hoister->arena;
    const Region *region = map_get(&hoister->region_of, node);
    const Data *own = region                             ? &region->data
                      : is_launching_call(hoister, node) ? passed_on(hoister, node->entity)
                                                         : NULL;
    if (own)
        EACH (variable, own->used)
            add_data(arena, all, region ? variable : seen_by_caller(arena, node, variable),
                     has_entity(&own->written, variable));
    bool launches = own;
    EACH (child, node->children)
        launches |= !own && add_launches(hoister, child, all);
    return launches;
}

static bool launches(Hoister *hoister, Node *node)
{
    return add_launches(hoister, node, &(Data){0});
}

/* Pointers that change places stand for the same arrays as before, if they go together. */
static void add_swaps(Arena *arena, Node *statement, Data *all)
{
    Nodes nodes = nodes_in(arena, statement);
    Entity *swapped[3];
    EACH (node, nodes)
        for (int i = 1; i < COUNT(swapped) && begins_swap(node, swapped); i++)
            add_data(arena, all, swapped[i], true);
}

static bool is_part_of_swap(const Node *statement, const Data *data)
{
    Entity *swapped[3];
    for (int i = 0; i < COUNT(swapped); i++)
        if (neighbour(statement, -i) && begins_swap(neighbour(statement, -i), swapped))
            return !has_entity(&data->used, swapped[0]) && !has_static_storage(swapped[0]);
    return false;
}

/* A caller's span may hold any pointer with static storage. */
static bool moves_pointers(Arena *arena, Node *node, const Data *data)
{
    Uses uses = outer_uses(arena, node);
    EACH (use, uses) {
        const Entity *variable = use.name->entity;
        if (is_pointer_variable(variable) && may_change_variable(use) &&
            (has_entity(&data->used, variable) || has_static_storage(variable)))
            return true;
    }
    return false;
}

/* The host evaluates the guard and the heads of the loops, and runs the copy. */
static void bracket_region(Hoister *hoister, const Region *region, const Choice *choice)
{
    Arena *arena = hoister->arena;
    const Memory *memory = &hoister->memory;
    Data before = {0}, copy = {0};
    for (int level = 0; level < choice->depth; level++)
        for (int part = 0; part < 3; part++)
            add_host_accesses(memory, choice->band.items[level].loop->children.items[part], NULL, &before);
    Strings loads = texts_at(arena, choice->plan, "loads");
    EACH (variable, region->data.used) {
        bool is_fetched = may_be_among(memory, variable, &memory->on_devices.written);
        EACH (load, loads)
            if (is_fetched && strncmp(load, variable->name, strlen(variable->name)) == 0 &&
                strchr("[-.", load[strlen(variable->name)]))
                add_entity(arena, &before.used, variable);
        if (is_fetched)
            add_entity(arena, &copy.used, variable);
    }
    if (choice->keeps_original) {
        add_brackets(arena, choice->loop, IN_COPY, (Data){copy.used, region->data.written});
        add_guard(arena, choice->loop, choice->conditions);
    }
    add_brackets(arena, choice->loop, IN_PLACE, (Data){before.used});
}

static bool bracket_statement(Hoister *hoister, Node *statement, Coverage span)
{
    Data accesses = {0};
    if (moves_pointers(hoister->arena, statement, &span.data) ||
        !add_host_accesses(&hoister->memory, statement, NULL, &accesses))
        return false;
    if ((accesses.used.count || accesses.written.count) && obstacle_around(statement))
        return false;
    if (span.adds_lines)
        add_brackets(hoister->arena, statement, IN_PLACE, accesses);
    return !accesses.written.count || !has_jumps(hoister->arena, statement);
}

static bool touches_nothing(Hoister *hoister, Node *node, const Node *except, const Data *data)
{
    Data accesses = {0};
    return add_host_accesses(&hoister->memory, node, except, &accesses) && !accesses.used.count &&
           !accesses.written.count && !moves_pointers(hoister->arena, node, data);
}

/* Returns whether the statement can lie within the span. Brackets go outside the loops that launch nothing. */
static bool cover(Hoister *hoister, Node *statement, Coverage span)
{
    const Region *region = map_get(&hoister->region_of, statement);
    if (region && span.adds_lines && region->loops.items[0]->loop == statement)
        bracket_region(hoister, region, region->loops.items[0]);
    if (region || is_part_of_swap(statement, &span.data))
        return true;
    bool has_launches = launches(hoister, statement);
    if (has_launches && (clang_isExpression(statement->kind) || statement->kind == CXCursor_DeclStmt))
        return !moves_pointers(hoister->arena, statement, &span.data);
    bool can_enter = !is_under_directive(statement) &&
                     (has_launches || statement->kind == CXCursor_CompoundStmt || statement->kind == CXCursor_IfStmt);
    EACH (child, statement->children)
        can_enter = can_enter && (is_statement(child) || touches_nothing(hoister, child, NULL, &span.data));
    if (!can_enter)
        return !has_launches && bracket_statement(hoister, statement, span);
    EACH (child, statement->children)
        if (is_statement(child) && !cover(hoister, child, span))
            return false;
    return true;
}

/* Whether the call can have a span of its own, as a region can. */
static bool can_take_over(Hoister *hoister, Node *call, const Data *data)
{
    Arena *arena = hoister->arena;
    Node *statement = statement_around(call);
    if (!statement || (!clang_isExpression(statement->kind) && statement->kind != CXCursor_DeclStmt) ||
        obstacle_around(statement))
        return false;
    Data own = {0};
    EACH (variable, data->used) {
        Entity *seen = seen_by_caller(arena, call, variable);
        if (!seen || look_up(arena, statement, seen->name) != seen)
            return false;
        add_entity(arena, &own.used, seen);
    }
    for (int i = 0; argument_at(call, i); i++) {
        Node *argument = argument_at(call, i);
        bool is_address = type_of(argument).kind == CXType_Pointer || is_array_type(type_of(argument));
        if (!touches_nothing(hoister, argument, is_address ? array_behind(argument) : NULL, &own))
            return false;
    }
    return touches_nothing(hoister, statement, call, &own);
}

static const Data *passed_on(Hoister *hoister, Entity *function)
{
    Arena *arena = hoister->arena;
    Annotator *annotator = hoister->annotator;
    Node *definition = is_variable(function) ? NULL : definition_of(function);
    if (!definition || !map_mark(arena, &hoister->considered, function))
        return map_get(&hoister->passed_on, function);
    Node *body = LAST(definition->children);
    Data *data = NEW(arena, Data);
    bool can = add_launches(hoister, body, data) && function->uses.count && !is_cpp(body) &&
               !has_unknown_callers(annotator->tree, function) && !map_get(&annotator->in_parallel, function);
    add_swaps(arena, body, data);
    can = can && cover(hoister, body, (Coverage){*data});
    EACH (name, function->uses)
        can = can && can_take_over(hoister, name->parent, data);
    map_put(arena, &hoister->passed_on, function, can ? data : NULL);
    return can ? data : NULL;
}

/* The last loop of the region that the statement begins, or else the statement. */
static Node *end_of_launch(const Hoister *hoister, Node *statement)
{
    const Region *region = map_get(&hoister->region_of, statement);
    return region ? LAST(region->loops)->loop : statement;
}

static Node *next_up_to(Node *statement, const Node *last)
{
    return statement == last ? NULL : neighbour(statement, 1);
}

/* Returns whether the statements from `first` to `last` can be one span, and stores its data. */
static bool can_span(Hoister *hoister, Node *first, Node *last, Data *data)
{
    Arena *arena = hoister->arena;
    *data = (Data){0};
    for (Node *statement = first; statement; statement = next_up_to(statement, last)) {
        add_launches(hoister, statement, data);
        add_swaps(arena, statement, data);
    }
    if (map_get(&hoister->region_of, first) && last == end_of_launch(hoister, first))
        return true;
    bool can = !is_cpp(first) && !obstacle_around(first) && !obstacle_around(last);
    EACH (variable, data->used)
        can = can && look_up(arena, first, variable->name) == variable &&
              look_up(arena, last, variable->name) == variable;
    for (Node *statement = first; can && statement; statement = next_up_to(statement, last))
        can = !has_jumps(arena, statement) && cover(hoister, statement, (Coverage){*data}) &&
              (statement == last || are_adjacent(statement, neighbour(statement, 1)));
    return can;
}

static void add_span(Hoister *hoister, Node *first, Node *last, Data data)
{
    Arena *arena = hoister->arena;
    bool is_one_region = map_get(&hoister->region_of, first) && last == end_of_launch(hoister, first);
    for (Node *statement = first; statement && !is_one_region; statement = next_up_to(statement, last))
        cover(hoister, statement, (Coverage){data, true});
    add_transfer_pair(arena, first, last, data);
    if (is_one_region && first->choice->keeps_original)
        add_guard(arena, first, first->choice->conditions);
}

/* Gives each launch within the node the widest span that it can have. */
static void add_spans_within(Hoister *hoister, const Node *node)
{
    const Node *done = NULL;
    EACH (first, node->children) {
        if (done || !launches(hoister, first)) {
            done = done == first ? NULL : done;
            continue;
        }
        Data data, wider;
        Node *last = end_of_launch(hoister, first);
        if (!is_statement(first) || !can_span(hoister, first, last, &data)) {
            add_spans_within(hoister, first);
            continue;
        }
        for (Node *next = neighbour(last, 1); next; next = neighbour(next, 1)) {
            if (!launches(hoister, next))
                continue;
            if (!can_span(hoister, first, next = end_of_launch(hoister, next), &wider))
                break;
            last = next;
            data = wider;
        }
        add_span(hoister, first, last, data);
        done = last == first ? NULL : last;
    }
}

void add_transfers(Annotator *annotator, Regions regions)
{
    Arena *arena = annotator->arena;
    Hoister hoister = {arena, annotator, {arena, annotator->tree}};
    EACH (region, regions) {
        EACH (choice, region->loops)
            map_put(arena, &hoister.region_of, choice->loop, region);
        EACH (variable, region->data.used)
            add_data(arena, &hoister.memory.on_devices, variable, has_entity(&region->data.written, variable));
    }
    EACH (function, annotator->tree->functions) {
        const Data *data = passed_on(&hoister, function->entity);
        if (data)
            cover(&hoister, LAST(function->children), (Coverage){*data, true});
        else if (!function_around(function->parent))
            add_spans_within(&hoister, function);
    }
}

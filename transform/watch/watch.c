#include "transform/watch/watch.h"

#include "transform/watch/internal.h"

#include <string.h>

static const char *read_events(Watch *watch, const char *list)
{
    static const char *const names[] = {"loops", "reads", "writes", "variables", "locals", "directives", "marked"};
    do {
        const char *name = arena_format(watch->arena, "%.*s", (int)strcspn(list, ","), list);
        int index = 0;
        while (index < COUNT(names) && strcmp(name, names[index]) != 0)
            index++;
        if (index == COUNT(names))
            return arena_format(watch->arena, "-fheddle-watch= has no event '%s'", name);
        watch->events |= 1U << index;
        list += strlen(name);
    } while (*list++);
    watch->events |= watch->events & WATCH_MARKED ? WATCH_DIRECTIVES : 0;
    return NULL;
}

static bool is_behind_false_branch(const Body *body, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef above = bridge_immediate_dominator(body->flow, block);
    LLVMValueRef branch = above ? LLVMGetBasicBlockTerminator(above) : NULL;
    return branch &&
           (map_get(&body->is_marker, above) ||
            (is_conditional_branch(branch) && LLVMIsNull(LLVMGetCondition(branch)) &&
             LLVMGetSuccessor(branch, 0) == block && !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)))));
}

static void find_code(Body *body)
{
    int count;
    Map is_reached = {0};
    const LLVMBasicBlockRef *blocks = bridge_ordered_blocks(body->flow, &count);
    for (int i = 0; i < count; i++)
        map_mark(body->arena, is_behind_false_branch(body, blocks[i]) ? &body->is_marker : &is_reached, blocks[i]);
    EACH_BLOCK (block, body->builder->function)
        if (map_get(&is_reached, block))
            EACH_INSTRUCTION (instruction, block)
                PUSH(body->arena, body->code, instruction);
}

static void watch_function(Watch *watch, LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Body body = {watch, arena, builder_for(arena, function), flow_of(arena, function)};
    body.is_fortran = bridge_is_fortran(function);
    find_code(&body);
    find_variables(&body);
    find_loops(&body);
    find_marks(&body);
    choose_variables(&body);

    /* A function that was said to touch no memory now does. */
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
    Map records = {0};
    if (watch->events & WATCH_VARIABLES)
        watch_lifetimes(&body);
    watch_accesses(&body);
    watch_loop_exits(&body, &records);
    watch_marks(&body);
    watch_loop_entries(&body, &records);
}

static void watch_unit(Watch *watch, LLVMValueRef model)
{
    Builder *builder = begin_function(watch->arena, model, "heddle.watch", procedure_type(model, 0, 0));
    LLVMValueRef table = LLVMConstArray2(builder->pointer, watch->sites.items, (uint64_t)watch->sites.count);
    LLVMValueRef arguments[] = {constant_word(builder, HEDDLE_WATCH_VERSION), constant_global(builder, table),
                                constant_word(builder, watch->sites.count)};
    call_hook(builder, "unit", arguments, COUNT(arguments));
    if (watch->events & WATCH_VARIABLES)
        watch_globals(watch, builder);
    LLVMBuildRetVoid(builder->ir);
    bridge_add_constructor(builder->function, 1);
}

const char *watch_module(Arena *arena, LLVMModuleRef module, const char *events)
{
    Watch watch = {arena, module};
    const char *fault = read_events(&watch, events);
    if (fault)
        return fault;
    Values functions = {0};
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !has_attribute(function, "naked"))
            PUSH(arena, functions, function);
    if (watch.events & WATCH_DIRECTIVES)
        watch.markers = read_markers(arena, &(Program){arena, module});
    separate_markers(&watch);
    EACH (function, functions) {
        watch_function(&watch, function);
        announce_function(&watch, function);
    }
    watch_directives(&watch);
    /* A file of variables alone has no function to take the target from. */
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false);
    LLVMValueRef model = LLVMAddFunction(module, "", type);
    watch_unit(&watch, model);
    LLVMDeleteFunction(model);
    return NULL;
}

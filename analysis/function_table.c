/* The findings on whole functions: their traits, their calls and their alias trees. */
#include "analysis/alias_tree.h"
#include "analysis/effects.h"
#include "analysis/findings.h"
#include "analysis/focus.h"
#include "analysis/names.h"
#include "support/json.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static bool is_listed(Findings *findings, LLVMValueRef function)
{
    if (map_get(&findings->entries, function))
        return true;
    Position position = definition_of(findings->arena, function);
    return !LLVMIsDeclaration(function) && !is_generated(function) &&
           LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage && !is_system_file(position.file) &&
           (position.line || !LLVMGetSubprogram(function));
}

static bool is_source_call(LLVMValueRef instruction)
{
    return is_call(instruction) && !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           !calls_intrinsic(instruction, "llvm.");
}

static Values callees_of(Program *program, LLVMValueRef call)
{
    Values callees = indirect_targets(program, call);
    if (callee_of(call))
        PUSH(program->arena, callees, callee_of(call));
    return callees;
}

/* The system's headers mark as not throwing what does not call back or wait. */
static bool may_not_return(LLVMValueRef declaration)
{
    return has_attribute(declaration, "noreturn") || has_attribute(declaration, "returns_twice") ||
           !(has_attribute(declaration, "nounwind") || library_effects(symbol_name(declaration), &(Effects){0}));
}

/* Marks the functions that may leave, or be entered again, by another way than a call and its return. */
static Map unsafe_functions(Arena *arena, Program *program)
{
    Map callers = {0}, unsafe = {0};
    Values pending = {0};
    EACH_FUNCTION (function, program->module) {
        map_put(arena, &callers, function, NEW(arena, Values));
        if (LLVMIsDeclaration(function) && may_not_return(function))
            PUSH(arena, pending, function);
    }
    EACH_FUNCTION (function, program->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block) {
                Values callees = is_source_call(instruction) ? callees_of(program, instruction) : (Values){0};
                EACH (callee, callees)
                    PUSH(arena, *(Values *)map_get(&callers, callee), function);
                if (opcode(instruction) == LLVMIndirectBr || opcode(instruction) == LLVMCallBr ||
                    calls_intrinsic(instruction, "llvm.trap") || (is_source_call(instruction) && !callees.count))
                    PUSH(arena, pending, function);
            }
    for (int i = 0; i < pending.count; i++)
        if (map_mark(arena, &unsafe, pending.items[i]))
            EACH (caller, *(Values *)map_get(&callers, pending.items[i]))
                PUSH(arena, pending, caller);
    return unsafe;
}

static int count_exits(LLVMValueRef function)
{
    int count = 0;
    EACH_BLOCK (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block), before = LLVMGetPreviousInstruction(end);
        count += opcode(end) == LLVMRet || (opcode(end) == LLVMUnreachable && before && is_call(before));
    }
    return count;
}

static void add_definition(Arena *arena, json_object *call, LLVMValueRef callee)
{
    json_object *definition = append_object(call, "definitions");
    Position position = definition_of(arena, callee);
    add_text(definition, "name", function_name(arena, callee));
    add_text(definition, "file", position.file);
    add_number(definition, "line", position.line);
}

static void add_call(Findings *findings, Program *program, json_object *entry, LLVMValueRef instruction)
{
    SCOPED_ARENA *arena = arena_new();
    json_object *call = append_object(entry, "calls");
    add_text(call, "callee", callee_of(instruction) ? function_name(arena, callee_of(instruction)) : NULL);
    add_position(call, position_of(arena, LLVMInstructionGetDebugLoc(instruction)));
    add_array(call, "definitions");
    Values callees = callees_of(program, instruction);
    EACH (callee, callees)
        if (map_get(&findings->entries, callee))
            add_definition(arena, call, callee);
}

static void describe_function(Findings *findings, Program *program, LLVMValueRef function, bool is_unsafe)
{
    json_object *entry = function_entry(findings, function);
    Effects effects = effects_of_function(program, function);
    add_number(entry, "exits", count_exits(function));
    add_truth(entry, "io", effects.hazard == HAZARD_IO);
    add_truth(entry, "read_only", !effects.hazard && !effects.writes && !effects.written_globals.count);
    add_truth(entry, "unsafe_control_flow", is_unsafe);
    add_array(entry, "calls");
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_source_call(instruction))
                add_call(findings, program, entry, instruction);
    if (is_in_focused_file(program->options.focus, function))
        json_object_object_add(entry, "aliases", describe_aliases(program, function));
}

void describe_functions(Findings *findings, Program *program)
{
    SCOPED_ARENA *arena = arena_new();
    Map unsafe = unsafe_functions(arena, program);
    Values listed = {0};
    EACH_FUNCTION (function, program->module)
        if (is_listed(findings, function)) {
            function_entry(findings, function);
            PUSH(arena, listed, function);
        }
    EACH (function, listed)
        describe_function(findings, program, function, map_get(&unsafe, function));
}

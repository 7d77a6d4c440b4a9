/* Bounds that are not constant can be told from a Fortran address only as the front end has left it. So the subscripts
 * of each store are noted then, by a call that keeps them alive and does nothing. */
#include "transform/watch/internal.h"
#include "transform/watch/watch.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char note_mark[] = "heddle.subscripts";

static LLVMValueRef name_in_note(LLVMValueRef instruction)
{
    LLVMValueRef node = LLVMGetMetadata(instruction, metadata_kind(instruction, note_mark));
    return node ? operand(node, 0) : NULL;
}

/* Without the steps to a component. */
static LLVMValueRef element_of(LLVMValueRef pointer)
{
    while (is_step(pointer) && LLVMGetNumOperands(pointer) > 2 && is_step(operand(pointer, 0)))
        pointer = operand(pointer, 0);
    return pointer;
}

static void note_store(Body *body, LLVMValueRef store)
{
    Builder *builder = body->builder;
    build_before(builder, store);
    Path path = fortran_path_to(body, element_of(accessed_pointer(store)), INT64_MAX);
    if (!path.first_own_subscript || !*path.name)
        return;
    LLVMValueRef note =
        build_intrinsic(builder, "llvm.fake.use", NULL, path.subscripts.items, path.first_own_subscript);
    LLVMMetadataRef name = LLVMMDStringInContext2(builder->context, path.name, strlen(path.name));
    LLVMSetMetadata(note, metadata_kind(note, note_mark),
                    LLVMMetadataAsValue(builder->context, LLVMMDNodeInContext2(builder->context, &name, 1)));
    LLVMInstructionSetDebugLoc(note, LLVMInstructionGetDebugLoc(store));
}

void note_subscripts(LLVMValueRef function)
{
    if (!bridge_is_fortran(function))
        return;
    SCOPED_ARENA *arena = arena_new();
    Body body = {&(Watch){arena, LLVMGetGlobalParent(function)}, arena, builder_for(arena, function)};
    body.code = instructions_of(arena, function);
    find_variables(&body);
    EACH (instruction, body.code)
        if (opcode(instruction) == LLVMStore && LLVMInstructionGetDebugLoc(instruction))
            note_store(&body, instruction);
}

NotedElement noted_element(Arena *arena, LLVMValueRef store)
{
    NotedElement element = {0};
    LLVMValueRef note = LLVMGetPreviousInstruction(store);
    while (note && !name_in_note(note))
        note = LLVMGetPreviousInstruction(note);
    if (!note || LLVMInstructionGetDebugLoc(note) != LLVMInstructionGetDebugLoc(store))
        return element;
    unsigned length;
    const char *name = LLVMGetMDString(name_in_note(note), &length);
    element.array = arena_format(arena, "%.*s", (int)length, name);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(note); i++)
        PUSH(arena, element.subscripts, operand(note, i));
    return element;
}

void drop_noted_subscripts(LLVMModuleRef module)
{
    SCOPED_ARENA *arena = arena_new();
    Values notes = {0};
    LLVMValueRef intrinsic = LLVMGetNamedFunction(module, "llvm.fake.use");
    if (intrinsic)
        EACH_USER (call, intrinsic)
            if (name_in_note(call))
                PUSH(arena, notes, call);
    EACH (note, notes)
        LLVMInstructionEraseFromParent(note);
}

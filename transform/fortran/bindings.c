/* A call of a type-bound procedure of a polymorphic object takes its address from the table of the object's type. */
#include "transform/fortran/steps.h"

#include <string.h>

static bool is_table_of_bindings(LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    LLVMTypeRef entry = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetElementType(type) : type;
    const char *name = entry != type && LLVMGetTypeKind(entry) == LLVMStructTypeKind ? LLVMGetStructName(entry) : NULL;
    return name && strstr(name, "__fortran_type_infoTbinding") && LLVMGetInitializer(global);
}

/* The function that the table has at that offset, or NULL. */
static LLVMValueRef procedure_at(LLVMModuleRef module, LLVMValueRef table, int64_t offset)
{
    int64_t size = store_size(module, LLVMGetElementType(LLVMGlobalGetValueType(table)));
    LLVMValueRef entry =
        offset >= 0 ? LLVMGetAggregateElement(LLVMGetInitializer(table), (unsigned)(offset / size)) : NULL;
    while (entry && (LLVMIsAConstantStruct(entry) || LLVMIsAConstantExpr(entry)))
        entry = operand(entry, 0);
    return LLVMIsAFunction(entry);
}

/* The one procedure that any type has in the call's place and with its arguments, or NULL. */
static LLVMValueRef only_binding(LLVMModuleRef module, LLVMValueRef call)
{
    LLVMValueRef pointer = LLVMGetCalledValue(call), found = NULL;
    if (opcode(pointer) != LLVMIntToPtr || opcode(operand(pointer, 0)) != LLVMLoad)
        return NULL;
    int64_t offset;
    bridge_strip_constant_offset(module, accessed_pointer(operand(pointer, 0)), &offset);
    for (LLVMValueRef table = LLVMGetFirstGlobal(module); table; table = LLVMGetNextGlobal(table)) {
        LLVMValueRef own = is_table_of_bindings(table) ? procedure_at(module, table, offset) : NULL;
        if (!own || LLVMGlobalGetValueType(own) != LLVMGetCalledFunctionType(call))
            continue;
        if (found && found != own)
            return NULL;
        found = own;
    }
    return found;
}

void guess_bindings(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block) {
            LLVMValueRef guess = opcode(call) == LLVMCall ? only_binding(builder->module, call) : NULL;
            if (!guess)
                continue;
            LLVMValueRef pointer = LLVMGetCalledValue(call);
            build_before(builder, call);
            LLVMValueRef is_right = build_usual(builder, LLVMBuildICmp(builder->ir, LLVMIntEQ, pointer, guess, ""));
            LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                           LLVMBuildSelect(builder->ir, is_right, guess, pointer, ""));
        }
}

bool assume_bindings(Arena *arena, Extract *extract)
{
    Builder *builder = builder_for(arena, extract->function);
    Values instructions = instructions_of(arena, extract->function);
    int known = extract->expectations.count;
    EACH (call, instructions) {
        LLVMValueRef choice = opcode(call) == LLVMCall ? LLVMIsASelectInst(LLVMGetCalledValue(call)) : NULL;
        if (!choice || !calls_intrinsic(operand(choice, 0), "llvm.expect.i1"))
            continue;
        build_before(builder, call);
        LLVMValueRef word = LLVMBuildZExt(builder->ir, operand(operand(choice, 0), 0), builder->word, "");
        add_expectation(builder, extract,
                        (Expectation){word, 1, "the object has a type whose procedure is known",
                                      "the procedure depends on the type of each object",
                                      "keep the objects of each type in an array of that type", true});
        LLVMSetOperand(call, LLVMGetNumArgOperands(call), operand(choice, 1));
    }
    /* Several calls may have shared a choice. */
    Values choices = {0};
    EACH (choice, instructions)
        if (LLVMIsASelectInst(choice) && !LLVMGetFirstUse(choice) &&
            calls_intrinsic(operand(choice, 0), "llvm.expect.i1"))
            PUSH(arena, choices, choice);
    EACH (choice, choices)
        bridge_delete_if_dead(choice);
    return extract->expectations.count > known;
}

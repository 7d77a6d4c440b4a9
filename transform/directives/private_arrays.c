/* In DVMH a private array is a new variable. The analysis copies one whose elements it can tell; any other becomes a
 * variable of the iteration here, as if the body declared it. */
#include "analysis/assertions.h"
#include "transform/builder.h"
#include "transform/pragmas.h"

enum { MOST_UNDERLYING = 8 };

static bool is_hard_to_follow(LLVMValueRef pointer)
{
    EACH_USER (user, pointer) {
        bool is_passed = is_call(user) && !LLVMIsAIntrinsicInst(user),
             is_stored = opcode(user) == LLVMStore && operand(user, 0) == pointer;
        if (opcode(user) == LLVMGetElementPtr
                ? is_hard_to_follow(user)
                : is_passed || is_stored || opcode(user) == LLVMPHI || opcode(user) == LLVMSelect)
            return true;
    }
    return false;
}

/* The extract's argument for a stack variable, unless another argument may point into it too. */
static LLVMValueRef sole_argument(const Extract *extract, LLVMValueRef variable)
{
    LLVMValueRef argument = NULL, objects[MOST_UNDERLYING];
    for (int i = 0; i < extract->inputs.count; i++) {
        LLVMValueRef input = extract->inputs.items[i];
        int count =
            input != variable && is_pointer(input) ? bridge_underlying_objects(input, objects, COUNT(objects)) : 0;
        if (count < 0)
            return NULL;
        while (count--)
            if (objects[count] == variable)
                return NULL;
        argument = input == variable ? LLVMGetParam(extract->function, (unsigned)i) : argument;
    }
    return argument;
}

bool renew_private_arrays(Arena *arena, const Program *program, Extract *extract)
{
    Assertions all = assertions_on(program, extract);
    bool has_changed = false;
    EACH (assertion, all) {
        LLVMValueRef variable = LLVMIsAAllocaInst(assertion->address);
        bool is_private = variable && assertion->is_directive && assertion->kind == ASSERT_PRIVATE;
        LLVMValueRef argument = is_private ? sole_argument(extract, variable) : NULL;
        if (!argument || !is_hard_to_follow(argument))
            continue;
        LLVMValueRef own = build_variable(builder_for(arena, extract->function), LLVMGetAllocatedType(variable));
        LLVMSetAlignment(own, LLVMGetAlignment(variable));
        LLVMReplaceAllUsesWith(argument, own);
        map_put(arena, &extract->moved_variables, own, variable);
        has_changed = assertion->has_changed_extract = true;
    }
    return has_changed;
}

#include "transform/target.h"

#include <string.h>

bool has_feature(LLVMValueRef function, const char *feature)
{
    SCOPED_ARENA *arena = arena_new();
    static const char key[] = "target-features";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, sizeof key - 1);
    unsigned length = 0;
    const char *features = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    return strstr(arena_format(arena, "%.*s,", (int)length, features), arena_format(arena, "+%s,", feature));
}

/* LLVM knows no cache sizes by processor, but they go with the generations of vector instructions. */
bool fuses_products(LLVMValueRef function)
{
    bool is_x86 = strncmp(LLVMGetTarget(LLVMGetGlobalParent(function)), "x86", 3) == 0;
    return !is_x86 || has_feature(function, "fma") || has_feature(function, "fma4");
}

Target target_of(LLVMValueRef function)
{
    if (has_feature(function, "avx512f"))
        return (Target){64, 32, 1 << 20};
    if (has_feature(function, "avx"))
        return (Target){32, 16, 1 << 19};
    return (Target){16, has_feature(function, "neon") ? 32 : 16, 1 << 19};
}

void use_full_vectors(LLVMValueRef function)
{
    if (target_of(function).vector_bytes < 64)
        return;
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
}

#include "transform/target.h"

#include <string.h>

static const char features_key[] = "target-features";

/* Each is followed by a comma. */
static const char *features_of(Arena *arena, LLVMValueRef function)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, features_key, sizeof features_key - 1);
    unsigned length = 0;
    const char *features = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    return arena_format(arena, "%.*s,", (int)length, features);
}

bool has_feature(LLVMValueRef function, const char *feature)
{
    SCOPED_ARENA *arena = arena_new();
    return strstr(features_of(arena, function), arena_format(arena, "+%s,", feature));
}

bool fuses_products(LLVMValueRef function)
{
    bool is_x86 = strncmp(LLVMGetTarget(LLVMGetGlobalParent(function)), "x86", 3) == 0;
    return !is_x86 || has_feature(function, "fma") || has_feature(function, "fma4");
}

/* LLVM knows no cache sizes by processor, but they go with the generations of vector instructions. */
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

void avoid_gathers(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    if (has_feature(function, "avx2"))
        LLVMAddTargetDependentFunctionAttr(
            function, features_key,
            arena_format(arena, "%s+prefer-no-gather,+prefer-no-scatter", features_of(arena, function)));
}

#include "transform/vector_math.h"

#include "analysis/ir.h"
#include "bridge/modules.h"
#include "transform/target.h"

#include <string.h>

/* Those of glibc 2.35. */
static const struct {
    const char *name;
    const char *parameters; /* as the vector ABI spells them */
} functions[] = {
    {"acos", "v"}, {"acosh", "v"}, {"asin", "v"},   {"asinh", "v"}, {"atan", "v"},  {"atan2", "vv"}, {"atanh", "v"},
    {"cbrt", "v"}, {"cos", "v"},   {"cosh", "v"},   {"erf", "v"},   {"erfc", "v"},  {"exp", "v"},    {"exp10", "v"},
    {"exp2", "v"}, {"expm1", "v"}, {"hypot", "vv"}, {"log", "v"},   {"log10", "v"}, {"log1p", "v"},  {"log2", "v"},
    {"pow", "vv"}, {"sin", "v"},   {"sinh", "v"},   {"tan", "v"},   {"tanh", "v"},
};

/* The letter and register width of an instruction set in the x86-64 vector ABI. */
typedef struct {
    char letter;
    unsigned bits;
} Registers;

/* Whether `callee` is the C library's `name` or LLVM's intrinsic for it, in that precision. */
static bool is_math_function(Arena *arena, LLVMValueRef callee, const char *name, bool is_float)
{
    const char *own = symbol_name(callee);
    return strstr(own, name) && (strcmp(own, arena_format(arena, is_float ? "%sf" : "%s", name)) == 0 ||
                                 strcmp(own, arena_format(arena, "llvm.%s.f%d", name, is_float ? 32 : 64)) == 0);
}

/* Declares one vector version of `callee`, and returns how a call names it. */
static const char *declare_version(Arena *arena, LLVMValueRef callee, int index, Registers registers)
{
    LLVMModuleRef module = LLVMGetGlobalParent(callee);
    LLVMTypeRef scalar = LLVMGetReturnType(LLVMGlobalGetValueType(callee));
    bool is_float = LLVMGetTypeKind(scalar) == LLVMFloatTypeKind;
    unsigned lanes = registers.bits / (is_float ? 32 : 64);
    const char *shape = arena_format(arena, "N%u%s", lanes, functions[index].parameters);
    const char *name =
        arena_format(arena, "_ZGV%c%s_%s%s", registers.letter, shape, functions[index].name, is_float ? "f" : "");
    if (!LLVMGetNamedFunction(module, name)) {
        LLVMTypeRef vector = LLVMVectorType(scalar, lanes);
        LLVMValueRef version = LLVMAddFunction(
            module, name, LLVMFunctionType(vector, (LLVMTypeRef[]){vector, vector}, LLVMCountParams(callee), false));
        bridge_copy_interface(callee, version);
        bridge_keep_unused(version);
    }
    return arena_format(arena, "_ZGV_LLVM_%s_%s(%s)", shape, symbol_name(callee), name);
}

/* The index of the function that `call` calls with the right types, or -1. */
static int function_called(Arena *arena, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    LLVMTypeRef type = LLVMTypeOf(call);
    bool is_float = LLVMGetTypeKind(type) == LLVMFloatTypeKind;
    if (!callee || !LLVMIsDeclaration(callee) || (!is_float && LLVMGetTypeKind(type) != LLVMDoubleTypeKind))
        return -1;
    for (int i = 0; i < COUNT(functions); i++)
        if (is_math_function(arena, callee, functions[i].name, is_float) &&
            LLVMGlobalGetValueType(callee) ==
                LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, (unsigned)strlen(functions[i].parameters), false))
            return i;
    return -1;
}

static void offer_versions(LLVMValueRef call)
{
    static const char key[] = "vector-function-abi-variant";
    SCOPED_ARENA *arena = arena_new();
    LLVMValueRef caller = function_of(call), callee = callee_of(call);
    int index = function_called(arena, call);
    if (index < 0 || !has_feature(caller, "sse2"))
        return;
    Strings versions = {0};
    PUSH(arena, versions, declare_version(arena, callee, index, (Registers){'b', 128}));
    /* AVX-512's versions are left out: whether LLVM passes a value in one of its registers depends on tuning. */
    if (has_feature(caller, "avx"))
        PUSH(arena, versions,
             declare_version(arena, callee, index, (Registers){has_feature(caller, "avx2") ? 'd' : 'c', 256}));
    const char *list = strings_join(arena, &versions, ",");
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(call)), key, sizeof key - 1, list,
                                                       (unsigned)strlen(list)));
}

void offer_vector_math(LLVMModuleRef module)
{
    if (LLVMPointerSize(LLVMGetModuleDataLayout(module)) != sizeof(int64_t))
        return;
    EACH_FUNCTION (function, module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (call, block)
                if (is_call(call) && is_floating(LLVMTypeOf(call)))
                    offer_versions(call);
}

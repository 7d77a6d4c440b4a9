/* Calls of the mathematical library and of intrinsics, on a device. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "transform/device/device.h"
#include "transform/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Lists of names have a space on both sides of each. These are without `llvm.`, their types and the suffix `f`. */
static const char instructions[] =
    " fma fabs sqrt floor ceil trunc rint nearbyint roundeven copysign minnum maxnum smin smax umin umax abs"
    " ctpop ctlz cttz bswap bitreverse fshl fshr memcpy memmove memset lifetime is sadd uadd ssub usub smul umul "
    "expect experimental scmp ucmp fptosi ";
static const char in_libdevice[] =
    " acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 exp10 expm1 fdim fmod hypot ldexp"
    " log log10 log1p log2 logb pow remainder scalbn sin sinh tan tanh tgamma j0 j1 y0 y1 round fmin fmax ";
/* Their rules for errno are not those of heddle_note_result. */
static const char in_libdevice_without_errno[] = " nextafter llround llrint ilogb sincos frexp modf ";
static const char underflowing[] = " exp exp2 exp10 pow erfc ldexp scalbn atan2 tgamma ";
static const char dropped[] = " assume prefetch fake annotation sideeffect ";

const char *find_libdevice(Arena *arena)
{
    const char *given = getenv("CUDA_HOME"), *const usual[] = {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"};
    for (int i = 0; i < (given && *given ? 1 : COUNT(usual)); i++) {
        const char *path = arena_format(arena, "%s/nvvm/libdevice/libdevice.10.bc", given && *given ? given : usual[i]);
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static bool is_single(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

static const char *plain_name(Arena *arena, LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    bool is_intrinsic = LLVMGetIntrinsicID(callee_of(call));
    name += is_intrinsic ? strlen("llvm.") : 0;
    int length = (int)strcspn(name, ".");
    length -= !is_intrinsic && length > 1 && name[length - 1] == 'f' && LLVMGetNumArgOperands(call) &&
              is_single(operand(call, 0));
    name = arena_format(arena, "%.*s", length, name);
    return is_word_of(" lround lrint ", name) ? arena_format(arena, "l%s", name) : name;
}

static LLVMValueRef as_double(Builder *builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMDoubleTypeInContext(builder->context);
    return value && is_floating(LLVMTypeOf(value)) ? LLVMBuildFPCast(builder->ir, value, type, "")
                                                   : LLVMConstReal(type, 1);
}

static void note_result(Builder *builder, const char *name, LLVMValueRef result, LLVMValueRef first,
                        LLVMValueRef second)
{
    LLVMValueRef arguments[] = {LLVMGetParam(builder->function, KERNEL_BOX),
                                constant_word(builder, is_word_of(underflowing, name) ? ERRNO_ON_ZERO : ERRNO_NO_MORE),
                                as_double(builder, result), as_double(builder, first), as_double(builder, second)};
    call_external(builder, "heddle_note_result", LLVMVoidTypeInContext(builder->context), arguments, COUNT(arguments));
}

/* What takes the place of the call: itself if it can stay, or NULL. A device must round as the host would. */
static LLVMValueRef replacement_for(Kernel *kernel, Builder *builder, LLVMValueRef call, const char *name,
                                    LLVMValueRef *arguments)
{
    int count = (int)LLVMGetNumArgOperands(call);
    bool is_intrinsic = LLVMGetIntrinsicID(callee_of(call));
    LLVMTypeRef type = LLVMTypeOf(call);
    if (is_intrinsic && strcmp(name, "fmuladd") == 0)
        return fuses_products(kernel->nest->extract->host)
                   ? build_intrinsic(builder, "llvm.fma", type, arguments, count)
                   : LLVMBuildFAdd(builder->ir, LLVMBuildFMul(builder->ir, arguments[0], arguments[1], ""),
                                   arguments[2], "");
    if (is_intrinsic && is_word_of(instructions, name))
        return strcmp(name, "experimental") != 0 || is_annotation(call) ? call : NULL;
    /* The back end multiplies it out. */
    if (is_intrinsic && strcmp(name, "powi") == 0 && LLVMIsAConstantInt(arguments[1]))
        return call;
    if (!count || !is_floating(LLVMTypeOf(arguments[0])) ||
        LLVMGetTypeKind(LLVMTypeOf(arguments[0])) == LLVMVectorTypeKind || LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return NULL;
    if (is_word_of(instructions, name) && is_floating(type))
        return build_intrinsic(builder, arena_format(builder->arena, "llvm.%s", name), type, arguments, count);
    if (strcmp(name, "pow") == 0 && count == 2 && arguments[1] == LLVMConstReal(type, 2))
        return LLVMBuildFMul(builder->ir, arguments[0], arguments[0], "");
    if (!is_word_of(in_libdevice, name) && !is_word_of(in_libdevice_without_errno, name))
        return NULL;
    if (kernel->nest->program->surroundings.device == DEVICE_SIMULATED)
        return call;
    const char *symbol = arena_format(builder->arena, "__nv_%s%s", name, is_single(arguments[0]) ? "f" : "");
    /* Fortran's `nint` is narrower. */
    bool is_wide = strncmp(name, "ll", 2) == 0;
    LLVMValueRef result = call_external(builder, symbol, is_wide ? builder->word : type, arguments, count);
    return is_wide ? LLVMBuildTrunc(builder->ir, result, type, "") : result;
}

const char *port_call(Kernel *kernel, LLVMValueRef call, bool reports_errno)
{
    Nest *nest = kernel->nest;
    const char *name = plain_name(nest->arena, call),
               *shown = readable_symbol(nest->arena, symbol_name(callee_of(call)));
    if (LLVMGetIntrinsicID(callee_of(call)) && is_word_of(dropped, name)) {
        if (LLVMGetFirstUse(call))
            LLVMReplaceAllUsesWith(call, operand(call, 0));
        LLVMInstructionEraseFromParent(call);
        return NULL;
    }
    bool notes_errno = reports_errno && effects_of_call(nest->program, call).sets_errno;
    if (notes_errno && is_word_of(in_libdevice_without_errno, name))
        return arena_format(nest->arena, "a device cannot tell what `%s` leaves in `errno`", shown);
    Builder *builder = builder_for(nest->arena, kernel->builder->function);
    int count = (int)LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = NEW_ARRAY(nest->arena, LLVMValueRef, count + 2);
    for (int i = 0; i < count; i++)
        arguments[i] = operand(call, i);
    build_before(builder, LLVMGetNextInstruction(call));
    LLVMValueRef result =
        LLVMIsDeclaration(callee_of(call)) ? replacement_for(kernel, builder, call, name, arguments) : NULL;
    if (!result)
        return arena_format(nest->arena, "a device has no `%s`", shown);
    LLVMValueRef callee = callee_of(opcode(result) == LLVMTrunc ? operand(result, 0) : result);
    if (callee && strncmp(symbol_name(callee), "__nv_", strlen("__nv_")) == 0 && !find_libdevice(nest->arena))
        return arena_format(nest->arena, "`%s` needs libdevice from the CUDA Toolkit; install that, or set CUDA_HOME",
                            shown);
    if (notes_errno && !is_word_of(" fma logb ", name))
        note_result(builder, name, result, arguments[0], arguments[1]);
    if (result != call && LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, result);
    if (result != call)
        LLVMInstructionEraseFromParent(call);
    return NULL;
}

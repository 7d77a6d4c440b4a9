/* Fortran passes scalars by reference, which keeps a counter such as `j` in `call f(j)` in memory. */
#include "analysis/effects.h"
#include "analysis/sources.h"
#include "transform/fortran/steps.h"

enum { LARGEST_SCALAR = 16 };

/* Each allows more than the one before. */
typedef enum { ONLY_READ, WRITTEN, ESCAPES } Usage;

typedef struct {
    Program *program;
    Map *known; /* pointer -> Usage */
} Survey;

static Usage usage_of(const Survey *survey, LLVMValueRef pointer);

static Usage usage_by_call(const Survey *survey, LLVMValueRef call, LLVMValueRef pointer)
{
    LLVMValueRef callee = opcode(call) == LLVMCall ? callee_of(call) : NULL;
    if (!has_known_body(callee) || LLVMCountParams(callee) != LLVMGetNumArgOperands(call))
        return ESCAPES;
    Usage most = ONLY_READ;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        Usage own = operand(call, (int)i) == pointer ? usage_of(survey, LLVMGetParam(callee, i)) : ONLY_READ;
        most = own > most ? own : most;
    }
    return most;
}

static bool is_only_accessed(LLVMValueRef pointer)
{
    EACH_USER (user, pointer)
        if (!is_plain_access(user) || (opcode(user) == LLVMStore && operand(user, 0) == pointer))
            return false;
    return true;
}

static Usage usage_by(const Survey *survey, LLVMValueRef user, LLVMValueRef pointer)
{
    if (is_plain_access(user))
        return opcode(user) == LLVMLoad ? ONLY_READ : operand(user, 0) == pointer ? ESCAPES : WRITTEN;
    if (opcode(user) == LLVMGetElementPtr)
        return is_only_accessed(user) ? usage_of(survey, user) : ESCAPES;
    return calls_intrinsic(user, "llvm.lifetime.") ? ONLY_READ : usage_by_call(survey, user, pointer);
}

/* What is passed on in a recursion counts as escaping. */
static Usage usage_of(const Survey *survey, LLVMValueRef pointer)
{
    Usage *usage = map_get(survey->known, pointer), most = ONLY_READ;
    if (usage)
        return *usage;
    usage = NEW(survey->program->arena, Usage);
    *usage = ESCAPES;
    if (LLVMIsAArgument(pointer) || LLVMIsAGlobalVariable(pointer))
        map_put(survey->program->arena, survey->known, pointer, usage);
    EACH_USER (user, pointer) {
        Usage own = usage_by(survey, user, pointer);
        most = own > most ? own : most;
    }
    return *usage = most;
}

/* The type of a scalar variable that only this program can name, or NULL. */
static LLVMTypeRef scalar_type(LLVMModuleRef module, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable)
                       : LLVMIsAGlobalVariable(variable) && is_internal(variable) && !LLVMIsThreadLocal(variable)
                           ? LLVMGlobalGetValueType(variable)
                           : NULL;
    bool is_scalar = type && LLVMGetTypeKind(type) != LLVMArrayTypeKind && store_size(module, type) <= LARGEST_SCALAR &&
                     (int64_t)bridge_object_size(module, variable) == store_size(module, type);
    return is_scalar ? type : NULL;
}

static bool may_write_global(const Survey *survey, LLVMValueRef call, LLVMValueRef global)
{
    Effects effects = effects_of_call(survey->program, call);
    return effects.hazard || is_among(&effects.written_globals, global);
}

static void pass_copy(Builder *builder, LLVMValueRef call, LLVMValueRef variable, LLVMTypeRef type, Usage usage)
{
    LLVMValueRef copy = build_variable(builder, type);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
        if (operand(call, i) == variable)
            LLVMSetOperand(call, (unsigned)i, copy);
    build_before(builder, call);
    build_intrinsic(builder, "llvm.lifetime.start", builder->pointer, &copy, 1);
    LLVMBuildStore(builder->ir, LLVMBuildLoad2(builder->ir, type, variable, ""), copy);
    LLVMPositionBuilderBefore(builder->ir, LLVMGetNextInstruction(call));
    if (usage == WRITTEN)
        LLVMBuildStore(builder->ir, LLVMBuildLoad2(builder->ir, type, copy, ""), variable);
    build_intrinsic(builder, "llvm.lifetime.end", builder->pointer, &copy, 1);
}

void pass_scalars_by_copy(Program *program, Map *known, LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    const Survey survey = {program, known};
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function);
    Map contained = {0};
    EACH (variable, instructions)
        if (scalar_type(program->module, variable) && usage_of(&survey, variable) != ESCAPES)
            map_mark(arena, &contained, variable);
    EACH (call, instructions)
        for (int i = 0; has_known_body(callee_of(call)) && i < (int)LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef variable = operand(call, i);
            LLVMTypeRef type = scalar_type(program->module, variable);
            Usage usage = type ? usage_by_call(&survey, call, variable) : ESCAPES;
            if (map_get(&contained, variable) ||
                (LLVMIsAGlobalVariable(variable) && usage == ONLY_READ && usage_of(&survey, variable) != ESCAPES &&
                 !may_write_global(&survey, call, variable)))
                pass_copy(builder, call, variable, type, usage);
        }
}

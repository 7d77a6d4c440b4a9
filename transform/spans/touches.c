/* What one instruction of the host does to memory that a device may hold. */
#include "analysis/host_calls.h"
#include "transform/spans/spans.h"

#include <string.h>

static void add(Spans *spans, Touches *touches, Touch touch)
{
    bool is_own = touch.pointer &&
                  holds_results(bridge_strip_constant_offset(spans->program->module, touch.pointer, &(int64_t){0}));
    if (!touch.pointer || (!is_own && must_announce(&spans->memory, touch.pointer, touch.kind > TOUCH_READ_STRING)))
        PUSH(spans->program->arena, *touches, touch);
}

static void add_anything(Spans *spans, Touches *touches, LLVMValueRef instruction)
{
    add(spans, touches, (Touch){TOUCH_ANYTHING, instruction});
}

static int64_t size_of_variable(const Spans *spans, LLVMValueRef pointer)
{
    return (int64_t)bridge_object_size(spans->program->module, pointer);
}

/* Without a size, a call may touch all of the variable that it is given. */
static void add_argument(Spans *spans, Touches *touches, LLVMValueRef call, int index, const Effects *effects)
{
    bool reads = effects->reads >> index & 1, writes = effects->writes >> index & 1;
    Touch touch = {!writes                         ? TOUCH_READ
                   : !reads && effects->writes_all ? TOUCH_OVERWRITE
                                                   : TOUCH_UPDATE,
                   call, operand(call, index), effects->extent};
    if (!(reads || writes) || !is_pointer(touch.pointer) || !must_announce(&spans->memory, touch.pointer, writes))
        return;
    for (int i = 0, count = 0; effects->extent_factors >> i; i++)
        if (effects->extent_factors >> i & 1) {
            touch.factors[count++] = i < (int)LLVMGetNumArgOperands(call) ? operand(call, i) : call;
            touch.bytes *= touch.factors[count - 1] != call && integer_width(touch.factors[count - 1]);
        }
    if (!writes && reads_only_strings(call)) {
        touch.kind = TOUCH_READ_STRING;
    } else if (!touch.bytes) {
        LLVMValueRef variable;
        bool is_one = bridge_underlying_objects(touch.pointer, &variable, 1) == 1 && size_of_variable(spans, variable);
        touch = is_one ? (Touch){writes ? TOUCH_UPDATE : TOUCH_READ, call, variable, size_of_variable(spans, variable)}
                       : (Touch){TOUCH_ANYTHING, call};
    }
    add(spans, touches, touch);
}

static LLVMTypeRef type_by_value(LLVMAttributeRef attribute)
{
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static bool has_variable_array(Spans *spans, LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAAllocaInst(instruction) &&
                (!size_of_variable(spans, instruction) || block != LLVMGetEntryBasicBlock(function)) &&
                must_announce(&spans->memory, instruction, true))
                return true;
    return false;
}

static void add_library_call(Spans *spans, Touches *touches, LLVMValueRef call)
{
    const char *name = callee_of(call) && LLVMIsDeclaration(callee_of(call)) && opcode(call) == LLVMCall
                           ? symbol_name(callee_of(call))
                           : "";
    int count = (int)LLVMGetNumArgOperands(call);
    bool takes_block = count && is_pointer(operand(call, 0));
    Effects effects;
    if (takes_block && (strcmp(name, "free") == 0 || strcmp(name, "realloc") == 0)) {
        add(spans, touches, (Touch){name[0] == 'f' ? TOUCH_FREE : TOUCH_MOVE, call, operand(call, 0)});
        if (is_pointer(call))
            add(spans, touches, (Touch){TOUCH_FREE, call, call, .comes_after = true});
    } else if (is_pointer(call) && strcmp(name, "calloc") == 0) {
        add(spans, touches, (Touch){TOUCH_FREE, call, call, .comes_after = true});
    } else if (calls_intrinsic(call, "llvm.lifetime.end")) {
        add(spans, touches,
            (Touch){TOUCH_OVERWRITE, call, operand(call, 0), size_of_variable(spans, operand(call, 0))});
    } else if (calls_intrinsic(call, "llvm.stackrestore")) {
        if (has_variable_array(spans, function_of(call)))
            PUSH(spans->program->arena, *touches, (Touch){TOUCH_UNSTACK, call, operand(call, 0)});
    } else if (!is_shallow_call(spans->program, call, &effects) || effects.frees ||
               (opcode(call) == LLVMInvoke && effects.allocates) ||
               /* Another thread may be waiting at the stream's other end. */
               (!spans->program->surroundings.is_closed && uses_own_stream(call))) {
        add_anything(spans, touches, call);
    } else {
        /* What a call overwrites may overlap what it reads, which must be fetched first. */
        for (uint64_t writes = 0; writes < 2; writes++)
            for (int i = 0; i < count; i++)
                if ((effects.writes >> i & 1) == writes)
                    add_argument(spans, touches, call, i, &effects);
    }
}

static bool has_lifetime(LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (calls_intrinsic(user, "llvm.lifetime.end"))
            return true;
    return false;
}

/* What a device holds of a frame must not be written back over a later one.  */
static void add_frame(Spans *spans, Touches *touches, LLVMValueRef end)
{
    LLVMValueRef function = function_of(end);
    EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable) && size_of_variable(spans, variable) && !has_lifetime(variable))
            add(spans, touches, (Touch){TOUCH_OVERWRITE, end, variable, size_of_variable(spans, variable)});
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = type_by_value(LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("byval")));
        if (type)
            add(spans, touches,
                (Touch){TOUCH_OVERWRITE, end, LLVMGetParam(function, i), store_size(spans->program->module, type)});
    }
    if (has_variable_array(spans, function))
        add(spans, touches, (Touch){TOUCH_UNSTACK, end});
}

void find_touches(Spans *spans, LLVMValueRef instruction, Touches *touches)
{
    LLVMModuleRef module = spans->program->module;
    LLVMOpcode code = opcode(instruction);
    for (unsigned i = 0; is_call(instruction) && i < LLVMGetNumArgOperands(instruction); i++) {
        LLVMTypeRef type = type_by_value(LLVMGetCallSiteEnumAttribute(instruction, i + 1, attribute_kind("byval")));
        if (type)
            add(spans, touches,
                (Touch){TOUCH_READ, instruction, operand(instruction, (int)i), store_size(module, type)});
    }
    /* An atomic or volatile access may be how another thread learns that it can go on. */
    bool is_plain = (code == LLVMLoad || code == LLVMStore) &&
                    LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic &&
                    !LLVMGetPointerAddressSpace(LLVMTypeOf(accessed_pointer(instruction))) &&
                    (!LLVMGetVolatile(instruction) || spans->program->surroundings.is_closed);
    if (is_plain)
        add(spans, touches,
            (Touch){code == LLVMLoad ? TOUCH_READ : TOUCH_OVERWRITE, instruction, accessed_pointer(instruction),
                    store_size(module, accessed_type(instruction))});
    else if (code == LLVMRet && is_launching(spans, function_of(instruction)))
        add_frame(spans, touches, instruction);
    else if (is_call(instruction) && !has_known_body(callee_of(instruction)))
        add_library_call(spans, touches, instruction);
    else if (code == LLVMResume || code == LLVMCallBr || (!is_call(instruction) && bridge_touches_memory(instruction)))
        add_anything(spans, touches, instruction);
}

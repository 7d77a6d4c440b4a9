/* Turns the calls that stand for a marker in Fortran into one as C has it; directives/markers.h describes both. */
#include "bridge/hooks.h"
#include "directives/markers.h"
#include "transform/directives/markers.h"
#include "transform/pragmas.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { DEFAULT_PRIORITY = 65535 };

/* Flang passes a copy of a constant string, which it makes just before the call. */
static void pass_constant_itself(LLVMValueRef call, unsigned argument)
{
    LLVMValueRef copy = call;
    while (copy && !calls_intrinsic(copy, "llvm.mem"))
        copy = LLVMGetPreviousInstruction(copy);
    if (!copy || LLVMIsAConstant(operand(call, (int)argument)))
        return;
    LLVMSetOperand(call, argument, operand(copy, 1));
    LLVMInstructionEraseFromParent(copy);
}

static void annotate(Builder *builder, LLVMValueRef value, LLVMValueRef text, LLVMValueRef file, int line)
{
    static const char name[] = "llvm.annotation";
    LLVMTypeRef overloads[] = {builder->word, builder->pointer};
    LLVMValueRef arguments[] = {value, text, file,
                                LLVMConstInt(LLVMInt32TypeInContext(builder->context), (unsigned)line, false)};
    build_call(builder,
               LLVMGetIntrinsicDeclaration(builder->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads,
                                           COUNT(overloads)),
               arguments, COUNT(arguments));
}

static void make_unreachable(Builder *builder, LLVMValueRef head)
{
    LLVMValueRef guard = LLVMGetBasicBlockTerminator(predecessors_of(builder->arena, block_of(head)).items[0]);
    LLVMValueRef test = LLVMGetCondition(guard);
    LLVMSetCondition(guard, constant_truth(builder, false));
    while (LLVMIsAInstruction(test) && !LLVMGetFirstUse(test)) {
        LLVMValueRef source = operand(test, 0);
        LLVMInstructionEraseFromParent(test);
        test = source;
    }
}

/* An assertion can hold on to a variable or an argument, but not to what a descriptor points to. */
static bool is_usable_address(const Directive *directive, const Mention *mention, LLVMValueRef integer)
{
    if (opcode(integer) != LLVMPtrToInt &&
        !(LLVMIsAConstantExpr(integer) && LLVMGetConstOpcode(integer) == LLVMPtrToInt))
        return false;
    LLVMValueRef address = operand(integer, 0);
    return directive->kind != DIRECTIVE_PARALLEL || LLVMIsAAllocaInst(address) || LLVMIsAGlobalVariable(address) ||
           (LLVMIsAArgument(address) && !mention->means_variable);
}

static LLVMValueRef *gather_operands(Builder *builder, const Directive *directive, Values marker, bool is_watched)
{
    LLVMValueRef *operands = NEW_ARRAY(builder->arena, LLVMValueRef, directive->operand_count);
    for (int i = 1; i < marker.count; i++) {
        LLVMValueRef value = operand(marker.items[i], 1);
        int64_t number;
        if (is_integer_constant(operand(marker.items[i], 0), &number) && number < directive->operand_count)
            operands[number] = is_pointer(value) ? LLVMBuildPtrToInt(builder->ir, value, builder->word, "") : value;
    }
    EACH (mention, directive->mentions)
        if (!is_watched && operands[mention->operand] &&
            !is_usable_address(directive, mention, operands[mention->operand]))
            operands[mention->operand] = NULL;
    return operands;
}

/* `marker` has the calls, the head first. */
static void adopt(Builder *builder, Values marker, bool is_watched)
{
    Arena *arena = builder->arena;
    LLVMValueRef head = marker.items[0];
    EACH (call, marker)
        if (!calls_function(call, FORTRAN_MARKER_OPERAND))
            pass_constant_itself(call, call != head);
    char *text = arena_format(arena, "%s", annotation_text(head, 0));
    for (char *blank = text; (blank = strchr(blank, ' '));)
        *blank = '\n';
    ParseFault fault;
    const Directive *directive = directive_from_text(arena, text, &fault);
    Position position = position_of(arena, LLVMInstructionGetDebugLoc(head));
    LLVMValueRef file = constant_string(builder, position.file), is_operand = constant_string(builder, MARKER_OPERAND);
    make_unreachable(builder, head);
    build_before(builder, head);
    LLVMSetCurrentDebugLocation2(builder->ir, LLVMInstructionGetDebugLoc(head));
    annotate(builder, constant_word(builder, 0),
             constant_string(builder, arena_format(arena, MARKER_PREFIX "%s", text)), file, position.line);
    build_before(builder, LAST(marker));
    LLVMValueRef *operands = directive ? gather_operands(builder, directive, marker, is_watched) : NULL;
    for (int i = 0; directive && i < directive->operand_count; i++)
        annotate(builder, operands[i] ? operands[i] : constant_word(builder, 0), is_operand, file, position.line);
    EACH (call, marker)
        LLVMInstructionEraseFromParent(call);
}

static void adopt_in_function(LLVMValueRef function, bool is_watched)
{
    SCOPED_ARENA *arena = arena_new();
    LIST(Values) markers = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block) {
            if (calls_function(call, FORTRAN_MARKER_HEAD))
                PUSH(arena, markers, (Values){0});
            if (markers.count &&
                (calls_function(call, FORTRAN_MARKER_HEAD) || calls_function(call, FORTRAN_MARKER_OPERAND) ||
                 calls_function(call, FORTRAN_MARKER_NAME)))
                PUSH(arena, LAST(markers), call);
        }
    EACH (marker, markers)
        adopt(builder_for(arena, function), marker, is_watched);
    if (markers.count && strstr(symbol_name(function), MARKER_CONSTRUCTOR))
        bridge_add_constructor(function, DEFAULT_PRIORITY);
}

void adopt_fortran_markers(LLVMModuleRef module, bool is_watched)
{
    static const char *const names[] = {FORTRAN_MARKER_HEAD, FORTRAN_MARKER_OPERAND, FORTRAN_MARKER_NAME};
    if (!LLVMGetNamedFunction(module, FORTRAN_MARKER_HEAD))
        return;
    EACH_FUNCTION (function, module)
        adopt_in_function(function, is_watched);
    for (int i = 0; i < COUNT(names); i++)
        if (LLVMGetNamedFunction(module, names[i]))
            LLVMDeleteFunction(LLVMGetNamedFunction(module, names[i]));
}

/* The code that a region may run. */
#include "analysis/effects.h"
#include "transform/teams/region.h"

typedef struct {
    const Teams *teams;
    bool only_away, has_called_unseen;
    Reach reach;
    BasicBlocks pending;
} Walk;

static LLVMValueRef without_aliases(LLVMValueRef value)
{
    while (LLVMIsAGlobalAlias(value))
        value = LLVMAliasGetAliasee(value);
    return value;
}

LLVMValueRef named_callee(LLVMValueRef call)
{
    return is_call(call) ? LLVMIsAFunction(without_aliases(LLVMGetCalledValue(call))) : NULL;
}

const char *external_callee(LLVMValueRef call)
{
    LLVMValueRef callee = named_callee(call);
    return callee && (LLVMIsDeclaration(callee) || LLVMGetLinkage(callee) == LLVMAvailableExternallyLinkage)
               ? symbol_name(callee)
               : "";
}

/* What only a library is given, such as the body of a region, does not come back to the program. */
static bool is_pointed_to(LLVMValueRef function)
{
    EACH_USER (user, function) {
        bool is_given = false;
        for (int i = 0; is_call(user) && i < (int)LLVMGetNumArgOperands(user); i++)
            is_given |= operand(user, i) == function;
        if (LLVMIsAGlobalAlias(user) ? is_pointed_to(user)
            : is_call(user) ? is_given && !*external_callee(user)
                            : !LLVMIsAFunction(user) &&
                                  (!LLVMIsAConstant(user) || LLVMIsAGlobalValue(user) || LLVMGetFirstUse(user)))
            return true;
    }
    return false;
}

Values functions_pointed_to(Arena *arena, LLVMModuleRef module)
{
    Values functions = {0};
    EACH_FUNCTION (function, module)
        if (!is_generated(function) && !is_placeholder(function) && is_pointed_to(function))
            PUSH(arena, functions, function);
    return functions;
}

static bool is_of_standard_library(const char *name)
{
    return has_prefix(name, "_ZSt") || has_prefix(name, "_ZNS") || has_prefix(name, "_ZNKS") ||
           has_prefix(name, "_Zn") || has_prefix(name, "_Zd");
}

/* A function of the C++ library that the program uses, and that has one of the parts in its name; or NULL. */
static const char *standard_function_with(LLVMModuleRef module, const char *const *parts, int count)
{
    EACH_FUNCTION (function, module) {
        const char *name = symbol_name(function);
        for (int i = 0; i < count; i++)
            if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && is_of_standard_library(name) &&
                strstr(name, parts[i]) && !strstr(name, "__throw_"))
                return name;
    }
    return NULL;
}

const char *foreign_source_of_exceptions(LLVMModuleRef module)
{
    static const char *const parts[] = {"error", "exception", "invalid_argument", "out_of_range", "bad_"};
    return standard_function_with(module, parts, COUNT(parts));
}

/* Of the C++ library's other classes, programs call the virtual functions of only a few. */
const char *foreign_source_of_functions(LLVMModuleRef module)
{
    static const char plain[] =
        " realloc getenv gettimeofday clock_gettime getrusage time times nanosleep localtime gmtime strftime ctime"
        " strerror sscanf __isoc99_sscanf __isoc23_sscanf strtok getopt getopt_long __gxx_personality_v0 ";
    static const char *const parts[] = {"pmr", "use_facet", "rdbuf", "_category"};
    EACH_FUNCTION (function, module) {
        const char *name = symbol_name(function);
        if (may_hand_out_addresses(function) && !is_of_standard_library(name) && !is_word_of(plain, name) &&
            !is_known_away(name) && !has_prefix(name, "__cxa_"))
            return name;
    }
    return standard_function_with(module, parts, COUNT(parts));
}

static bool takes_arguments_of(LLVMValueRef function, LLVMValueRef call)
{
    unsigned count = LLVMCountParams(function);
    bool takes = count == LLVMGetNumArgOperands(call);
    for (unsigned i = 0; takes && i < count; i++)
        takes = LLVMTypeOf(LLVMGetParam(function, i)) == LLVMTypeOf(LLVMGetOperand(call, i));
    return takes || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

Values targets_of_call(const Teams *teams, LLVMValueRef call)
{
    Values targets = {0};
    if (named_callee(call))
        PUSH(teams->arena, targets, named_callee(call));
    else if (is_call(call) && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        EACH (function, teams->pointed_to)
            if (takes_arguments_of(function, call))
                PUSH(teams->arena, targets, function);
    return targets;
}

/* 1 if the value is not 0 on any other rank, 0 if it is 0 on all of them, and otherwise -1. */
static int truth_away(LLVMValueRef value)
{
    const char *name = external_callee(value);
    if (is_word_of(" __kmpc_single __kmpc_master ", name) ||
        (strcmp(name, "__kmpc_masked") == 0 && LLVMIsNull(operand(value, 2))))
        return 0;
    if (is_word_of(" omp_get_thread_num omp_get_thread_num_ ", name))
        return 1;
    if (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 1)
        return truth_away(operand(value, 0));
    if (opcode(value) != LLVMICmp ||
        (LLVMGetICmpPredicate(value) != LLVMIntEQ && LLVMGetICmpPredicate(value) != LLVMIntNE))
        return -1;
    int truth = LLVMIsNull(operand(value, 1))   ? truth_away(operand(value, 0))
                : LLVMIsNull(operand(value, 0)) ? truth_away(operand(value, 1))
                                                : -1;
    return truth < 0 ? truth : truth == (LLVMGetICmpPredicate(value) == LLVMIntNE);
}

/* The runtime gives `single` to thread 0, and never chooses the atomic way of a reduction. */
static bool is_taken_away(LLVMValueRef jump, unsigned successor)
{
    if (is_conditional_branch(jump))
        return truth_away(LLVMGetCondition(jump)) != (int)successor;
    if (opcode(jump) == LLVMSwitch && has_prefix(external_callee(operand(jump, 0)), "__kmpc_reduce"))
        return successor && LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(jump, successor)) == 1;
    return true;
}

static void enter_block(Walk *walk, LLVMBasicBlockRef block)
{
    if (map_mark(walk->teams->arena, &walk->reach.is_reached, block))
        PUSH(walk->teams->arena, walk->pending, block);
}

static void enter_function(Walk *walk, LLVMValueRef function)
{
    if (!function || LLVMIsDeclaration(function) || !map_mark(walk->teams->arena, &walk->reach.is_reached, function))
        return;
    PUSH(walk->teams->arena, walk->reach.functions, function);
    enter_block(walk, LLVMGetEntryBasicBlock(function));
}

static bool may_call_back(LLVMValueRef function)
{
    const char *name = symbol_name(function);
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && !library_effects(name, &(Effects){0}) &&
           !has_stand_in(name) && !has_prefix(name, "__kmpc_") && !has_prefix(name, "omp_") &&
           !has_prefix(name, "heddle_");
}

/* Unseen code may call whatever it can name. */
static void enter_exported(Walk *walk)
{
    walk->has_called_unseen = true;
    EACH_FUNCTION (function, walk->teams->program->module)
        if (LLVMGetLinkage(function) == LLVMExternalLinkage && !is_word_of(" main _QQmain ", symbol_name(function)))
            enter_function(walk, function);
}

static void follow_call(Walk *walk, LLVMValueRef call)
{
    Values targets = targets_of_call(walk->teams, call);
    EACH (target, targets) {
        enter_function(walk, target);
        if (!walk->only_away && !walk->has_called_unseen && may_call_back(target))
            enter_exported(walk);
    }
    for (int i = 0; *external_callee(call) && i < (int)LLVMGetNumArgOperands(call); i++)
        enter_function(walk, LLVMIsAFunction(without_aliases(operand(call, i))));
}

Reach reach_of(const Teams *teams, LLVMValueRef function, bool only_away)
{
    Walk walk = {teams, only_away};
    enter_function(&walk, function);
    for (int next = 0; next < walk.pending.count; next++) {
        LLVMBasicBlockRef block = walk.pending.items[next];
        EACH_INSTRUCTION (instruction, block) {
            PUSH(teams->arena, walk.reach.instructions, instruction);
            if (is_call(instruction))
                follow_call(&walk, instruction);
        }
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            if (!only_away || is_taken_away(jump, i))
                enter_block(&walk, LLVMGetSuccessor(jump, i));
    }
    return walk.reach;
}

void add_named_globals(Arena *arena, Values *globals, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef value = without_aliases(operand(user, i));
        if (LLVMIsAGlobalVariable(value) && !is_generated_variable(value)) {
            if (!is_among(globals, value))
                PUSH(arena, *globals, value);
        } else if (LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value)) {
            add_named_globals(arena, globals, value);
        }
    }
}

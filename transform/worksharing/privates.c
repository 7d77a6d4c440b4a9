/* Private variables in memory. A flat version has one of each, and a loop's team makes copies that end with the loop.
 * So what a loop writes may reach later code only as a reduction or a last value. */
#include "analysis/host_calls.h"
#include "transform/worksharing/draft.h"

enum { DEEPEST_CALL = 12 };

/* What the draft's instructions do with some memory. */
typedef struct {
    Draft *draft;
    LLVMValueRef variable;
    Values users, writers;
    Map is_user, followed;
    bool escapes;
    bool is_tangled; /* a loop gets a pointer into it that cannot be computed again for a copy */
} Uses;

/* Notes the uses of `pointer`. Those in a callee count for the draft's `call`, which is otherwise NULL. */
static void follow(Uses *uses, LLVMValueRef pointer, LLVMValueRef call, int depth);

static void note(Uses *uses, LLVMValueRef user, bool writes)
{
    if (map_mark(uses->draft->arena, &uses->is_user, user))
        PUSH(uses->draft->arena, uses->users, user);
    if (writes && !is_among(&uses->writers, user))
        PUSH(uses->draft->arena, uses->writers, user);
}

static void follow_call(Uses *uses, LLVMValueRef pointer, LLVMValueRef call, LLVMValueRef own_call, int depth)
{
    LLVMValueRef callee = callee_of(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        Effects effects;
        if (operand(call, (int)i) != pointer)
            continue;
        if (has_known_body(callee) && i < LLVMCountParams(callee) && depth < DEEPEST_CALL) {
            Map followed = uses->followed;
            uses->followed = (Map){0};
            follow(uses, LLVMGetParam(callee, i), own_call, depth + 1);
            uses->followed = followed;
            note(uses, own_call, false);
        } else if (is_shallow_call(uses->draft->program, call, &effects)) {
            note(uses, own_call, effects.writes >> i & 1);
            uses->escapes |= is_pointer(call) && LLVMGetFirstUse(call);
        } else {
            note(uses, own_call, true);
            uses->escapes |= !calls_named(call, "__kmpc_");
        }
    }
}

static bool is_offset_of(LLVMValueRef pointer, LLVMValueRef variable)
{
    while (opcode(pointer) == LLVMGetElementPtr)
        pointer = operand(pointer, 0);
    return pointer == variable;
}

static void follow(Uses *uses, LLVMValueRef pointer, LLVMValueRef call, int depth)
{
    if (!map_mark(uses->draft->arena, &uses->followed, pointer))
        return;
    EACH_USER (user, pointer) {
        LLVMOpcode code = opcode(user);
        uses->is_tangled |= !call && zone_of(uses->draft, user)->kind == ZONE_LOOP &&
                            !is_offset_of(pointer, uses->variable) &&
                            zone_of(uses->draft, pointer) != zone_of(uses->draft, user);
        if (code == LLVMGetElementPtr || code == LLVMPHI || code == LLVMSelect) {
            follow(uses, user, call, depth);
        } else if (is_call(user) && !is_annotation(user)) {
            follow_call(uses, pointer, user, call ? call : user, depth);
        } else if (!is_call(user) && code != LLVMICmp) {
            note(uses, call ? call : user, code != LLVMLoad);
            uses->escapes |= code != LLVMLoad && (code != LLVMStore || operand(user, 0) == pointer);
        }
    }
}

static Uses uses_of(Draft *draft, LLVMValueRef variable)
{
    Uses uses = {draft, variable};
    follow(&uses, variable, NULL, 0);
    return uses;
}

static int count_in(const Draft *draft, Values instructions, const Zone *zone)
{
    int count = 0;
    EACH (instruction, instructions)
        count += zone_of(draft, instruction) == zone;
    return count;
}

static int count_of_kind(const Draft *draft, Values instructions, ZoneKind kind)
{
    int count = 0;
    EACH (instruction, instructions)
        count += zone_of(draft, instruction)->kind == kind;
    return count;
}

bool may_be_written(Draft *draft, LLVMValueRef pointer, const Construct *construct)
{
    Uses uses = uses_of(draft, pointer);
    return uses.escapes || (construct ? count_in(draft, uses.writers, &construct->zone) : uses.writers.count);
}

static bool ends_value(LLVMValueRef instruction, LLVMValueRef variable)
{
    if (opcode(instruction) == LLVMStore)
        return operand(instruction, 1) == variable && is_scalar_variable(variable) &&
               accessed_type(instruction) == LLVMGetAllocatedType(variable);
    return instruction == variable ||
           (calls_intrinsic(instruction, "llvm.lifetime.") && operand(instruction, 0) == variable);
}

static bool only_writes(LLVMValueRef user)
{
    return opcode(user) == LLVMStore || (LLVMIsAMemCpyInst(user) && LLVMIsAConstant(operand(user, 1)));
}

/* Whether anything but the construct's own reductions and last values can see what it has left in the variable. */
static bool is_read_after(const Uses *uses, const Construct *construct)
{
    Draft *draft = uses->draft;
    BasicBlocks pending = {0};
    Map seen = {0};
    PUSH(draft->arena, pending, construct->after);
    for (int i = 0; i < pending.count; i++) {
        LLVMValueRef instruction = LLVMGetFirstInstruction(pending.items[i]);
        const Zone *zone = zone_of(draft, instruction);
        bool is_own = zone->construct == construct && zone->kind != ZONE_LOOP;
        for (; instruction && !ends_value(instruction, uses->variable);
             instruction = LLVMGetNextInstruction(instruction))
            if (!is_own && ((map_get(&uses->is_user, instruction) && !only_writes(instruction)) ||
                            (uses->escapes && bridge_touches_memory(instruction) && !is_annotation(instruction))))
                return true;
        BasicBlocks successors = instruction ? (BasicBlocks){0} : successors_of(draft->arena, pending.items[i]);
        EACH (successor, successors)
            if (map_mark(draft->arena, &seen, successor))
                PUSH(draft->arena, pending, successor);
    }
    return false;
}

static bool has_mark_in(const Draft *draft, const char *mark, LLVMValueRef variable, const Construct *construct)
{
    EACH_USER (user, variable)
        if (calls_intrinsic(user, mark) && zone_of(draft, user) == &construct->zone)
            return true;
    return false;
}

/* Whether code for all threads has one write of the variable, or one store to each of its parts. */
static bool is_set_once(const Uses *uses)
{
    LLVMModuleRef module = uses->draft->program->module;
    int64_t unset = (int64_t)bridge_object_size(module, uses->variable);
    int count = count_of_kind(uses->draft, uses->writers, ZONE_REPLICATED);
    EACH (writer, uses->writers)
        if (count > 1 && zone_of(uses->draft, writer)->kind == ZONE_REPLICATED) {
            if (opcode(writer) != LLVMStore)
                return false;
            unset -= store_size(module, accessed_type(writer));
        }
    return count == 1 || (count && unset == 0);
}

static LLVMValueRef initial_constant(const Uses *uses)
{
    EACH (writer, uses->writers)
        if (zone_of(uses->draft, writer)->kind == ZONE_REPLICATED && opcode(writer) == LLVMStore &&
            ends_value(writer, uses->variable) && LLVMIsAConstant(operand(writer, 0)))
            return operand(writer, 0);
    return NULL;
}

/* Such a variable may gather terms in many runs of many loops, since each team starts from the identity. */
static bool is_only_accumulated(const Uses *uses, const Combination *combination)
{
    EACH (user, uses->users) {
        const Zone *zone = zone_of(uses->draft, user);
        if (zone->kind == ZONE_LOOP
                ? !count_in(uses->draft, uses->writers, zone) || is_in_tail(zone->construct, user)
                : zone != &combination->zone && (zone->kind != ZONE_REPLICATED || opcode(user) != LLVMStore))
            return false;
    }
    return true;
}

static bool add_private(Draft *draft, const Uses *uses, Construct *construct)
{
    int inside = count_in(draft, uses->users, &construct->zone);
    Private own = {uses->variable,
                   NULL,
                   count_of_kind(draft, uses->writers, ZONE_REPLICATED) > 0,
                   count_in(draft, uses->users, &construct->last_zone) > 0,
                   construct->combination && is_among(&construct->combination->list, uses->variable),
                   has_mark_in(draft, "llvm.lifetime.start", uses->variable, construct)};
    EACH (user, uses->users)
        own.is_passed |= is_call(user) && !LLVMIsAIntrinsicInst(user) && !calls_named(user, "__kmpc_");
    own.identity = own.is_reduced ? initial_constant(uses) : NULL;
    PUSH(draft->arena, construct->privates, own);
    if (own.is_local || uses->escapes)
        return inside == uses->users.count && !is_read_after(uses, construct);
    /* Every thread would bring in what it has added to a reduction outside the loop. */
    if (own.is_reduced && !is_set_once(uses))
        return false;
    if (uses->variable == construct->is_last || (own.identity && is_only_accumulated(uses, construct->combination)))
        return true;
    return !uses->is_tangled && !count_of_kind(draft, uses->writers, ZONE_SOLO) && !is_read_after(uses, construct);
}

static bool check_variable(Draft *draft, LLVMValueRef variable)
{
    Uses uses = uses_of(draft, variable);
    bool is_written_in_loop = false;
    EACH (construct, draft->constructs) {
        bool is_written = count_in(draft, uses.writers, &construct->zone) ||
                          has_mark_in(draft, "llvm.lifetime.", variable, construct) ||
                          (construct->combination && is_among(&construct->combination->list, variable));
        if (is_written && !add_private(draft, &uses, construct))
            return false;
        is_written_in_loop |= is_written;
    }
    bool is_uniform = !uses.escapes && count_of_kind(draft, uses.writers, ZONE_REPLICATED) == uses.writers.count;
    return is_written_in_loop || is_uniform ||
           count_of_kind(draft, uses.users, ZONE_REPLICATED) + count_of_kind(draft, uses.users, ZONE_LOOP) == 0;
}

static bool is_known_before(const Draft *draft, LLVMValueRef value, const Construct *construct)
{
    return !LLVMIsAInstruction(value) || bridge_dominates(draft->flow, block_of(value), construct->before);
}

static bool attach_to(Draft *draft, Combination *combination, Construct *owner)
{
    if (owner->combination)
        return owner->combination == combination;
    EACH (entry, combination->list)
        if (!is_known_before(draft, opcode(entry) == LLVMIntToPtr ? operand(entry, 0) : entry, owner) ||
            (!LLVMIsAAllocaInst(entry) && opcode(entry) != LLVMIntToPtr && !LLVMIsAConstantExpr(entry)))
            return false;
    owner->combination = combination;
    combination->zone.construct = owner;
    return true;
}

/* Gives the reductions to the loops that update their variables. */
static bool attach(Draft *draft, Combination *combination)
{
    EACH (entry, combination->list) {
        Values users = LLVMIsAAllocaInst(entry) ? uses_of(draft, entry).users : (Values){0};
        EACH (user, users) {
            const Zone *zone = zone_of(draft, user);
            if (zone->kind == ZONE_LOOP && !attach_to(draft, combination, zone->construct))
                return false;
        }
    }
    return combination->zone.construct;
}

const char *check_privates(Draft *draft)
{
    EACH (combination, draft->combinations)
        if (!attach(draft, combination))
            return "it has a reduction that its loops do not update, or two for one loop";
    EACH_BLOCK (block, draft->function)
        EACH_INSTRUCTION (variable, block)
            if (LLVMIsAAllocaInst(variable) && zone_of(draft, variable)->kind != ZONE_LOOP &&
                !check_variable(draft, variable))
                return "its threads may keep different things in a private variable";
    return NULL;
}

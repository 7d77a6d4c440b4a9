/* The team that runs one worksharing loop where nothing else does. Its task is Clang's own code for the loop, with its
 * schedule. The threads start from the private variables of the flat version, and leave their results there. */
#include "runtime/worksharing_abi.h"
#include "transform/announcing.h"
#include "transform/worksharing/draft.h"

typedef struct {
    Draft *draft;
    Construct *construct;
    Builder *caller, *task;
    BridgeMapping *mapping;
    Values arguments; /* of the team; the task's record has a slot for each */
    Map copies;       /* private variable -> the thread's */
    Map targets;      /* private variable or result -> where the task leaves it */
    Values returned;  /* the scalars among those, each followed by the caller's variable for it */
    LLVMValueRef thread;
} Team;

/* Hands a value of the caller to the task. */
static LLVMValueRef pass(Team *team, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return value;
    PUSH(team->draft->arena, team->arguments, value);
    return load_at(team->task, LLVMTypeOf(value), LLVMGetParam(team->task->function, 2),
                   (team->arguments.count - 1) * (int64_t)RESULT_SLOT_BYTES);
}

static bool is_in_copy(const Team *team, LLVMValueRef pointer)
{
    return opcode(pointer) == LLVMGetElementPtr ? is_in_copy(team, operand(pointer, 0))
                                                : map_get(&team->copies, pointer) != NULL;
}

/* The task's version of a value from before the loop. */
static LLVMValueRef import(Team *team, LLVMValueRef value)
{
    LLVMValueRef own = bridge_mapped(team->mapping, value);
    if (own || (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value)))
        return own ? own : value;
    if (is_in_copy(team, value) || opcode(value) == LLVMIntToPtr) {
        Values operands = {0};
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            PUSH(team->draft->arena, operands, import(team, operand(value, i)));
        own = build_copy(team->task, value);
        for (int i = 0; i < operands.count; i++)
            LLVMSetOperand(own, (unsigned)i, operands.items[i]);
    } else {
        own = pass(team, value);
    }
    bridge_map(team->mapping, value, own);
    return own;
}

static LLVMValueRef load_variable(Builder *builder, LLVMValueRef variable)
{
    return LLVMBuildLoad2(builder->ir, LLVMGetAllocatedType(variable), variable, "");
}

static void copy_variable(Builder *task, LLVMValueRef to, LLVMValueRef from, LLVMValueRef model)
{
    LLVMValueRef count = LLVMBuildIntCast2(task->ir, operand(model, 0), task->word, false, "");
    int64_t size = allocation_size(task->module, LLVMGetAllocatedType(model));
    LLVMBuildMemCpy(task->ir, to, 1, from, 1, build_multiple(task, count, size));
}

/* A scalar comes back through a variable of its own, so that the original can go into a register. */
static LLVMValueRef add_return(Team *team, LLVMValueRef original, LLVMTypeRef type)
{
    LLVMValueRef holder = build_variable(team->caller, type);
    PUSH(team->draft->arena, team->returned, original);
    PUSH(team->draft->arena, team->returned, holder);
    map_put(team->draft->arena, &team->targets, original, pass(team, holder));
    return holder;
}

/* Returns whether a thread may still be copying the original when another one writes it. */
static bool give_copy(Team *team, Private own)
{
    LLVMValueRef count = import(team, operand(own.variable, 0)), copy = build_copy(team->task, own.variable);
    bool comes_back = own.copies_out || own.is_reduced;
    LLVMSetOperand(copy, 0, count);
    bridge_map(team->mapping, own.variable, copy);
    map_put(team->draft->arena, &team->copies, own.variable, copy);
    if (is_scalar_variable(own.variable) && (own.copies_in || comes_back)) {
        LLVMValueRef value = load_variable(team->caller, own.variable);
        LLVMBuildStore(team->task->ir, own.identity ? own.identity : pass(team, value), copy);
        if (comes_back)
            LLVMBuildStore(team->caller->ir, value, add_return(team, own.variable, LLVMTypeOf(value)));
        return false;
    }
    LLVMValueRef original = own.copies_in || comes_back ? pass(team, own.variable) : NULL;
    map_put(team->draft->arena, &team->targets, own.variable, original);
    if (own.copies_in)
        copy_variable(team->task, copy, original, copy);
    return own.copies_in && comes_back;
}

static LLVMValueRef build_list(Team *team, const Map *variables)
{
    Values list = team->construct->combination->list;
    LLVMValueRef record = build_record(team->task, list.count * (int64_t)sizeof(int64_t));
    for (int i = 0; i < list.count; i++)
        store_at(team->task, record, i * (int64_t)sizeof(int64_t),
                 LLVMIsAAllocaInst(list.items[i]) ? map_get(variables, list.items[i]) : import(team, list.items[i]));
    return record;
}

/* The place of the loop's first call does not allow the library its atomic way, for which there is no code here. */
static void combine(Team *team)
{
    LLVMValueRef own = build_list(team, &team->copies), common = build_list(team, &team->targets);
    Builder *task = team->task;
    const Combination *combination = team->construct->combination;
    LLVMTypeRef number = LLVMTypeOf(team->thread);
    LLVMValueRef place = operand(team->construct->init, 0);
    LLVMValueRef arguments[] = {place,
                                team->thread,
                                LLVMConstInt(number, (uint64_t)combination->list.count, false),
                                constant_word(task, combination->list.count * (int64_t)sizeof(int64_t)),
                                own,
                                combination->combiner,
                                combination->lock};
    LLVMValueRef answer = call_external(task, "__kmpc_reduce_nowait", number, arguments, COUNT(arguments));
    LLVMBasicBlockRef after = begin_if(task, LLVMBuildIsNotNull(task->ir, answer, ""));
    build_call(task, combination->combiner, (LLVMValueRef[]){common, own}, 2);
    call_external(task, "__kmpc_end_reduce_nowait", LLVMVoidTypeInContext(task->context),
                  (LLVMValueRef[]){place, team->thread, combination->lock}, 3);
    end_if(task, after);
}

static void leave_last_values(Team *team)
{
    Builder *task = team->task;
    const Construct *construct = team->construct;
    LLVMValueRef is_last = load_variable(task, map_get(&team->copies, construct->is_last));
    LLVMBasicBlockRef after = begin_if(task, LLVMBuildIsNotNull(task->ir, is_last, ""));
    EACH (result, construct->results)
        LLVMBuildStore(task->ir, bridge_mapped(team->mapping, result), map_get(&team->targets, result));
    EACH (own, construct->privates)
        if (own.copies_out) {
            LLVMValueRef copy = map_get(&team->copies, own.variable);
            copy_variable(task, map_get(&team->targets, own.variable), copy, copy);
        }
    end_if(task, after);
}

static void copy_loop(Team *team)
{
    const Construct *construct = team->construct;
    EACH (block, construct->blocks)
        EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef value = operand(instruction, i);
                if (!LLVMIsAInstruction(value) || zone_of(team->draft, value)->kind == ZONE_REPLICATED)
                    import(team, value);
            }
    LLVMBasicBlockRef done = new_block(team->task, "done");
    bridge_map(team->mapping, LLVMBasicBlockAsValue(construct->after), LLVMBasicBlockAsValue(done));
    bridge_clone_blocks(team->mapping, construct->blocks.items, construct->blocks.count, team->task->function);
    LLVMBuildBr(team->task->ir, mapped_block(team->mapping, construct->blocks.items[0]));
    EACH (block, construct->blocks)
        EACH_INSTRUCTION (call, block)
            if (calls_named(call, "__kmpc_"))
                LLVMSetOperand(bridge_mapped(team->mapping, call), 1, team->thread);
    build_in(team->task, done);
}

static void build_task(Team *team)
{
    Builder *task = team->task;
    const Construct *construct = team->construct;
    bool must_wait = false;
    team->thread = LLVMBuildLoad2(task->ir, LLVMInt32TypeInContext(task->context), LLVMGetParam(task->function, 0), "");
    EACH (own, construct->privates)
        must_wait |= give_copy(team, own);
    EACH (result, construct->results)
        add_return(team, result, LLVMTypeOf(result));
    copy_loop(team);
    if (must_wait)
        call_external(task, "__kmpc_barrier", LLVMVoidTypeInContext(task->context),
                      (LLVMValueRef[]){operand(construct->init, 0), team->thread}, 2);
    leave_last_values(team);
    /* A variable that is listed before the loop could not stay in a register there. */
    if (construct->combination)
        combine(team);
    LLVMBuildRetVoid(task->ir);
}

/* The function that puts its arguments in the task's record, forks, and counts that as a launch. */
static LLVMValueRef build_fork(Team *team, LLVMMetadataRef location)
{
    Arena *arena = team->draft->arena;
    LLVMValueRef fork = team->draft->region->fork;
    LLVMTypeRef *types = NEW_ARRAY(arena, LLVMTypeRef, team->arguments.count + 1);
    for (int i = 0; i < team->arguments.count; i++)
        types[i] = LLVMTypeOf(team->arguments.items[i]);
    Builder *builder = begin_function(
        arena, team->draft->function, arena_format(arena, "%s.team", symbol_name(team->draft->region->host)),
        LLVMFunctionType(LLVMVoidTypeInContext(team->task->context), types, (unsigned)team->arguments.count, false));
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMValueRef record = build_record(builder, team->arguments.count * (int64_t)RESULT_SLOT_BYTES);
    for (int i = 0; i < team->arguments.count; i++)
        store_at(builder, record, i * (int64_t)RESULT_SLOT_BYTES, LLVMGetParam(builder->function, (unsigned)i));
    Position position = position_of(arena, location);
    LLVMValueRef fields[] = {constant_word(builder, HEDDLE_WORKSHARING_ABI_VERSION), LLVMConstNull(builder->pointer),
                             quoted_file(builder, position), constant_word(builder, position.line)};
    LLVMValueRef start = call_span_function(builder, "heddle_time_fork", builder->word, NULL, 0);
    build_call(builder, callee_of(fork),
               (LLVMValueRef[]){operand(fork, 0), LLVMConstInt(LLVMTypeOf(operand(fork, 1)), 1, false),
                                team->task->function, record},
               4);
    call_span_function(builder, "heddle_count_fork", LLVMVoidTypeInContext(builder->context),
                       (LLVMValueRef[]){build_descriptor_global(builder, (Values){fields, COUNT(fields)}), start}, 2);
    LLVMBuildRetVoid(builder->ir);
    return builder->function;
}

/* Lets the code after the loop have its results from either side. */
static void take_returns(Team *team)
{
    Builder *joiner = builder_for(team->draft->arena, team->draft->function);
    const Construct *construct = team->construct;
    for (int i = 0; i < team->returned.count; i += 2) {
        LLVMValueRef original = team->returned.items[i],
                     value = load_variable(team->caller, team->returned.items[i + 1]);
        if (!is_among(&construct->results, original)) {
            LLVMBuildStore(team->caller->ir, value, original);
            continue;
        }
        Values users = {0};
        EACH_USER (user, original)
            if (zone_of(team->draft, user) == &construct->last_zone)
                PUSH(team->draft->arena, users, user);
        LLVMPositionBuilderBefore(joiner->ir, LLVMGetFirstInstruction(construct->after));
        LLVMValueRef phi = build_phi(joiner, original, block_of(construct->finish), value, current_block(team->caller));
        EACH (user, users)
            replace_operands(user, original, phi);
    }
}

void build_team(Draft *draft, Construct *construct)
{
    Arena *arena = draft->arena, *lasting = draft->worksharing->program->arena;
    LLVMMetadataRef location = keyword_of(construct);
    Team team = {draft, construct, builder_for(arena, draft->function),
                 begin_function(arena, draft->function,
                                arena_format(arena, "%s.task", symbol_name(draft->region->host)),
                                procedure_type(draft->function, 3, 0)),
                 mapping_new(arena)};
    add_attribute(team.task->function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMAddTargetDependentFunctionAttr(team.task->function, "heddle-fallback", "");
    LLVMBasicBlockRef forking = begin_block(team.caller, "team");
    LLVMSetCurrentDebugLocation2(team.caller->ir, location);
    build_task(&team);
    if (location)
        bridge_adopt_locations(team.task->function, location);
    SharedLoop *shared = construct->shared = NEW(lasting, SharedLoop);
    *shared = (SharedLoop){arena_format(lasting, "omp for"), build_fork(&team, location), team.task->function,
                           NEW_ARRAY(lasting, bool, team.arguments.count + 1)};
    for (int i = 0; i < team.arguments.count; i++)
        shared->written_operands[i] =
            !LLVMIsAArgument(team.arguments.items[i]) || may_be_written(draft, team.arguments.items[i], construct);
    PUSH(lasting, draft->region->loops, shared);
    build_call(team.caller, shared->team, team.arguments.items, team.arguments.count);
    take_returns(&team);
    LLVMBuildBr(team.caller->ir, construct->after);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(construct->before));
    build_in(team.caller, construct->before);
    LLVMBuildCondBr(team.caller->ir, build_choice(team.caller, shared), construct->blocks.items[0], forking);
}

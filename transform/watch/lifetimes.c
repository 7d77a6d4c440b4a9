/* Which variables are watched, and their births and deaths. */
#include "transform/watch/internal.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void find_variables(Body *body)
{
    EACH (instruction, body->code)
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            LLVMValueRef address =
                LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare ? LLVMDbgVariableRecordGetValue(record, 0) : NULL;
            if (address && !map_get(&body->variables, address)) {
                map_put(body->arena, &body->variables, address, LLVMDbgVariableRecordGetVariable(record));
                map_put(body->arena, &body->declared, address, instruction);
            }
        }
}

static bool is_only_loaded_and_stored(LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (opcode(user) != LLVMLoad && !is_annotation(user) &&
            (opcode(user) != LLVMStore || operand(user, 0) == variable))
            return false;
    return true;
}

/* Whether each iteration of every watched loop that uses the variable has a new one. */
static bool is_fresh(const Body *body, LLVMValueRef variable)
{
    const SourceLoop *home = watched_loop_of(body, block_of(map_get(&body->declared, variable)));
    EACH_USER (user, variable)
        if (!is_annotation(user) && !map_get(&body->is_unwatched, user) &&
            watched_loop_of(body, block_of(user)) != home)
            return false;
    return home || !body->has_marks;
}

static bool is_worth_watching(const Body *body, LLVMValueRef variable)
{
    const char *name = name_at(body, variable);
    if (!*name || *name == '.' || is_descriptor(variable) || strncmp(name, "__vla", strlen("__vla")) == 0)
        return false;
    LLVMMetadataRef declared = variable_at(body, variable);
    if (bridge_type(bridge_declaration(declared).type).kind == BRIDGE_REFERENCE)
        return false;
    return body->watch->events & WATCH_LOCALS || !is_only_loaded_and_stored(variable) || !is_fresh(body, variable);
}

static void leave_out_counter(Body *body, const SourceLoop *loop)
{
    BasicBlocks blocks = blocks_in(loop->loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (load, block)
            if (opcode(load) == LLVMLoad && operand(load, 0) == loop->counter)
                map_mark(body->arena, &body->is_unwatched, load);
    map_mark(body->arena, &body->is_unwatched, loop->advance);
    Values stores = loop->kind ? derived_counters(body, loop) : (Values){0};
    EACH (store, stores)
        map_mark(body->arena, &body->is_unwatched, operand(store, 1));
}

void choose_variables(Body *body)
{
    EACH (loop, body->loops)
        if (loop->is_watched && loop->counter)
            leave_out_counter(body, loop);
    EACH (variable, body->code)
        if (LLVMIsAAllocaInst(variable) && !is_worth_watching(body, variable))
            map_mark(body->arena, &body->is_unwatched, variable);
}

void build_birth(Watch *watch, Builder *builder, Birth birth, LLVMValueRef address, LLVMValueRef size)
{
    Values extents = {0};
    if (birth.storage == HEDDLE_HEAP_STORAGE)
        PUSH(builder->arena, extents, constant_word(builder, 0));
    BridgeType type = bridge_type(birth.type);
    for (; type.kind == BRIDGE_ARRAY; type = bridge_type(type.element))
        for (int i = 0; i < type.rank; i++)
            PUSH(builder->arena, extents, constant_word(builder, (int64_t)bridge_array_extent(type.bare, i)));
    LLVMValueRef fields[] = {
        text_constant(watch, builder, birth.name),
        constant_word(builder, birth.storage),
        constant_word(builder, value_kind(type.bare)),
        constant_word(builder, (int64_t)type.size),
        constant_word(builder, extents.count),
        constant_global(builder, LLVMConstArray2(builder->word, extents.items, (uint64_t)extents.count)),
        constant_word(builder, birth.reduction)};
    LLVMValueRef arguments[] = {place_record(watch, builder, birth.position, fields, COUNT(fields)), address, size};
    call_hook(builder, "birth", arguments, COUNT(arguments));
}

static Birth birth_of(Arena *arena, LLVMMetadataRef variable, HeddleStorage storage)
{
    BridgeDeclaration declaration = bridge_declaration(variable);
    unsigned length = 0;
    const char *file =
        LLVMDIVariableGetFile(variable) ? LLVMDIFileGetFilename(LLVMDIVariableGetFile(variable), &length) : "";
    return (Birth){text_of(arena, declaration.name),
                   {text_of(arena, (BridgeText){file, length}), "", (int)declaration.line},
                   declaration.type,
                   storage};
}

typedef struct {
    Watch *watch;
    Builder *builder;
    LLVMValueRef global;
    int count;
} CommonBlock;

/* Where units divide a block in different ways, the last one counts. */
static void watch_member(void *context, const BridgeCommonMember *member)
{
    CommonBlock *block = context;
    BridgeType type = bridge_type(member->type);
    uint64_t size = type.kind == BRIDGE_ARRAY ? bridge_type(type.element).size : type.size;
    for (int i = 0; i < type.rank; i++)
        size *= bridge_array_extent(type.bare, i);
    build_birth(block->watch, block->builder,
                (Birth){text_of(block->watch->arena, member->name), {"", ""}, member->type, HEDDLE_STATIC_STORAGE},
                offset_pointer(block->builder, block->global, constant_word(block->builder, member->offset)),
                constant_word(block->builder, (int64_t)size));
    block->count++;
}

void watch_globals(Watch *watch, Builder *builder)
{
    Values globals = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(watch->module); global; global = LLVMGetNextGlobal(global))
        if (!LLVMIsDeclaration(global) && !LLVMIsGlobalConstant(global) && bridge_variable_of_global(global) &&
            !is_descriptor(global))
            PUSH(watch->arena, globals, global);
    EACH (global, globals) {
        CommonBlock block = {watch, builder, global};
        bridge_members_of(global, watch_member, &block);
        if (block.count)
            continue;
        bool is_local = LLVMIsThreadLocal(global);
        build_birth(watch, builder,
                    birth_of(watch->arena, bridge_variable_of_global(global),
                             is_local ? HEDDLE_THREAD_STORAGE : HEDDLE_STATIC_STORAGE),
                    is_local ? build_intrinsic(builder, "llvm.threadlocal.address", builder->pointer, &global, 1)
                             : global,
                    constant_word(builder, (int64_t)bridge_object_size(watch->module, global)));
    }
}

/* `saved` holds the stack pointer from before a variable of variable size. */
static bool ends_life(const Body *body, LLVMValueRef instruction, LLVMValueRef variable, LLVMValueRef saved)
{
    if (calls_intrinsic(instruction, "llvm.lifetime.end"))
        return operand(instruction, (int)LLVMGetNumArgOperands(instruction) - 1) == variable;
    bool is_restored = calls_intrinsic(instruction, "llvm.stackrestore") && !LLVMIsAConstant(operand(variable, 0)) &&
                       opcode(operand(instruction, 0)) == LLVMLoad && operand(operand(instruction, 0), 0) == saved;
    if (!is_restored && opcode(instruction) != LLVMRet)
        return false;
    EACH_USER (user, variable)
        if (calls_intrinsic(user, "llvm.lifetime.end"))
            return false;
    return bridge_dominates(body->flow, block_of(variable), block_of(instruction)) &&
           !must_be_tail(LLVMGetPreviousInstruction(instruction));
}

static void watch_variable(Body *body, LLVMValueRef variable, LLVMValueRef saved, Values endings)
{
    Builder *builder = body->builder;
    LLVMMetadataRef declared = variable_at(body, variable);
    build_before(builder, map_get(&body->declared, variable));
    int64_t size = allocation_size(builder->module, LLVMGetAllocatedType(variable));
    bool is_copy = bridge_is_artificial(declared) && !bridge_is_parameter(declared);
    Birth birth = birth_of(body->arena, declared, is_copy ? HEDDLE_COPY_STORAGE : HEDDLE_LOCAL_STORAGE);
    birth.reduction = is_copy ? reduction_of_copy(body, variable) : HEDDLE_NO_UPDATE;
    build_birth(body->watch, builder, birth, variable,
                build_multiple(builder, as_word(builder, operand(variable, 0)), size));
    EACH (instruction, endings)
        if (ends_life(body, instruction, variable, saved)) {
            build_before(builder, instruction);
            call_hook(builder, "death", &variable, 1);
        }
}

void watch_lifetimes(Body *body)
{
    Values endings = {0};
    EACH (instruction, body->code)
        if (opcode(instruction) == LLVMRet || calls_intrinsic(instruction, "llvm.lifetime.end") ||
            calls_intrinsic(instruction, "llvm.stackrestore"))
            PUSH(body->arena, endings, instruction);
    LLVMValueRef saved = NULL;
    EACH (instruction, body->code) {
        if (opcode(instruction) == LLVMStore && calls_intrinsic(operand(instruction, 0), "llvm.stacksave"))
            saved = operand(instruction, 1);
        else if (LLVMIsAAllocaInst(instruction) && !map_get(&body->is_unwatched, instruction))
            watch_variable(body, instruction, saved, endings);
        else if (callee_of(instruction) && LLVMIsDeclaration(callee_of(instruction)))
            watch_heap_call(body, instruction);
    }
}

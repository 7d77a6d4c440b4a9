#include "transform/watch/internal.h"

#include "analysis/effects.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* An access, and then its site. */
typedef struct {
    LLVMValueRef instruction, pointer;
    uint64_t size_factors; /* the arguments of a call by which `size` is multiplied */
    int64_t size, flags;
    bool counts_result; /* and so is its result */
    LLVMValueRef feeds; /* an instruction that writes */
    HeddleUpdate update;
    LLVMValueRef descriptor; /* that tells the address and the size, in place of `pointer` */
    bool is_text;            /* the size is that of the string which is there, but at most the factors' product */
    int least_result;        /* unless 0, a call that returns less has not made it */
} Access;

typedef LIST(Access) Accesses;

static bool is_watched(const Body *body, LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAConstantExpr(pointer))
        pointer = operand(pointer, 0);
    if (!is_pointer(pointer) || is_descriptor(pointer) || LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)))
        return false;
    return LLVMIsAGlobalVariable(pointer) ? !LLVMIsGlobalConstant(pointer) : !map_get(&body->is_unwatched, pointer);
}

static void add_access(const Body *body, Accesses *accesses, Access access)
{
    if (body->watch->events & (access.flags & HEDDLE_WRITES ? WATCH_WRITES : WATCH_READS) &&
        (access.descriptor || is_watched(body, access.pointer)))
        PUSH(body->arena, *accesses, access);
}

static bool has_integers(LLVMValueRef call, uint64_t arguments)
{
    for (int i = 0; arguments >> i; i++)
        if (arguments >> i & 1 && (i >= (int)LLVMGetNumArgOperands(call) || !integer_width(operand(call, i))))
            return false;
    return true;
}

/* Returns whether it is known how much the call touches. */
static bool add_library_call(const Body *body, Accesses *accesses, LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    if (calls_intrinsic(call, "llvm.mem"))
        name = arena_format(body->arena, "%.*s", (int)strcspn(name + strlen("llvm."), "."), name + strlen("llvm."));
    Effects effects = {0};
    bool is_transfer = is_word_of(" fread fwrite ", name) && integer_width(call);
    if (is_transfer)
        effects = (Effects){.reads = name[1] == 'w', .writes = name[1] == 'r', .extent = 1, .extent_factors = 2};
    else if (!library_effects(name, &effects) || !effects.extent)
        return false;
    if (!has_integers(call, effects.extent_factors))
        return false;
    int64_t flags = (effects.extent_factors ? HEDDLE_IS_BULK : 0) | (is_transfer ? HEDDLE_IS_TRANSFER : 0);
    for (int writes = 0; writes <= 1; writes++)
        for (int i = 0; i < (int)LLVMGetNumArgOperands(call) && i < 64; i++)
            if ((writes ? effects.writes : effects.reads) >> i & 1)
                add_access(body, accesses,
                           (Access){call, operand(call, i), effects.extent_factors, effects.extent,
                                    flags | (writes ? HEDDLE_WRITES : 0), is_transfer, writes ? NULL : call});
    return true;
}

/* Returns whether the call leaves a string in its first argument. Texts are not compared between runs. */
static bool add_text_call(const Body *body, Accesses *accesses, LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    bool is_bounded = is_word_of(" snprintf vsnprintf ", name), appends = is_word_of(" strcat strncat ", name);
    if (body->watch->events & WATCH_LOCALS || LLVMGetNumArgOperands(call) < 2 || !is_pointer(operand(call, 0)) ||
        !(is_bounded ? has_integers(call, 2) : appends || is_word_of(" sprintf vsprintf strcpy ", name)))
        return false;
    Access access = {call, operand(call, 0), is_bounded ? 2 : 0, is_bounded ? 1 : INT32_MAX, HEDDLE_IS_BULK};
    access.is_text = true;
    if (appends)
        add_access(body, accesses, access);
    access.flags |= HEDDLE_WRITES;
    add_access(body, accesses, access);
    return true;
}

/* Returns whether the call scans, and its format is understood. Like texts, that is not compared between runs. */
static bool add_scan(const Body *body, Accesses *accesses, LLVMValueRef call)
{
    ScannedList items = {0};
    if (body->watch->events & WATCH_LOCALS || !find_scanned(body->arena, call, &items))
        return false;
    int count = 0;
    EACH (item, items)
        add_access(body, accesses,
                   (Access){call, item.pointer, 0, item.size,
                            HEDDLE_WRITES | HEDDLE_IS_TRANSFER | (item.is_text ? HEDDLE_IS_BULK : 0),
                            .is_text = item.is_text, .least_result = ++count});
    return true;
}

/* Returns whether it is Fortran's input or output of an array. */
static bool add_described_transfer(const Body *body, Accesses *accesses, LLVMValueRef call)
{
    LLVMValueRef input = described_by(call, " ioInputDescriptor ", 1),
                 descriptor = input ? input : described_by(call, " ioOutputDescriptor ", 1);
    if (descriptor)
        add_access(body, accesses,
                   (Access){call, .flags = HEDDLE_IS_BULK | HEDDLE_IS_TRANSFER | (input ? HEDDLE_WRITES : 0),
                            .descriptor = descriptor});
    return descriptor != NULL;
}

static void add_atomic_write(const Body *body, Accesses *accesses, LLVMValueRef write)
{
    bool is_store = opcode(write) == LLVMStore;
    if (body->watch->events & WATCH_MARKED)
        add_access(body, accesses,
                   (Access){write, operand(write, is_store), 0,
                            store_size(body->watch->module, LLVMTypeOf(operand(write, !is_store))),
                            HEDDLE_WRITES | HEDDLE_IS_ATOMIC});
}

static const char *watched_mark(Arena *arena, LLVMValueRef function)
{
    return arena_format(arena, "heddle.watched.%s", symbol_name(function));
}

void announce_function(Watch *watch, LLVMValueRef function)
{
    if (!(watch->events & WATCH_MARKED) || LLVMGetLinkage(function) != LLVMExternalLinkage)
        return;
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(watch->module));
    LLVMValueRef mark = LLVMAddGlobal(watch->module, byte, watched_mark(watch->arena, function));
    LLVMSetInitializer(mark, LLVMConstNull(byte));
    LLVMSetGlobalConstant(mark, true);
}

/* Only the linker knows whether the callee is the program's own, in another file. */
static LLVMValueRef build_is_foreign(Body *body, LLVMValueRef callee)
{
    Builder *builder = body->builder;
    const char *name = watched_mark(body->arena, callee);
    LLVMValueRef mark = LLVMGetNamedGlobal(builder->module, name);
    if (!mark) {
        mark = LLVMAddGlobal(builder->module, LLVMInt8TypeInContext(builder->context), name);
        LLVMSetLinkage(mark, LLVMExternalWeakLinkage);
    }
    return LLVMBuildIsNull(builder->ir, mark, "");
}

static void watch_lending(Body *body, LLVMValueRef call)
{
    Builder *builder = body->builder;
    LLVMValueRef callee = callee_of(call);
    if (!(body->watch->events & WATCH_MARKED) || LLVMGetIntrinsicID(callee) ||
        strncmp(symbol_name(callee), "__kmpc_", strlen("__kmpc_")) == 0 || !bridge_call_effects(call).writes_arguments)
        return;
    LLVMValueRef assigned = described_by(call, " Assign AssignTemporary CopyOutAssign RandomNumber MatmulDirect ", 0);
    if (assigned && build_after(body, call))
        call_hook(builder, "lent", &(LLVMValueRef){build_described_data(builder, assigned)}, 1);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
        if (is_pointer(operand(call, i)) && is_watched(body, operand(call, i)) && build_after(body, call))
            call_hook(builder, "lent",
                      &(LLVMValueRef){LLVMBuildSelect(builder->ir, build_is_foreign(body, callee), operand(call, i),
                                                      LLVMConstNull(builder->pointer), "")},
                      1);
}

static void watch_library_call(Body *body, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    Position position = position_of(body->arena, LLVMInstructionGetDebugLoc(call));
    if (!position.line || is_system_file(position.file) ||
        (callee && (LLVMIsDeclaration(callee) || !is_system_file(definition_of(body->arena, callee).file))))
        return;
    build_before(body->builder, call);
    call_hook(body->builder, "call", &(LLVMValueRef){place_record(body->watch, body->builder, position, NULL, 0)}, 1);
}

/* `known` has the variables that were read since the last change of block, call or store. */
static bool is_repeated(const Body *body, Values *known, LLVMValueRef instruction)
{
    if (opcode(instruction) == LLVMStore || LLVMIsATerminatorInst(instruction) ||
        (is_call(instruction) && !calls_intrinsic(instruction, "llvm.")))
        known->count = 0;
    if (opcode(instruction) != LLVMLoad || body->watch->events & WATCH_LOCALS)
        return false;
    if (is_among(known, operand(instruction, 0)))
        return true;
    PUSH(body->arena, *known, operand(instruction, 0));
    return false;
}

static Accesses find_accesses(const Body *body, Values *other_calls)
{
    Accesses accesses = {0};
    Values known = {0};
    EACH (instruction, body->code) {
        bool is_store = opcode(instruction) == LLVMStore;
        if (is_repeated(body, &known, instruction) || map_get(&body->is_unwatched, instruction))
            continue;
        if ((is_store || opcode(instruction) == LLVMLoad) &&
            LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic)
            add_access(body, &accesses,
                       (Access){instruction, accessed_pointer(instruction), 0,
                                store_size(body->watch->module, accessed_type(instruction)),
                                is_store ? HEDDLE_WRITES : 0, .feeds = store_fed_by(body, instruction),
                                .update = is_store ? update_of(body, instruction) : HEDDLE_NO_UPDATE});
        else if (is_store || opcode(instruction) == LLVMAtomicRMW || opcode(instruction) == LLVMAtomicCmpXchg)
            add_atomic_write(body, &accesses, instruction);
        else if (callee_of(instruction) && LLVMIsDeclaration(callee_of(instruction)) &&
                 !add_described_transfer(body, &accesses, instruction) &&
                 !add_text_call(body, &accesses, instruction) && !add_scan(body, &accesses, instruction) &&
                 !add_library_call(body, &accesses, instruction))
            PUSH(body->arena, *other_calls, instruction);
    }
    return accesses;
}

static LLVMValueRef build_size(Builder *builder, const Access *access)
{
    if (access->descriptor)
        return build_described_size(builder, access->descriptor);
    LLVMValueRef size = constant_word(builder, access->size);
    for (int i = 0; access->size_factors >> i; i++)
        if (access->size_factors >> i & 1)
            size = LLVMBuildMul(builder->ir, size, as_word(builder, operand(access->instruction, i)), "");
    if (access->least_result)
        size = LLVMBuildSelect(builder->ir,
                               LLVMBuildICmp(builder->ir, LLVMIntSGE, as_word(builder, access->instruction),
                                             constant_word(builder, access->least_result), ""),
                               size, constant_word(builder, 0), "");
    if (access->is_text) {
        LLVMValueRef length =
            call_external(builder, "strnlen", builder->word, (LLVMValueRef[]){access->pointer, size}, 2);
        return LLVMBuildSelect(builder->ir, LLVMBuildICmp(builder->ir, LLVMIntEQ, length, size, ""), size,
                               build_sum(builder, length, constant_word(builder, 1)), "");
    }
    return access->counts_result ? LLVMBuildMul(builder->ir, size, as_word(builder, access->instruction), "") : size;
}

static HeddleValueKind kind_of(const Access *access, const Path *path)
{
    if (is_call(access->instruction) || access->flags & HEDDLE_IS_ATOMIC)
        return access->flags & HEDDLE_IS_BULK ? HEDDLE_OTHER_VALUE : value_kind(path->type);
    LLVMTypeRef type = accessed_type(access->instruction);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        return value_kind(path->type) == HEDDLE_UNSIGNED_VALUE ? HEDDLE_UNSIGNED_VALUE : HEDDLE_SIGNED_VALUE;
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return HEDDLE_POINTER_VALUE;
    return is_floating(type) ? HEDDLE_FLOATING_VALUE : HEDDLE_OTHER_VALUE;
}

static int64_t flags_of_address(const Body *body, LLVMValueRef pointer)
{
    EACH (loop, body->loops)
        if (loop->counter == pointer)
            return HEDDLE_IS_COUNTER;
    return map_get(&body->is_numbered, pointer) ? HEDDLE_IS_PER_THREAD : 0;
}

/* Returns the site. */
static LLVMValueRef watch_access(Body *body, const Access *access, LLVMValueRef fed_site)
{
    Builder *builder = body->builder;
    bool writes = access->flags & HEDDLE_WRITES;
    if (!(writes || access->counts_result) || !build_after(body, access->instruction))
        build_before(builder, access->instruction);
    LLVMValueRef pointer = access->descriptor ? build_described_data(builder, access->descriptor) : access->pointer;
    Path path = path_to(body, pointer, access->flags & HEDDLE_IS_BULK ? INT64_MAX : access->size);
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(access->instruction);
    Position position = location ? position_of(body->arena, location) : definition_of(body->arena, builder->function);
    path.flags |= is_system_file(position.file) ? HEDDLE_IS_IN_LIBRARY : 0;
    LLVMValueRef fields[] = {text_constant(body->watch, builder, path.name),
                             text_constant(body->watch, builder, path.spelling),
                             constant_word(builder, path.subscripts.count),
                             constant_word(builder, path.first_own_subscript),
                             constant_word(builder, access->flags | path.flags | flags_of_address(body, pointer)),
                             constant_word(builder, kind_of(access, &path)),
                             constant_word(builder, access->update),
                             fed_site ? fed_site : LLVMConstNull(builder->pointer)};
    LLVMValueRef site = place_record(body->watch, builder, position, fields, COUNT(fields));
    PUSH(body->watch->arena, body->watch->sites, site);
    if (!body->subscripts)
        body->subscripts = build_record(builder, sizeof(int64_t) * HEDDLE_MOST_SUBSCRIPTS);
    for (int i = 0; i < path.subscripts.count; i++)
        store_at(builder, body->subscripts, (int64_t)sizeof(int64_t) * i, path.subscripts.items[i]);
    LLVMValueRef arguments[] = {site, pointer, build_size(builder, access), path.base, body->subscripts};
    call_hook(builder, writes ? "write" : "read", arguments, COUNT(arguments));
    return site;
}

/* Backwards, so that a write has its site before what feeds it. */
void watch_accesses(Body *body)
{
    Values other_calls = {0};
    Accesses accesses = find_accesses(body, &other_calls);
    Map writes = {0};
    while (accesses.count) {
        const Access *access = &accesses.items[--accesses.count];
        LLVMValueRef site = watch_access(body, access, access->feeds ? map_get(&writes, access->feeds) : NULL);
        if (access->flags & HEDDLE_WRITES)
            map_put(body->arena, &writes, access->instruction, site);
    }
    EACH (call, other_calls)
        watch_lending(body, call);
    EACH (call, body->code)
        if (body->watch->events & WATCH_MARKED && is_call(call))
            watch_library_call(body, call);
}

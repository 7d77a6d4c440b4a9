#include "analysis/focus.h"

#include "support/hash.h"
#include "support/json.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* The code around a nest bears on its findings, so it counts in the digest, unless that would bring in too many. */
enum { MOST_NESTS_TOGETHER = 12 };

typedef struct {
    unsigned long share, shares, first, last;
    const char *digests, *file;
} Focus;

static Focus read_focus(const char *text)
{
    Focus focus = {0};
    unsigned long *numbers[] = {&focus.share, &focus.shares, &focus.first, &focus.last};
    for (int i = 0; i < COUNT(numbers); i++) {
        char *end;
        *numbers[i] = strtoul(text, &end, 10);
        text = *end ? end + 1 : end;
    }
    focus.digests = text;
    focus.file = strchr(text, ':') ? strchr(text, ':') + 1 : "";
    return focus;
}

bool is_in_focused_file(const char *focus, LLVMValueRef function)
{
    if (!focus)
        return true;
    SCOPED_ARENA *arena = arena_new();
    const char *file = definition_of(arena, function).file;
    return *file && strcmp(file, read_focus(focus).file) == 0;
}

typedef struct {
    Arena *arena;
    const char *focus;
    LLVMModuleRef module;
    uint64_t hash;
    Map numbers; /* of the values, in the order in which they are met */
    Values callees;
} Digest;

static void add_to_digest(Digest *digest, int64_t number)
{
    digest->hash = hash_bytes(digest->hash, &number, sizeof number);
}

static void add_type(Digest *digest, LLVMTypeRef type)
{
    add_to_digest(digest, LLVMGetTypeKind(type));
    add_to_digest(digest, LLVMTypeIsSized(type) ? store_size(digest->module, type) : 0);
}

/* What an instruction's operands do not tell about a value. */
static void add_traits(Digest *digest, LLVMValueRef value)
{
    add_type(digest, LLVMIsAGlobalValue(value)         ? LLVMGlobalGetValueType(value)
                     : LLVMIsAAllocaInst(value)        ? LLVMGetAllocatedType(value)
                     : LLVMIsAGetElementPtrInst(value) ? LLVMGetGEPSourceElementType(value)
                                                       : LLVMTypeOf(value));
    if (LLVMIsAGlobalValue(value)) {
        /* Joining files adds a number to names that clash. */
        digest->hash = hash_bytes(digest->hash, symbol_name(value), strcspn(symbol_name(value), "."));
        add_to_digest(digest, LLVMGetLinkage(value));
    }
    /* The attributes include `restrict`, `const` and `pure`. */
    for (int i = -1; LLVMIsAFunction(value) && i <= (int)LLVMCountParams(value); i++)
        add_to_digest(digest, LLVMGetAttributeCountAtIndex(value, (LLVMAttributeIndex)i));
}

static void add_value(Digest *digest, LLVMValueRef value)
{
    int64_t constant;
    if (is_integer_constant(value, &constant)) {
        add_to_digest(digest, constant);
    } else if (map_get(&digest->numbers, value)) {
        add_to_digest(digest, (intptr_t)map_get(&digest->numbers, value));
    } else {
        map_put(digest->arena, &digest->numbers, value, (void *)(digest->numbers.count + 1));
        add_traits(digest, value);
        /* These lead to an element's address, and to a variable's first value. */
        bool has_parts = LLVMIsAConstantExpr(value) || LLVMIsAGlobalVariable(value);
        for (int i = 0; has_parts && i < LLVMGetNumOperands(value); i++)
            add_value(digest, operand(value, i));
        if (LLVMIsAFunction(value) && is_in_focused_file(digest->focus, value))
            PUSH(digest->arena, digest->callees, value);
    }
}

static void add_block(Digest *digest, LLVMBasicBlockRef block)
{
    EACH_INSTRUCTION (instruction, block) {
        add_to_digest(digest, opcode(instruction));
        add_to_digest(digest, LLVMGetICmpPredicate(instruction) + LLVMGetFCmpPredicate(instruction));
        add_to_digest(digest, (opcode(instruction) == LLVMLoad || opcode(instruction) == LLVMStore) &&
                                  is_plain_access(instruction));
        add_value(digest, instruction);
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            add_value(digest, operand(instruction, i));
    }
}

/* Of a nest, or with NULL of the whole function; and of what that calls in the same file. */
static uint32_t digest_of(const char *focus, LLVMValueRef function, BridgeLoop *nest)
{
    SCOPED_ARENA *arena = arena_new();
    Digest digest = {arena, focus, LLVMGetGlobalParent(function), HASH_START};
    add_value(&digest, function);
    BasicBlocks blocks = nest ? blocks_in(nest) : (BasicBlocks){0};
    EACH (block, blocks)
        add_block(&digest, block);
    for (int i = nest != NULL; i < digest.callees.count; i++)
        EACH_BLOCK (block, digest.callees.items[i])
            add_block(&digest, block);
    return (uint32_t)(digest.hash >> 32);
}

static bool reaches_into(Focus focus, BridgeLoop *nest)
{
    unsigned first = bridge_loop_location(nest) ? LLVMDILocationGetLine(bridge_loop_location(nest)) : 0, last = first;
    BasicBlocks blocks = blocks_in(nest);
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block)
            last = LLVMGetDebugLocLine(instruction) > last ? LLVMGetDebugLocLine(instruction) : last;
    return first <= focus.last && focus.first <= last;
}

/* Fibonacci hashing, so that functions of equal length do not all fall to one share. */
static unsigned long share_of(LLVMValueRef function, unsigned long shares)
{
    uint32_t hash = LLVMDISubprogramGetLine(LLVMGetSubprogram(function)) * 0x9e3779b9U;
    return (hash * (uint64_t)shares) >> 32;
}

Map loops_out_of_focus(Findings *findings, const char *focus, LLVMValueRef function, BridgeFlow *flow)
{
    Arena *arena = findings->arena;
    Map seen = {0}, left_out = {0};
    if (!focus)
        return left_out;
    LIST(BridgeLoop *) nests = {0};
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        if (loop && !bridge_loop_parent(loop) && map_mark(arena, &seen, loop))
            PUSH(arena, nests, loop);
    }
    Focus part = read_focus(focus);
    size_t known = strcspn(part.digests, ":");
    Strings digests = {0};
    EACH (nest, nests) {
        uint32_t hash = digest_of(focus, function, nests.count > MOST_NESTS_TOGETHER ? nest : NULL);
        PUSH(arena, digests, arena_format(arena, "%08" PRIx32, hash));
        bool is_new = known && !memmem(part.digests, known, LAST(digests), strlen(LAST(digests)));
        if (share_of(function, part.shares) == part.share && (is_new || reaches_into(part, nest)))
            continue;
        BasicBlocks blocks = blocks_in(nest);
        EACH (block, blocks)
            map_mark(arena, &left_out, bridge_loop_of(flow, block));
    }
    if (nests.count)
        add_text(function_entry(findings, function), "digests", strings_join(arena, &digests, ","));
    return left_out;
}

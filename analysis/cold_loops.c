#include "analysis/cold_loops.h"

#include "analysis/assertions.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OBJECTS = 4 };

/* Files are known by their digests, so that a project may have moved since its profile. */
struct ColdLoops {
    const char *path;
    json_object *marks;   /* `DIGEST:LINE:COLUMN` -> whether that loop is cold */
    json_object *digests; /* a source file's path -> the digest that it has now */
};

static const char *text_in(json_object *object, const char *key)
{
    const char *text = json_object_get_string(json_object_object_get(object, key));
    return text ? text : "";
}

/* NULL after the last one. */
static json_object *item_of(json_object *object, const char *key, size_t index)
{
    json_object *list = json_object_object_get(object, key);
    return json_object_is_type(list, json_type_array) ? json_object_array_get_idx(list, index) : NULL;
}

static void read_marks(json_object *marks, json_object *profile)
{
    SCOPED_ARENA *arena = arena_new();
    json_object *digests = held_by(arena, json_object_new_object()), *item;
    for (size_t i = 0; (item = item_of(profile, "files", i)); i++)
        add_text(digests, text_in(item, "file"), text_in(item, "digest"));
    for (size_t i = 0; (item = item_of(profile, "loops", i)); i++) {
        const char *key = arena_format(arena, "%s:%s:%s", text_in(digests, text_in(item, "file")),
                                       text_in(item, "line"), text_in(item, "column"));
        /* Two files may have the same text. */
        if (strcmp(text_in(marks, key), "false") != 0)
            add_truth(marks, key, strcmp(text_in(item, "cold"), "true") == 0);
    }
}

/* With a zero byte after it; NULL if the file cannot be read. */
static const char *text_of_file(Arena *arena, const char *path, size_t *size)
{
    LLVMMemoryBufferRef buffer;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error)) {
        LLVMDisposeMessage(error);
        return NULL;
    }
    *size = LLVMGetBufferSize(buffer);
    const char *text = memcpy(arena_allocate(arena, *size + 1), LLVMGetBufferStart(buffer), *size);
    LLVMDisposeMemoryBuffer(buffer);
    return text;
}

/* The driver has checked the file when the unit was compiled; it may have gone or changed before the link. */
static const ColdLoops *cold_loops_of(Program *program)
{
    const char *path = program->options.profile;
    EACH (known, program->cold_loops)
        if (strcmp(known->path, path) == 0)
            return known;
    ColdLoops *loops = NEW(program->arena, ColdLoops);
    *loops = (ColdLoops){path, held_by(program->arena, json_object_new_object()),
                         held_by(program->arena, json_object_new_object())};
    PUSH(program->arena, program->cold_loops, loops);
    SCOPED_ARENA *arena = arena_new();
    const char *text = text_of_file(arena, path, &(size_t){0});
    json_object *profile = text ? held_by(arena, json_tokener_parse(text + strspn(text, "\xef\xbb\xbf"))) : NULL;
    if (strcmp(text_in(profile, "format"), PROFILE_FORMAT) == 0 &&
        json_object_get_int(json_object_object_get(profile, "schema")) == PROFILE_SCHEMA)
        read_marks(loops->marks, profile);
    else
        fprintf(stderr, "heddle: warning: '%s' cannot be read as a profile, so no loop counts as cold\n", path);
    return loops;
}

static const char *digest_now(Arena *arena, const ColdLoops *loops, Position position)
{
    /* `heddle` compiles with the root as the directory, and means its own. */
    bool is_whole = position.file[0] == '/' || strlen(position.directory) <= 1;
    const char *path = is_whole ? position.file : arena_format(arena, "%s/%s", position.directory, position.file);
    if (json_object_object_get(loops->digests, path))
        return text_in(loops->digests, path);
    size_t size;
    const char *text = text_of_file(arena, path, &size);
    add_text(loops->digests, path,
             text ? arena_format(arena, "%016" PRIx64, hash_bytes(HASH_START, text, size)) : "unknown");
    return text_in(loops->digests, path);
}

static bool is_real(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_floating(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
}

/* The variable or argument that the access goes through, or NULL. */
static LLVMValueRef named_base(LLVMValueRef access)
{
    LLVMValueRef objects[MOST_OBJECTS];
    if (bridge_underlying_objects(accessed_pointer(access), objects, MOST_OBJECTS) != 1)
        return NULL;
    return LLVMIsAArgument(objects[0]) || LLVMIsAGlobalVariable(objects[0]) || LLVMIsAAllocaInst(objects[0])
               ? objects[0]
               : NULL;
}

/* Whether the stored number may be computed from one that was loaded from the same array. */
static bool may_update(LLVMValueRef store)
{
    SCOPED_ARENA *arena = arena_new();
    LLVMValueRef base = named_base(store);
    Map seen = {0};
    Values pending = {0};
    PUSH(arena, pending, operand(store, 0));
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (!LLVMIsAInstruction(value) || !is_real(value) || !map_mark(arena, &seen, value))
            continue;
        if (opcode(value) == LLVMLoad && (!base || !named_base(value) || named_base(value) == base))
            return true;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            PUSH(arena, pending, operand(value, i));
    }
    return false;
}

/* A callee may have sums of its own, and a math function a vector version that rounds otherwise. */
static bool is_exact_call(LLVMValueRef call)
{
    return calls_intrinsic(call, "llvm.fmuladd") || calls_intrinsic(call, "llvm.fabs") ||
           (calls_intrinsic(call, "llvm.") && !is_real(call));
}

/* A launch may reorder floating-point sums and products. These are told by their form, which spares the analysis. */
static bool may_round_otherwise(const Extract *extract, bool keeps_order)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = flow_of(arena, extract->function);
    EACH_BLOCK (block, extract->function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        EACH_INSTRUCTION (instruction, block) {
            bool is_carried = loop && bridge_loop_header(loop) == block && opcode(instruction) == LLVMPHI;
            bool accumulates =
                is_carried ? is_real(instruction) : opcode(instruction) == LLVMStore && may_update(instruction);
            if ((accumulates && !keeps_order) || (is_call(instruction) && !is_exact_call(instruction)))
                return true;
        }
    }
    return false;
}

/* Where data may lie on a device or on other ranks, a loop without a launch would fetch it, however short it is. */
bool stays_cold(Program *program, const Extract *extract)
{
    if (!program->options.profile || program->surroundings.has_spans || has_parallel_directive(program, extract))
        return false;
    SCOPED_ARENA *arena = arena_new();
    const ColdLoops *loops = cold_loops_of(program);
    Position position = position_of(arena, bridge_loop_location(extract->host_loop));
    const char *key =
        arena_format(arena, "%s:%d:%d", digest_now(arena, loops, position), position.line, position.column);
    return json_object_get_boolean(json_object_object_get(loops->marks, key)) &&
           !may_round_otherwise(extract, program->options.strict_floating_point);
}

/* Each procedure has its own tree of alias tags, with a branch for each variable. That two dummy arguments are apart
 * holds within one call only, and a loop makes many. */
#include "transform/fortran/steps.h"

#include <string.h>

enum { MOST_OPERANDS = 4 };
enum { DESCRIPTOR, DATA };

static const char *const kinds[] = {[DESCRIPTOR] = "descriptor member", [DATA] = "any data access"};

/* A node's name and its parent, which is NULL for a root. */
typedef struct {
    const char *name;
    unsigned length;
    LLVMValueRef parent;
} Node;

static Node read_node(LLVMValueRef node)
{
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    Node read = {"", 0, NULL};
    if (LLVMGetMDNodeNumOperands(node) > MOST_OPERANDS)
        return read;
    LLVMGetMDNodeOperands(node, operands);
    if (operands[0] && LLVMIsAMDString(operands[0]))
        read.name = LLVMGetMDString(operands[0], &read.length);
    read.parent = operands[1] ? LLVMIsAMDNode(operands[1]) : NULL;
    return read;
}

static bool is_named(Node node, const char *start)
{
    return node.length >= strlen(start) && strncmp(node.name, start, strlen(start)) == 0;
}

/* The root of the instruction's tag if that is Flang's, or NULL. Stores the name of the tag's kind, if it has one. */
static LLVMValueRef root_of(LLVMValueRef instruction, const char **kind)
{
    LLVMValueRef node = LLVMGetMetadata(instruction, metadata_kind(instruction, "tbaa"));
    *kind = NULL;
    if (!node)
        return NULL;
    for (; read_node(node).parent; node = read_node(node).parent)
        for (int i = 0; i < COUNT(kinds); i++)
            *kind = is_named(read_node(node), kinds[i]) ? kinds[i] : *kind;
    return is_named(read_node(node), "Flang function root") ? node : NULL;
}

bool is_tagged_as_descriptor(LLVMValueRef access)
{
    const char *kind;
    return root_of(access, &kind) && kind == kinds[DESCRIPTOR];
}

/* For a variable, a slash and its name follow. A temporary array on the heap has only the slash. */
bool is_tagged_as_temporary(LLVMValueRef access)
{
    static const char kind[] = "allocated data";
    LLVMValueRef tag = LLVMGetMetadata(access, metadata_kind(access, "tbaa")),
                 type = tag ? read_node(tag).parent : NULL;
    return type && is_named(read_node(type), kind) && read_node(type).length <= strlen(kind) + 1;
}

static LLVMMetadataRef triple(const Builder *builder, LLVMMetadataRef first, LLVMMetadataRef second)
{
    LLVMMetadataRef operands[] = {first, second, LLVMValueAsMetadata(constant_word(builder, 0))};
    return LLVMMDNodeInContext2(builder->context, operands, COUNT(operands));
}

static LLVMValueRef tag_for(const Builder *builder, LLVMValueRef root, const char *kind)
{
    const char *names[] = {"any access", kind};
    LLVMMetadataRef type = LLVMValueAsMetadata(root);
    for (int i = 0; i < COUNT(names); i++)
        type = triple(builder, LLVMMDStringInContext2(builder->context, names[i], strlen(names[i])), type);
    return LLVMMetadataAsValue(builder->context, triple(builder, type, type));
}

bool join_alias_tags(Arena *arena, const Extract *extract)
{
    Builder *builder = builder_for(arena, extract->function);
    Values own = {0};
    const char *kind;
    BasicBlocks blocks = blocks_in(extract->host_loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef root = root_of(instruction, &kind);
            if (root && !is_among(&own, root))
                PUSH(arena, own, root);
        }
    LLVMValueRef common = own.count ? own.items[0] : NULL;
    EACH_BLOCK (block, extract->function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef root = root_of(instruction, &kind);
            common = common ? common : root;
            if (root && !is_among(&own, root))
                LLVMSetMetadata(instruction, metadata_kind(instruction, "tbaa"),
                                kind ? tag_for(builder, common, kind) : NULL);
        }
    return common != NULL;
}

/* Builds for `heddle debug` that compare at the ends of blocks (runtime/block_abi.h).
 *
 * The calls go in after the program is planned, so a block runs as it would without them. Both programs must have the
 * same blocks: one build chooses them and writes their list, and the other follows it. */
#ifndef HEDDLE_TRANSFORM_DEBUG_BLOCKS_H
#define HEDDLE_TRANSFORM_DEBUG_BLOCKS_H

#include "bridge/declarations.h"
#include "transform/canonical.h"
#include "transform/lower.h"
#include "transform/watch/watch.h"

/* The counter of a loop, as a phi of its header. */
typedef struct {
    LLVMValueRef phi;
    const char *name;
} NamedCounter;

typedef LIST(NamedCounter) NamedCounters;

typedef struct {
    LLVMBasicBlockRef preheader;
    BasicBlocks exits;
    LLVMMetadataRef location;
    NamedCounters outer_counters;
    LLVMValueRef descriptor;
    Gate describe, replay; /* their functions may be NULL */
    int64_t result_bytes;  /* that the replay stores */
} ComparedBlock;

typedef struct {
    Program *program;
    const Canonicalizer *canonicalizer;
    LIST(ComparedBlock) list;
    Map inside; /* the basic blocks of them all */
} ComparedBlocks;

/* Chooses the blocks or reads their list, and builds what describes them. The functions stay as they are (choosing.c).
 */
void find_compared_blocks(ComparedBlocks *blocks, Values functions, bool is_whole_program);

/* Whether a loop may get launches. One around blocks may not, since a launch would pass them over. */
static inline bool may_be_launched(const ComparedBlocks *blocks, const Options *options, BridgeLoop *loop)
{
    return !options->block_list || (!options->is_reference && map_get(&blocks->inside, bridge_loop_header(loop)));
}

/* Adds a loop with that key. `nest` has its sections, or is NULL (hooks.c). */
void add_compared_block(ComparedBlocks *blocks, BridgeLoop *loop, const char *key, Nest *nest);
/* Put the calls in: the first before the gates are spliced, and the second after (hooks.c). */
void enter_compared_blocks(const ComparedBlocks *blocks);
void leave_compared_blocks(const ComparedBlocks *blocks);

/* The HeddleOperands of a nest, and a function with its extract's arguments that tells where they lie (operands.c). */
typedef struct {
    Values descriptors;
    LLVMValueRef describe;
    bool are_all_writes;    /* that the nest makes */
    bool has_unknown_types; /* among what it writes */
} Operands;

Operands describe_operands(Nest *nest);
/* The HeddleOperand for a scalar, or NULL for one that is not compared. `keys` are those of its block (operands.c). */
LLVMValueRef describe_scalar(Builder *builder, const char *name, LLVMTypeRef type, Strings *keys);

/* How the elements of an object are named: its strides as words, and then a HeddleShape or NULL (shapes.c). */
typedef struct {
    const char *array;
    Values strides;
    LLVMValueRef shape;
    bool is_unsigned;
} ElementNames;

ElementNames name_elements(Evaluator *evaluator, const Access *access, int64_t number_size);
/* The one type of number that the source's object consists of; otherwise one of the kind BRIDGE_OTHER (shapes.c). */
BridgeType number_in(Nest *nest, const Object *object);

/* Whether it has no effects but on memory, error paths aside (replay.c). */
bool can_run_twice(const Nest *nest);
/* A copy of the nest's extract that reports its stores (replay.c). */
LLVMValueRef build_replay(Nest *nest);
/* Of `loop` and those around it that have one, the outermost first (replay.c). */
NamedCounters counters_around(Arena *arena, Program *program, BridgeLoop *loop);
/* The HeddleStatement, and a record of the counters' values and then the subscripts (replay.c). */
LLVMValueRef describe_statement(Builder *builder, LLVMMetadataRef location, NamedCounters counters,
                                NotedElement element);
LLVMValueRef store_counters(Builder *builder, NamedCounters counters, Values subscripts);

/* A constant array (hooks.c). */
LLVMValueRef pointer_table(Builder *builder, Values pointers);

#endif

/* An LLVM-C builder with short forms for what Heddle builds most: 64-bit words, records and small control flow. */
#ifndef HEDDLE_TRANSFORM_BUILDER_H
#define HEDDLE_TRANSFORM_BUILDER_H

#include "analysis/ir.h"

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMValueRef function;
    LLVMBuilderRef ir;
    LLVMTypeRef word, pointer;
} Builder;

/* Both last as long as the arena. */
Builder *builder_for(Arena *arena, LLVMValueRef function);
BridgeMapping *mapping_new(Arena *arena);

/* Starts an internal function of Heddle's own, for the same target as `model`. */
Builder *begin_function(Arena *arena, LLVMValueRef model, const char *name, LLVMTypeRef type);

/* The type of a function without a result that takes `pointers` pointers and then `words` words. */
LLVMTypeRef procedure_type(LLVMValueRef model, int pointers, int words);

LLVMBasicBlockRef new_block(Builder *builder, const char *name);

/* Makes a new block, and goes on building there. */
LLVMBasicBlockRef begin_block(Builder *builder, const char *name);
LLVMBasicBlockRef current_block(const Builder *builder);
void build_in(Builder *builder, LLVMBasicBlockRef block);
void build_before(Builder *builder, LLVMValueRef instruction);
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
void build_after_phis(Builder *builder, LLVMBasicBlockRef block);

/* Branches on `condition` into a new block, where building goes on. end_if leads on to the returned block. */
LLVMBasicBlockRef begin_if(Builder *builder, LLVMValueRef condition);
void end_if(Builder *builder, LLVMBasicBlockRef after);

/* A loop from `begin` to below `end`. Its body is built between begin_count and end_count, which returns its back edge.
 */
typedef struct {
    LLVMValueRef counter, step;
    LLVMBasicBlockRef after;
} Count;

Count begin_count(Builder *builder, LLVMValueRef begin, LLVMValueRef end, LLVMValueRef step);
LLVMValueRef end_count(Builder *builder, Count count);

/* Gives a loop the property `name`, with a `value` unless that is NULL. */
void add_loop_property(const Builder *builder, LLVMValueRef back_edge, const char *name, LLVMMetadataRef value);
void forbid_unrolling(const Builder *builder, LLVMValueRef back_edge);

/* Words that do not overflow. */
LLVMValueRef build_sum(Builder *builder, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_difference(Builder *builder, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_multiple(Builder *builder, LLVMValueRef value, int64_t factor);
LLVMValueRef build_is_less(Builder *builder, LLVMValueRef a, LLVMValueRef b);

LLVMValueRef constant_word(const Builder *builder, int64_t value);
LLVMValueRef constant_truth(const Builder *builder, bool truth);
LLVMValueRef constant_global(Builder *builder, LLVMValueRef initializer);
LLVMValueRef constant_string(Builder *builder, const char *text);
/* A constant struct of words and pointers. */
LLVMValueRef constant_record(const Builder *builder, Values fields);
/* A record for the runtime, which writes to it. */
LLVMValueRef build_descriptor_global(Builder *builder, Values fields);

/* Stack memory of the function, wherever the builder stands. */
LLVMValueRef build_variable(Builder *builder, LLVMTypeRef type);
LLVMValueRef build_record(Builder *builder, int64_t size);

LLVMValueRef offset_pointer(Builder *builder, LLVMValueRef pointer, LLVMValueRef bytes);

void mark_for_device(LLVMValueRef function);
bool is_for_device(LLVMValueRef function);
/* On the host, this and the two after it assume no alignment. */
void assume_least_alignment(const Builder *builder, LLVMValueRef access);
LLVMValueRef load_at(Builder *builder, LLVMTypeRef type, LLVMValueRef record, int64_t offset);
LLVMValueRef store_at(Builder *builder, LLVMValueRef record, int64_t offset, LLVMValueRef value);

/* `overload` is the type that the intrinsic is specialized for, or NULL. */
LLVMValueRef build_intrinsic(Builder *builder, const char *name, LLVMTypeRef overload, LLVMValueRef *arguments,
                             int count);
LLVMValueRef build_call(Builder *builder, LLVMValueRef function, LLVMValueRef *arguments, int count);
/* Calls `function` with the parameters of the one that is being built. */
LLVMValueRef forward_call(Builder *builder, LLVMValueRef function);

/* Calls a function of the runtime or the C library, which is declared from its arguments. */
LLVMValueRef call_external(Builder *builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments, int count);

/* A copy of an instruction with the same operands, and without its position. */
LLVMValueRef build_copy(Builder *builder, LLVMValueRef instruction);
LLVMValueRef build_phi(Builder *builder, LLVMValueRef a, LLVMBasicBlockRef from_a, LLVMValueRef b,
                       LLVMBasicBlockRef from_b);

void move_before(LLVMValueRef instruction, LLVMValueRef next);

/* Replaces the terminator of `block` by a jump to `target`, or by `unreachable` for NULL. */
void redirect(Builder *builder, LLVMBasicBlockRef block, LLVMBasicBlockRef target);

/* The copy of `value`, or `value` itself if it has none. */
LLVMValueRef mapped_value(BridgeMapping *mapping, LLVMValueRef value);
LLVMBasicBlockRef mapped_block(BridgeMapping *mapping, LLVMBasicBlockRef block);
unsigned metadata_kind(LLVMValueRef any, const char *name);
/* A mark is metadata without operands. */
void attach_mark(LLVMValueRef instruction, const char *name);
bool bears_mark(LLVMValueRef instruction, const char *name);

#endif

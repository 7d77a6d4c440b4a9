/* A C interface to the parts of LLVM that LLVM-C lacks. It decides nothing. */
#ifndef HEDDLE_BRIDGE_H
#define HEDDLE_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Passes (passes.cpp) */

typedef struct BridgePasses BridgePasses;

/* Parses a pipeline of function passes in `opt`'s syntax, to run on many functions. */
BridgePasses *bridge_passes_new(const char *pipeline);
void bridge_passes_run(BridgePasses *passes, LLVMValueRef function);
void bridge_passes_free(BridgePasses *passes);

/* Folds constant branches, drops unreachable blocks and joins straight-line ones; returns whether it did any. */
bool bridge_tidy_blocks(LLVMValueRef function);
bool bridge_inline(LLVMValueRef call);
/* Replaces an `atomicrmw` by a plain load, operation and store. */
void bridge_lower_atomic(LLVMValueRef update);

/* Whether remarks of Heddle's are wanted for the module at all. */
bool bridge_remarks_enabled(LLVMModuleRef module);
void bridge_remark(LLVMValueRef function, LLVMMetadataRef location, bool passed, const char *name, const char *text);
void bridge_error(LLVMModuleRef module, const char *text);

/* Control flow (flow.cpp) */

/* Dominators and natural loops of a function, as it was when they were computed. */
typedef struct BridgeFlow BridgeFlow;
typedef struct BridgeLoop BridgeLoop;

BridgeFlow *bridge_flow_new(LLVMValueRef function);
void bridge_flow_free(BridgeFlow *flow);
bool bridge_is_irreducible(BridgeFlow *flow);
bool bridge_dominates(BridgeFlow *flow, LLVMBasicBlockRef above, LLVMBasicBlockRef below);
LLVMBasicBlockRef bridge_immediate_dominator(BridgeFlow *flow, LLVMBasicBlockRef block);

/* The reachable blocks in reverse post-order; the array belongs to `flow`. */
const LLVMBasicBlockRef *bridge_ordered_blocks(BridgeFlow *flow, int *count);

/* The innermost loop around `block`, or NULL. */
BridgeLoop *bridge_loop_of(BridgeFlow *flow, LLVMBasicBlockRef block);
BridgeLoop *bridge_loop_parent(BridgeLoop *loop);
LLVMBasicBlockRef bridge_loop_header(BridgeLoop *loop);
LLVMBasicBlockRef bridge_loop_preheader(BridgeLoop *loop);
LLVMBasicBlockRef bridge_loop_latch(BridgeLoop *loop);

/* The loop's blocks, the header first; the array belongs to the loop. */
const LLVMBasicBlockRef *bridge_loop_blocks(BridgeLoop *loop, int *count);
bool bridge_loop_is_simplified(BridgeLoop *loop);

/* Where the loop's keyword stands, or NULL without debug information. */
LLVMMetadataRef bridge_loop_location(BridgeLoop *loop);

/* A metadata node without operands that equals no other. */
LLVMMetadataRef bridge_distinct_node(LLVMContextRef context);

/* Adds `property` to the loop metadata on a latch's terminator. */
void bridge_add_loop_property(LLVMValueRef terminator, LLVMMetadataRef property);

/* Tells the phis of `block` that one edge from `predecessor` is going. */
void bridge_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor);

/* Cloning (cloning.cpp) */

/* What stands for each value or block in a copy of some code. */
typedef struct BridgeMapping BridgeMapping;

BridgeMapping *bridge_mapping_new(void);
void bridge_mapping_free(BridgeMapping *mapping);
void bridge_map(BridgeMapping *mapping, LLVMValueRef from, LLVMValueRef to);
LLVMValueRef bridge_mapped(BridgeMapping *mapping, LLVMValueRef from);

/* Appends copies of `blocks` to `function`, and maps each block and instruction to its copy. An instruction that is
 * mapped already is left out. Debug records that would name a value of another function lose their value. */
void bridge_clone_blocks(BridgeMapping *mapping, const LLVMBasicBlockRef *blocks, int count, LLVMValueRef function);

/* A copy of the function in the same module. Each block and instruction is mapped to its copy. */
LLVMValueRef bridge_clone_function(BridgeMapping *mapping, LLVMValueRef function);
/* Splits the block before `instruction`, and returns the end of a new block that runs there if `condition` holds. */
LLVMValueRef bridge_insert_if(LLVMValueRef condition, LLVMValueRef instruction);
/* Copies the attributes that describe the target and the floating-point model. */
void bridge_copy_target_attributes(LLVMValueRef from, LLVMValueRef to);

/* Values and memory (values.cpp) */

/* Splits a GEP's offset into `*constant` plus indices times scales. Returns how many indices there are, or -1 when
 * the offset has no such form or they outnumber `capacity`. */
int bridge_split_offset(LLVMValueRef gep, int64_t *constant, LLVMValueRef *indices, int64_t *scales, int capacity);
LLVMValueRef bridge_strip_constant_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

/* What `pointer` is based on, through phis and selects. Returns how many, or -1 when they outnumber `capacity`. */
int bridge_underlying_objects(LLVMValueRef pointer, LLVMValueRef *objects, int capacity);
bool bridge_is_identified_object(LLVMValueRef object);
bool bridge_is_function_local_object(LLVMValueRef object);
bool bridge_may_be_captured(LLVMValueRef object);

/* How many bytes from `pointer` on can always be read. */
uint64_t bridge_dereferenceable_bytes(LLVMModuleRef module, LLVMValueRef pointer);

/* The size of a global or a stack variable, or 0 where it is not a known constant. */
uint64_t bridge_object_size(LLVMModuleRef module, LLVMValueRef object);

/* Type-based alias analysis on two instructions that access memory. */
bool bridge_types_may_alias(LLVMValueRef first, LLVMValueRef second);

typedef struct {
    bool reads_arguments, writes_arguments, reads_other, writes_other, writes_errno, always_returns;
} BridgeCallEffects;

/* What a call's attributes and its callee's promise. */
BridgeCallEffects bridge_call_effects(LLVMValueRef call);
bool bridge_has_side_effects(LLVMValueRef instruction);
bool bridge_touches_memory(LLVMValueRef instruction);
bool bridge_is_same_operation(LLVMValueRef instruction, LLVMValueRef other);
bool bridge_is_speculatable(LLVMValueRef instruction);
bool bridge_is_interposable(LLVMValueRef global);
bool bridge_is_inlinable(LLVMValueRef function);
bool bridge_never_negative_zero(LLVMModuleRef module, LLVMValueRef value);
void bridge_drop_poison_flags(LLVMValueRef instruction);
void bridge_delete_if_dead(LLVMValueRef instruction);

/* Debug information (debug_info.cpp). Returned text belongs to LLVM, and is not terminated. */

typedef struct {
    const char *bytes;
    size_t length;
} BridgeText;

/* A source variable, or from `offset` on a piece of one. */
typedef struct {
    BridgeText name;
    LLVMMetadataRef type;
    uint64_t offset;
    LLVMValueRef value;
    LLVMBasicBlockRef block; /* where it gets the value */
    unsigned line;           /* of its declaration */
    bool is_storage;         /* `value` is its address */
    bool is_inlined;
} BridgeVariable;

typedef void BridgeVariableVisitor(void *context, const BridgeVariable *variable);

/* Visits the variables that `value` is the value or the address of. */
void bridge_variables_of(LLVMValueRef value, BridgeVariableVisitor *visit, void *context);

/* Visits the variables that get a value in `block`. */
void bridge_variables_set_in(LLVMBasicBlockRef block, BridgeVariableVisitor *visit, void *context);

/* The name in the source, or else that of the symbol. */
BridgeText bridge_function_name(LLVMValueRef function);

/* The signature that a C++ symbol stands for; any other text is copied. The caller frees it. */
char *bridge_demangle(const char *symbol);

/* The type that a pointer or reference type points to, or NULL. */
LLVMMetadataRef bridge_pointee_type(LLVMMetadataRef type);

/* The member of a struct `*type` that holds byte `*offset`; moves both into it. Empty if there is none. */
BridgeText bridge_enter_member(LLVMMetadataRef *type, uint64_t *offset);

/* Gives `function` a subprogram of its own, and makes its code appear inlined there from `location`'s function. */
void bridge_adopt_locations(LLVMValueRef function, LLVMMetadataRef location);

/* Hands the subprogram of `from`, whose code `to` has copied, over to `to`. */
void bridge_move_subprogram(LLVMValueRef from, LLVMValueRef to);
void bridge_strip_locations(LLVMValueRef function);
void bridge_keep_only_lines(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif

/* What debug information says of the source's variables and their types. */
#ifndef HEDDLE_BRIDGE_DECLARATIONS_H
#define HEDDLE_BRIDGE_DECLARATIONS_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A variable, or from `offset` on a piece of one, gets `value` there. That is NULL if it is not known exactly. */
typedef struct {
    LLVMMetadataRef variable;
    LLVMValueRef value;
    LLVMBasicBlockRef block;
    uint64_t offset;
    bool is_storage; /* `value` is its address */
} BridgeBinding;

/* Visits the bindings of the variables that the source declares, and of `this`, in the block's order. */
void bridge_bindings_in(LLVMBasicBlockRef block, void (*visit)(void *context, BridgeBinding binding), void *context);

/* The variable that a global stores, or NULL. */
LLVMMetadataRef bridge_variable_of_global(LLVMValueRef global);

typedef struct {
    BridgeText name;
    LLVMMetadataRef type;
    unsigned line;
    bool is_at_file_scope, is_external;
} BridgeDeclaration;

BridgeDeclaration bridge_declaration(LLVMMetadataRef variable);

/* Whether `location` lies in the scope of the variable, which for one with external linkage may be any unit. */
bool bridge_is_in_scope(LLVMMetadataRef variable, LLVMMetadataRef location);

typedef enum {
    BRIDGE_OTHER,
    BRIDGE_SIGNED,
    BRIDGE_UNSIGNED,
    BRIDGE_BOOLEAN,
    BRIDGE_FLOATING,
    BRIDGE_POINTER,
    BRIDGE_REFERENCE,
    BRIDGE_ARRAY,
    BRIDGE_RECORD,
} BridgeTypeKind;

typedef struct {
    BridgeTypeKind kind;
    LLVMMetadataRef bare;    /* without typedefs and qualifiers */
    LLVMMetadataRef element; /* of a pointer or reference, or of all the dimensions of an array */
    BridgeText name;
    uint64_t size; /* 0 if it is not a known constant */
    int rank;
} BridgeType;

/* `type` may be NULL. */
BridgeType bridge_type(LLVMMetadataRef type);

/* The length of one dimension of an array type; 0 if it is not a known constant. */
uint64_t bridge_array_extent(LLVMMetadataRef type, int dimension);

typedef struct {
    BridgeText name; /* empty for a base class or an anonymous member */
    LLVMMetadataRef type;
    uint64_t offset;
    bool is_public;
} BridgeMember;

/* The first member or base class of a record that holds byte `offset` and is no bit-field. Its type is NULL if none. */
BridgeMember bridge_member_at(LLVMMetadataRef type, uint64_t offset);

#ifdef __cplusplus
}
#endif

#endif

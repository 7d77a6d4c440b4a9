/* The records by which Flang describes arrays, as in ISO_Fortran_binding.h. */
#ifndef HEDDLE_TRANSFORM_FORTRAN_DESCRIPTORS_H
#define HEDDLE_TRANSFORM_FORTRAN_DESCRIPTORS_H

#include "transform/builder.h"
#include "transform/canonical.h"

/* Offsets. Those of a dimension follow from its start. */
enum {
    DESCRIPTOR_BASE = 0,
    DESCRIPTOR_ELEMENT_SIZE = 8,
    DESCRIPTOR_TYPE = 21,
    DESCRIPTOR_DIMENSIONS = 24,
    DIMENSION_EXTENT = 8,
    DIMENSION_STRIDE = 16,
    DIMENSION_SIZE = 24
};

/* The rank of a descriptor that is a variable, as its type shows it; -1 for any other value. */
int rank_of(LLVMValueRef descriptor);
/* The same for a type, which may be NULL. */
int rank_by_type(LLVMTypeRef type);

/* Whether such a descriptor names a derived type after its dimensions. */
bool has_addendum(LLVMValueRef descriptor);

/* Loads an extent or a stride. */
LLVMValueRef load_of_dimension(Builder *builder, LLVMValueRef descriptor, int dimension, int field);

/* The values that the program stores at a constant offset from a variable. */
Values stored_at(Arena *arena, LLVMModuleRef module, LLVMValueRef variable, int64_t offset);

/* Begins the life of each descriptor that is filled in one place there, so that iterations have their own. */
void start_descriptors(LLVMValueRef function);

/* Flang copies a descriptor before each use. Reads the fields where they come from, and drops the copies. */
void fold_descriptors(const Canonicalizer *canonicalizer, LLVMValueRef function);

#endif

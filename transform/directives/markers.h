/* Reads hand-written DVMH from the IR, where directives/markers.h says how it stands. */
#ifndef HEDDLE_TRANSFORM_DIRECTIVES_MARKERS_H
#define HEDDLE_TRANSFORM_DIRECTIVES_MARKERS_H

#include "analysis/program.h"
#include "directives/directive.h"
#include "transform/builder.h"

typedef struct {
    const Directive *directive;
    Position position;
    const char *where; /* the same, as a compiler would print it */
    LLVMValueRef head;
    Values operands;       /* their calls */
    LLVMValueRef guard;    /* the branch past the marker, to its statement */
    BasicBlocks blocks;    /* that compute the operands; the first is entered */
    BasicBlocks statement; /* the blocks of what follows */
} Marker;

typedef LIST(Marker *) Markers;

/* All directives of the program, in the source's order within each function. The IR must be as Clang has left it. */
Markers read_markers(Arena *arena, const Program *program);

/* A word. */
LLVMValueRef value_of(const Marker *marker, const Expression *expression);
/* A pointer: to the variable, or to its array. NULL for a constant without an address. */
LLVMValueRef address_of(const Marker *marker, const Mention *mention);
/* The bytes that so many subscripts lead to. */
LLVMValueRef size_of(const Marker *marker, const Mention *mention, int subscript_count);

/* The jump that ends the marker's code. */
LLVMValueRef end_of_marker(const Marker *marker);

/* The outermost loop of a directive's nest, or NULL; and how many loops the directive is about, at most (loops.c). */
BridgeLoop *nest_after(BridgeFlow *flow, const Marker *marker);
int64_t depth_of_nest(const Marker *marker);

/* Has the marker's code run before its statement, and returns a builder that stands at its end. */
Builder *activate(Arena *arena, const Marker *marker);

/* A copy of the marker whose code runs right after `instruction`, and a builder that stands at its end. */
Builder *repeat_after(Arena *arena, const Marker *marker, LLVMValueRef instruction, Marker *copy);

/* Takes the annotations out. */
void erase_marker(const Marker *marker);

/* Calls a function of runtime/dvmh_abi.h. */
void call_dvmh_runtime(Builder *builder, const char *name, LLVMValueRef *arguments, int count);

/* What becomes of the directives. */

/* Parallel loops and their clauses become assertions (loops.c). */
void assert_parallel_loops(Program *program, Markers markers);
/* Declarations and remappings become calls that tell the cluster where arrays belong (placing.c). */
void place_arrays(Arena *arena, Markers markers);
/* The pointer variable whose array a declaration is about, or NULL; and the stores that assign it from `malloc`. */
LLVMValueRef declared_pointer(const Marker *marker);
Values allocations_of(Arena *arena, const Marker *marker, LLVMValueRef pointer);
/* Local distributed arrays that are large, or of variable size, get their memory from `malloc` (storage.c). */
void move_arrays_to_heap(Arena *arena, const Program *program, Markers markers);
/* Intervals become calls that time them (timing.c). */
void time_intervals(Arena *arena, Markers markers);

#endif

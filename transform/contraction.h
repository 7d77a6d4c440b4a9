/* Statements of the shape `c[i][j] = f(c[i][j], a(i, k), b(k, j))`, which run on packed operands in register tiles.
 * Each element still takes its steps in the source's order, so no rounding changes. */
#ifndef HEDDLE_TRANSFORM_CONTRACTION_H
#define HEDDLE_TRANSFORM_CONTRACTION_H

#include "transform/edges.h"
#include "transform/kernel.h"

typedef enum { ROWS, COLUMNS, STEPS, ROLES } Role;

/* The counters times `of`, plus `rest`, are not negative. */
typedef struct {
    int64_t of[ROLES];
    const Poly *rest;
} Limit;

typedef LIST(Limit) Limits;

/* The operands that go with the rows, or with the columns. A panel holds `width` of them for each step. */
typedef struct {
    Values operands;
    Limits limits;
    int64_t width, block;
} Side;

enum { STEPS_IN_BLOCK = 256, PANEL_STEPS = STEPS_IN_BLOCK + 1 /* so that panels start in different cache sets */ };

typedef struct Contraction {
    LLVMModuleRef module;
    Loop *loops[ROLES];
    Side sides[2];
    Values invariants, operations; /* operations come after their operands */
    Limits ranges[ROLES];
    Limits results; /* which elements there are */
    Limits coupled; /* which steps an element takes, beyond the range of all steps */
    int lanes;
} Contraction;

/* Finds a contraction over three of the `open` loops, a bit for each depth. `edges` are the statement's own, and
 * `instances` its domain. A result that is a temporary is laid out for it from then on (contraction.c). */
Contraction *match_contraction(Cut *cut, const Statement *statement, unsigned open, const Edges *edges,
                               __isl_keep isl_set *instances);

/* Where an operand's panels start in the thread's scratch memory; with NULL, where all end (packing.c). */
int64_t panel_offset(const Contraction *contraction, LLVMValueRef value);

/* A contraction that is being built, with the counters of all its loops. */
typedef struct {
    Kernel *kernel;
    const Statement *statement;
    const Contraction *contraction;
    Instance *outer; /* has the counters of the other loops */
    LLVMValueRef *counters;
} Contracting;

typedef struct {
    LLVMValueRef begin, end;
} Span;

/* The part of `within` that the limits leave to one counter, when the others have the values `at` (packing.c). */
Span build_span(const Contracting *work, const Limits *limits, Role role, LLVMValueRef at[ROLES], Span within);

/* The value of a limit without the term of `role` (packing.c). */
LLVMValueRef build_limit(const Contracting *work, Limit limit, Role role, LLVMValueRef at[ROLES]);

Instance *instance_at(const Contracting *work, LLVMValueRef at[ROLES]);

/* The address of an operand for the first lane of the panel that starts `lane` after its block (packing.c). */
LLVMValueRef panel_address(const Contracting *work, Role role, LLVMValueRef value, LLVMValueRef lane,
                           LLVMValueRef step);

/* Computes one side's operands for a block, into its panels (packing.c). */
void build_packing(const Contracting *work, Role role, const Span block[ROLES]);

/* Builds all instances for the given counters of the other loops (register_tile.c). */
void build_contraction(Kernel *kernel, const Statement *statement, LLVMValueRef *counters);

#endif

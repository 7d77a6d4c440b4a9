/* Takes the loops of one function through analysis, plan and lowering. */
#ifndef HEDDLE_PASSES_NESTS_H
#define HEDDLE_PASSES_NESTS_H

#include "analysis/findings.h"
#include "transform/canonical.h"
#include "transform/debug/blocks.h"
#include "transform/lower.h"
#include "transform/spans/spans.h"
#include "transform/worksharing/worksharing.h"

typedef struct {
    Program program;
    Canonicalizer *canonicalizer;
    Findings *findings;
    LIST(Splice) splices;
    Spans spans;
    Worksharing worksharing;
    ComparedBlocks compared;
} Run;

/* Adds the function's findings and splices to the run. The function itself stays as it is. */
void handle_function(Run *run, LLVMValueRef function);

#endif

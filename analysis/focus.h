/* The part of a program whose loops are analysed, for an editor that waits for one file or a few of its lines.
 *
 * A focus is `SHARE/SHARES:FIRST-LAST:DIGESTS:FILE`: the nests of the file that reach into those lines and, unless
 * DIGESTS is empty, those whose digest it lacks. The file's functions are dealt out to SHARES processes, of which this
 * is number SHARE, from 0. NULL stands for the whole program. A loop's findings are the same with any focus that has
 * it. */
#ifndef HEDDLE_ANALYSIS_FOCUS_H
#define HEDDLE_ANALYSIS_FOCUS_H

#include "analysis/findings.h"

/* Whether the function is defined in the file of the focus, whatever its lines and its share. */
bool is_in_focused_file(const char *focus, LLVMValueRef function);

/* The set of the function's loops that the focus leaves out. With a focus, the function's entry gets `digests`: a hash
 * of the code of each nest, which stays the same when the nest only moves. */
Map loops_out_of_focus(Findings *findings, const char *focus, LLVMValueRef function, BridgeFlow *flow);

#endif

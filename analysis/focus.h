/* The part of a program whose loops are analysed, for an editor that waits for one file or a few of its lines.
 *
 * A focus is `SHARE/SHARES:FIRST-LAST:FILE`: the nests that start in those lines of the file. Its functions are dealt
 * out to SHARES processes, of which this is number SHARE, from 0. NULL stands for the whole program. A loop's findings
 * are the same with any focus that has it. */
#ifndef HEDDLE_ANALYSIS_FOCUS_H
#define HEDDLE_ANALYSIS_FOCUS_H

#include "analysis/ir.h"

/* Whether the function is defined in the file of the focus, whatever its lines and its share. */
bool is_in_focused_file(const char *focus, LLVMValueRef function);

bool is_in_focus(const char *focus, LLVMValueRef function, BridgeLoop *loop);

#endif

/* What the pragma plugin tells the C side about a translation unit, as Clang reads it. */
#ifndef HEDDLE_PASSES_DVMH_UNIT_H
#define HEDDLE_PASSES_DVMH_UNIT_H

#include "bridge/clang/front_end.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DvmhUnit DvmhUnit;

/* `never` is a false condition. Unless it `obeys_dvmh`, the unit gets only `#pragma spf`, and no tokens. */
DvmhUnit *dvmh_unit_new(BridgeFrontEnd *front_end, const char *never, bool obeys_dvmh);
void dvmh_unit_free(DvmhUnit *unit);

/* A directive's tokens come one by one, with their macros unexpanded. `name` is that of its pragma. */
void dvmh_add_word(DvmhUnit *unit, const char *text, unsigned place);
void dvmh_end_directive(DvmhUnit *unit, const char *name, unsigned end);

/* Each token that the parser gets from the program itself. The end of the file is an empty one. */
void dvmh_note_token(DvmhUnit *unit, const char *text, unsigned place);

/* Checks the directives of a function, and completes their markers before code is generated. */
void dvmh_check_function(DvmhUnit *unit, BridgeSyntax *body);

#ifdef __cplusplus
}
#endif

#endif

/* Values that nearly always are one constant, which a guard then makes sure of. */
#ifndef HEDDLE_ANALYSIS_EXPECTATIONS_H
#define HEDDLE_ANALYSIS_EXPECTATIONS_H

#include "analysis/values.h"

/* The constant that the extract expects `value` to be, if a guard can test that; or NULL. */
const Poly *read_expected(Nest *nest, LLVMValueRef value);

/* Guards the expectations that the extract's code has come to rest on. */
void check_expectations(Nest *nest);

#endif

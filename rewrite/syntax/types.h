/* Questions about canonical types, and about constants. */
#ifndef HEDDLE_REWRITE_SYNTAX_TYPES_H
#define HEDDLE_REWRITE_SYNTAX_TYPES_H

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

bool is_integer_type(CXType type); /* also `bool` and enums */
bool is_signed_type(CXType type);
bool is_floating_type(CXType type);
bool is_array_type(CXType type);
bool is_reference(CXType type);
bool is_scalar_type(CXType type);
bool are_same_type(CXType first, CXType second); /* apart from `const` and the like */
bool has_const_part(CXType type);                /* it, or an element or member at any depth */

/* Whether every value of the integer type `narrow` is one of `wide`. */
bool fits_in(CXType narrow, CXType wide);

/* Whether Clang can compute the expression, and its value fits. Clang folds past side effects. */
bool folds_to_integer(CXCursor expression, int64_t *value);

#endif

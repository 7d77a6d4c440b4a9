#include "rewrite/syntax/types.h"

bool is_integer_type(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool is_signed_type(CXType type)
{
    return type.kind >= CXType_Char_S && type.kind <= CXType_Int128;
}

bool is_floating_type(CXType type)
{
    return (type.kind >= CXType_Float && type.kind <= CXType_LongDouble) || type.kind == CXType_Complex;
}

bool is_array_type(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray ||
           type.kind == CXType_IncompleteArray;
}

bool is_reference(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool is_scalar_type(CXType type)
{
    return is_integer_type(type) || is_floating_type(type) || type.kind == CXType_Pointer;
}

bool are_same_type(CXType first, CXType second)
{
    return first.kind != CXType_Invalid && second.kind != CXType_Invalid &&
           clang_equalTypes(clang_getUnqualifiedType(first), clang_getUnqualifiedType(second));
}

static enum CXVisitorResult find_const_member(CXCursor member, CXClientData is_found)
{
    *(bool *)is_found |= has_const_part(clang_getCanonicalType(clang_getCursorType(member)));
    return CXVisit_Continue;
}

bool has_const_part(CXType type)
{
    bool is_found = clang_isConstQualifiedType(type);
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, find_const_member, &is_found);
    return is_found || (is_array_type(type) && has_const_part(clang_getArrayElementType(type)));
}

bool fits_in(CXType narrow, CXType wide)
{
    long long room = clang_Type_getSizeOf(wide) - clang_Type_getSizeOf(narrow);
    return is_integer_type(narrow) && is_integer_type(wide) && wide.kind != CXType_Bool &&
           (is_signed_type(narrow) == is_signed_type(wide) ? room >= 0 : room > 0 && is_signed_type(wide));
}

bool folds_to_integer(CXCursor expression, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_integer ? clang_EvalResult_getAsLongLong(result) : 0;
    is_integer &= *value >= 0 || !clang_EvalResult_isUnsignedInt(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

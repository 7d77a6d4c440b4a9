#include "rewrite/loops/phrases.h"

#include "rewrite/loops/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FOLDED = 1 << 15 };

static Binding binding_of_operator(enum CXBinaryOperatorKind kind)
{
    return kind == CXBinaryOperator_Comma    ? BINDS_AS_COMMA
           : kind >= CXBinaryOperator_Assign ? BINDS_AS_ASSIGNMENT
           : kind >= CXBinaryOperator_And    ? BINDS_AS_LOGIC
           : kind >= CXBinaryOperator_Cmp    ? BINDS_AS_COMPARISON
           : kind >= CXBinaryOperator_Shl    ? BINDS_AS_SHIFT
           : kind >= CXBinaryOperator_Add    ? BINDS_AS_SUM
                                             : BINDS_AS_PRODUCT;
}

Binding binding_of(const Tree *tree, const Syntax *expression)
{
    while (is_implicit_cast(expression))
        expression = child_of(expression, 0);
    if (binary_kind(expression))
        return binding_of_operator(binary_kind(expression));
    switch (expression->kind) {
    case CXCursor_UnaryOperator:
    case CXCursor_UnaryExpr:
    case CXCursor_CStyleCastExpr:
        return BINDS_AS_PREFIX;
    case CXCursor_ConditionalOperator:
        return BINDS_AS_CHOICE;
    case CXCursor_CallExpr:
        /* An overloaded operator is a call too. */
        return tree->is_cpp && !callee_of(expression) ? BINDS_AS_COMMA : BINDS_AS_NAME;
    case CXCursor_UnexposedExpr:
        return BINDS_AS_COMMA;
    default:
        return BINDS_AS_NAME;
    }
}

Phrase name_phrase(const char *name)
{
    return (Phrase){name, BINDS_AS_NAME};
}

Phrase number_phrase(RewriteJob *job, int64_t number)
{
    return (Phrase){arena_format(job->arena, "%" PRId64, number), number < 0 ? BINDS_AS_PREFIX : BINDS_AS_NAME,
                    llabs(number) < LARGEST_FOLDED, number};
}

Phrase phrase_of(RewriteJob *job, const Syntax *expression)
{
    while ((is_implicit_cast(expression) || expression->kind == CXCursor_ParenExpr) &&
           stands_alone(job->tree, child_of(expression, 0)))
        expression = child_of(expression, 0);
    Phrase phrase = {source_of(job, expression), binding_of(job->tree, expression)};
    int64_t value;
    if (integer_constant(expression, &value) && strcmp(number_phrase(job, value).text, phrase.text) == 0)
        return number_phrase(job, value);
    return phrase;
}

const char *operand_text(RewriteJob *job, Phrase phrase, Binding needed)
{
    return phrase.binding >= needed ? phrase.text : arena_format(job->arena, "(%s)", phrase.text);
}

static bool is_number(Phrase phrase, int64_t number)
{
    return phrase.is_number && phrase.number == number;
}

Phrase combined(RewriteJob *job, Phrase left, char sign, Phrase right)
{
    bool is_sum = sign == '+' || sign == '-';
    if (left.is_number && right.is_number && (sign != '/' || right.number))
        return number_phrase(job, sign == '+'   ? left.number + right.number
                                  : sign == '-' ? left.number - right.number
                                  : sign == '*' ? left.number * right.number
                                                : left.number / right.number);
    if (is_number(right, !is_sum))
        return left;
    if ((sign == '+' && is_number(left, 0)) || (sign == '*' && is_number(left, 1)))
        return right;
    if (is_sum && right.is_number && right.number < 0)
        return combined(job, left, sign == '+' ? '-' : '+', number_phrase(job, -right.number));
    Binding binding = is_sum ? BINDS_AS_SUM : BINDS_AS_PRODUCT;
    return (Phrase){arena_format(job->arena, "%s %c %s", operand_text(job, left, binding), sign,
                                 operand_text(job, right, binding + 1)),
                    binding};
}

/* Whether the expression, without its implicit conversion, has the same value and mixes with others as it did. */
static bool needs_no_cast(const Syntax *end)
{
    const Syntax *written = bare(end);
    int64_t value, converted;
    if (is_signed_type(written->type) && integer_constant(written, &value) && integer_constant(end, &converted))
        return value == converted;
    return fits_in(written->type, end->type) && is_signed_type(written->type) == is_signed_type(end->type);
}

Phrase loop_end_phrase(RewriteJob *job, const Syntax *end, int64_t amount)
{
    if (!needs_no_cast(end))
        return combined(job, cast_to(job, type_name_of(job, end), phrase_of(job, end)), '+',
                        number_phrase(job, amount));
    const Syntax *sum = bare(end);
    enum CXBinaryOperatorKind kind = binary_kind(sum);
    if (amount && (kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub) &&
        stands_alone(job->tree, child_of(sum, 0)) && stands_alone(job->tree, child_of(sum, 1))) {
        Phrase right = phrase_of(job, child_of(sum, 1));
        if (right.is_number)
            return combined(job, phrase_of(job, child_of(sum, 0)), '+',
                            number_phrase(job, amount + (kind == CXBinaryOperator_Add ? right.number : -right.number)));
    }
    return combined(job, phrase_of(job, end), '+', number_phrase(job, amount));
}

Phrase cast_to(RewriteJob *job, const char *type, Phrase phrase)
{
    return (Phrase){arena_format(job->arena, "(%s)%s", type, operand_text(job, phrase, BINDS_AS_PREFIX)),
                    BINDS_AS_PREFIX};
}

static CXType pointee_of(CXType type)
{
    return is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
}

/* The qualifiers of an array's elements are those of its canonical type. */
static CXType qualified_pointee_of(CXType type)
{
    return is_array_type(type) ? type : clang_getPointeeType(type);
}

/* In C++, `const` chooses among overloads. */
static bool point_alike(const Tree *tree, CXType first, CXType second)
{
    CXType one = qualified_pointee_of(first), other = qualified_pointee_of(second);
    return are_same_type(pointee_of(first), pointee_of(second)) &&
           clang_isVolatileQualifiedType(one) == clang_isVolatileQualifiedType(other) &&
           (!tree->is_cpp || clang_isConstQualifiedType(one) == clang_isConstQualifiedType(other));
}

bool needs_conversion(const Tree *tree, const Syntax *value, const Syntax *target)
{
    value = bare(value);
    if (value->kind == CXCursor_MemberRefExpr && value->entity && clang_Cursor_isBitField(value->entity->cursor))
        return true;
    return !are_same_type(value->type, target->type) && !point_alike(tree, value->type, target->type);
}

Phrase converted_phrase(RewriteJob *job, const Syntax *value, const Syntax *target)
{
    Phrase phrase = phrase_of(job, value);
    if (!needs_conversion(job->tree, value, target))
        return phrase;
    if (is_array_type(target->type))
        refuse_at(job, value, "`%s` has another type than `%s`", quoted(job, value), quoted(job, target));
    if (phrase.is_number && target->type.kind == CXType_Double)
        return (Phrase){arena_format(job->arena, "%s.0", phrase.text), phrase.binding};
    return cast_to(job, type_name_of(job, target), phrase);
}

/* How tightly an expression must bind to stand at this place. */
static Binding needed_binding(const Syntax *place)
{
    while (is_implicit_cast(place->parent))
        place = place->parent;
    const Syntax *user = place->parent;
    if (binary_kind(user)) {
        Binding own = binding_of_operator(binary_kind(user));
        if (own <= BINDS_AS_ASSIGNMENT)
            return place->place ? BINDS_AS_ASSIGNMENT : BINDS_AS_PREFIX;
        /* Readers and compilers like to see parentheses among the rarer operators. */
        if (own <= BINDS_AS_SHIFT)
            return own == BINDS_AS_COMPARISON ? BINDS_AS_SUM : BINDS_AS_PRODUCT;
        return own + place->place;
    }
    switch (user->kind) {
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CallExpr:
        return place->place && (user->kind != CXCursor_CallExpr || callee_of(user)) ? BINDS_AS_ASSIGNMENT
                                                                                    : BINDS_AS_NAME;
    case CXCursor_ConditionalOperator:
        return BINDS_AS_LOGIC;
    case CXCursor_CStyleCastExpr:
        return BINDS_AS_PREFIX;
    case CXCursor_ParenExpr:
    case CXCursor_InitListExpr:
    case CXCursor_VarDecl:
        return BINDS_AS_ASSIGNMENT;
    default:
        return clang_isStatement(user->kind) ? BINDS_AS_ASSIGNMENT : BINDS_AS_NAME;
    }
}

void replace_expression(RewriteJob *job, const Syntax *expression, Phrase phrase)
{
    if (category_matters(job->tree, expression)) {
        /* In C++ a cast gives a mere value, as a call does. */
        if (!job->tree->is_cpp || expression->kind != CXCursor_CallExpr)
            refuse_at(job, expression, "`%s` in place of `%s` might lead to another type or overload", phrase.text,
                      quoted(job, expression));
        phrase = cast_to(job, type_name_of(job, expression), phrase);
    }
    bool is_name = expression->kind == CXCursor_DeclRefExpr;
    bool touches_sign = expression->begin > 0 && strchr("+-*&", phrase.text[0]) &&
                        strchr("+-/&", job->tree->text->bytes[expression->begin - 1]);
    bool is_argument = is_name && macro_call_at(job->tree, expression->begin);
    const char *text =
        operand_text(job, phrase, touches_sign || is_argument ? BINDS_AS_NAME : needed_binding(expression));
    if (is_name && expression->children.count == 0) {
        replace_name(job, expression, text);
        return;
    }
    source_of(job, expression);
    replace_text(job, expression->begin, expression->end,
                 arena_format(job->arena, "%s%s", text, comments_in(job, (Span){expression->begin, expression->end})));
}

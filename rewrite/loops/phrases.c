#include "rewrite/loops/phrases.h"

#include "driver/arguments.h"
#include "rewrite/loops/layout.h"

#include <ctype.h>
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

Phrase shifted_by(RewriteJob *job, const Syntax *expression, int64_t amount)
{
    const Syntax *sum = bare(expression);
    enum CXBinaryOperatorKind kind = binary_kind(sum);
    if (amount && (kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub) &&
        stands_alone(job->tree, child_of(sum, 0)) && stands_alone(job->tree, child_of(sum, 1))) {
        Phrase right = phrase_of(job, child_of(sum, 1));
        if (right.is_number)
            return combined(job, phrase_of(job, child_of(sum, 0)), '+',
                            number_phrase(job, amount + (kind == CXBinaryOperator_Add ? right.number : -right.number)));
    }
    return combined(job, phrase_of(job, expression), '+', number_phrase(job, amount));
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

bool needs_conversion(const Syntax *value, const Syntax *target)
{
    value = bare(value);
    if (value->kind == CXCursor_MemberRefExpr && value->entity && clang_Cursor_isBitField(value->entity->cursor))
        return true;
    return !are_same_type(value->type, target->type) &&
           !are_same_type(pointee_of(value->type), pointee_of(target->type));
}

Phrase converted_phrase(RewriteJob *job, const Syntax *value, const Syntax *target)
{
    Phrase phrase = phrase_of(job, value);
    if (!needs_conversion(value, target))
        return phrase;
    if (is_array_type(target->type))
        refuse_at(job, value, "`%s` has another type than `%s`", quoted(job, value), quoted(job, target));
    if (phrase.is_number && target->type.kind == CXType_Double)
        return (Phrase){arena_format(job->arena, "%s.0", phrase.text), phrase.binding};
    return cast_to(job, type_name_of(job, target), phrase);
}

const char *spelling_of_type(RewriteJob *job, CXType type, const Syntax *culprit)
{
    const char *name = text_from_clang(job->arena, clang_getTypeSpelling(type));
    /* Clang has names of its own for `size_t` and the like, which no program can use. */
    if (starts_with(name, "__") || strstr(name, "typeof"))
        name = text_from_clang(job->arena, clang_getTypeSpelling(clang_getCanonicalType(type)));
    if (!*name || strstr(name, "(unnamed") || strstr(name, "(anonymous"))
        refuse_at(job, culprit, "the type of `%s` has no name", quoted(job, culprit));
    return name;
}

const char *type_name_of(RewriteJob *job, const Syntax *node)
{
    return spelling_of_type(job, clang_getUnqualifiedType(clang_getCursorType(node->cursor)), node);
}

const char *declared_as(RewriteJob *job, const char *type, const char *declarator)
{
    int place = (int)strcspn(type, ")[");
    bool needs_parentheses = type[place] == '[' && declarator[0] == '*';
    return arena_format(job->arena, "%.*s%s%s%s%s%s", place, type, strchr("* ", type[place - 1]) ? "" : " ",
                        needs_parentheses ? "(" : "", declarator, needs_parentheses ? ")" : "", type + place);
}

const char *declared_with_lengths(RewriteJob *job, const Syntax *array, int skipped, const char *declarator)
{
    const Tree *tree = job->tree;
    CXType type = clang_getCursorType(array->cursor);
    Token bracket = token_after(tree->text, array->name_at + 1);
    for (int rank = 0; is_array_type(type); rank++, type = clang_getArrayElementType(type)) {
        bool is_written = array->name_at >= 0 && token_is(tree->text, bracket, "[");
        Token closing = is_written ? closing_bracket(tree->text, bracket) : bracket;
        if (rank >= skipped && (!is_written || token_after(tree->text, bracket.end).begin == closing.begin))
            refuse_at(job, array, "the length of `%s` is not written out in this file", array->entity->name);
        if (rank >= skipped)
            declarator = arena_format(job->arena, declarator[0] == '*' ? "(%s)%s" : "%s%s", declarator,
                                      text_between(tree->text, bracket.begin, closing.end));
        bracket = token_after(tree->text, closing.end);
    }
    return declared_as(job, spelling_of_type(job, type, array), declarator);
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

/* A macro may use one argument many times, and in other ways than as the variable. */
static void require_plain_argument(RewriteJob *job, const Syntax *name, const Span *call)
{
    Strings words = expanded_words(job->tree, *call);
    if (strings_contain(&words, "#") || strings_contain(&words, "##"))
        refuse_at(job, name, "a macro makes text out of `%s`", name->entity->name);
    const Syntax *function = enclosing_function(name);
    EACH_NODE (node, function)
        if (node->name_at == name->name_at && node->entity && node->entity != name->entity)
            refuse_at(job, name, "a macro uses `%s` in two meanings", name->entity->name);
}

static void replace_name(RewriteJob *job, const Syntax *name, const char *text)
{
    int length = (int)strlen(name->entity->name);
    if (name->name_at < 0 ||
        !token_is(job->tree->text, token_after(job->tree->text, name->name_at), name->entity->name))
        refuse_at(job, name, "`%s` stands in the definition of a macro", name->entity->name);
    const Span *call = macro_call_at(job->tree, name->name_at);
    if (call)
        require_plain_argument(job, name, call);
    EACH (edit, job->file.edits)
        if ((int)edit.begin == name->name_at && (int)edit.end == name->name_at + length && !strcmp(edit.text, text))
            return;
    replace_text(job, name->name_at, name->name_at + length, text);
}

void replace_expression(RewriteJob *job, const Syntax *expression, Phrase phrase)
{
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

void rename_within(RewriteJob *job, const Entity *variable, const Syntax *scope, const char *name)
{
    if (variable->has_unseen_uses)
        refuse_at(job, variable->declaration, "a pragma, an attribute, or code that this build leaves out, names `%s`",
                  variable->name);
    EACH_NODE (node, scope)
        if (node->entity == variable)
            replace_name(job, node, name);
}

const char *fresh_name(RewriteJob *job, const char *wanted)
{
    const char *name = wanted, *joint = isdigit((unsigned char)wanted[strlen(wanted) - 1]) ? "_" : "";
    for (int number = 2;
         json_object_object_get_ex(job->tree->names, name, NULL) || strings_contain(&job->new_names, name); number++)
        name = arena_format(job->arena, "%s%s%d", wanted, joint, number);
    PUSH(job->arena, job->new_names, name);
    return name;
}

static Entity *declared_by(const Syntax *node, const char *name)
{
    if (clang_isDeclaration(node->kind) && node->entity && strcmp(node->entity->name, name) == 0)
        return node->entity;
    Entity *found = NULL;
    if (node->kind == CXCursor_DeclStmt || node->kind == CXCursor_EnumDecl || node->kind == CXCursor_LabelStmt ||
        node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt)
        EACH (part, node->children)
            found = found ? found : declared_by(part, name);
    return found;
}

Entity *local_named(const Syntax *place, const char *name)
{
    for (; enclosing_function(place->parent); place = place->parent)
        for (int i = place->place - (place->kind != CXCursor_VarDecl); i >= 0; i--) {
            Entity *found = declared_by(child_of(place->parent, i), name);
            if (found)
                return found;
        }
    return NULL;
}

void require_same_meaning(RewriteJob *job, const Syntax *text, const Syntax *place)
{
    EACH_NODE (node, text) {
        const Entity *entity = node->entity;
        if (!entity || clang_isDeclaration(node->kind) || node->kind == CXCursor_MemberRefExpr ||
            node->kind == CXCursor_MemberRef || (entity->declaration != text && is_within(entity->declaration, text)))
            continue;
        if (local_named(node, entity->name) != local_named(place, entity->name))
            refuse_at(job, node, "`%s` means something else at line %d", entity->name,
                      line_of(job->tree, place->begin));
    }
    int from = text->begin < place->begin ? text->begin : place->begin, to = text->begin + place->begin - from;
    Strings words = expanded_words(job->tree, (Span){text->begin, text->end});
    EACH (directive, job->tree->text->directives) {
        const Token *tokens = &job->tree->text->tokens.items[token_from(job->tree->text, directive.begin)];
        if (directive.begin > from && directive.begin < to && tokens->end < directive.end &&
            tokens[1].end < directive.end &&
            (token_is(job->tree->text, tokens[1], "define") || token_is(job->tree->text, tokens[1], "undef")) &&
            strings_contain(&words, text_between(job->tree->text, tokens[2].begin, tokens[2].end)))
            refuse_at(job, text, "a macro changes its meaning at line %d", line_of(job->tree, directive.begin));
    }
}

static bool fuses_products(const Tree *tree)
{
    const char *setting = find_word(&tree->source->flags, "-ffp-contract=");
    return !(setting && strcmp(setting, "-ffp-contract=off") == 0) &&
           (is_macro(tree, "__FMA__") || is_macro(tree, "__FMA4__") || !is_macro(tree, "__x86_64__"));
}

static const Syntax *without_signs(const Syntax *value)
{
    for (value = bare(value); unary_kind(value) || value->kind == CXCursor_CStyleCastExpr;)
        value = bare(child_of(value, -1));
    return value;
}

static const Syntax *operation_on(const Syntax *place)
{
    for (place = wrapped(place); unary_kind(place->parent) || place->parent->kind == CXCursor_CStyleCastExpr;)
        place = wrapped(place->parent);
    return place->parent;
}

static bool is_floating_sum(const Syntax *node)
{
    enum CXBinaryOperatorKind kind = binary_kind(node);
    return (kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub || kind == CXBinaryOperator_AddAssign ||
            kind == CXBinaryOperator_SubAssign) &&
           (is_floating_type(child_of(node, 0)->type) || is_floating_type(child_of(node, 1)->type));
}

bool might_contract(const RewriteJob *job, const Syntax *value, const Syntax *place)
{
    if (!fuses_products(job->tree))
        return false;
    if (binary_kind(without_signs(value)) == CXBinaryOperator_Mul && is_floating_type(without_signs(value)->type) &&
        is_floating_sum(operation_on(place)))
        return true;
    /* A product of constants is rounded by the compiler, and so no longer fused. */
    EACH_NODE (node, value)
        if (variable_named_by(node) && !clang_isConstQualifiedType(node->type))
            return false;
    for (; clang_isExpression(place->kind) && place->kind != CXCursor_ArraySubscriptExpr; place = place->parent)
        if (binary_kind(place) == CXBinaryOperator_Mul && is_floating_type(place->type) &&
            is_floating_sum(operation_on(place)))
            return true;
    return false;
}

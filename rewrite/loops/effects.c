#include "rewrite/loops/effects.h"

#include <string.h>

enum { DEEPEST_CALL = 12 };

/* Each name has a blank on both sides. Those of mathematics may also end in `f` or `l`. */
static const char exact_functions[] = " abs labs llabs fabs floor ceil trunc round rint fmin fmax copysign creal cimag"
                                      " conj isnan isinf isfinite isinf_sign signbit expect inf huge_val nan ";
static const char mathematics[] = " sqrt cbrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan"
                                  " atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma fmod fma ldexp lround lrint"
                                  " cabs carg cexp clog cpow csqrt ";
static const char readers[] = " strlen strnlen wcslen strcmp strncmp memcmp ";
static const char fillers[] = " memset memcpy memmove ";
static const char outside_functions[] =
    " printf fprintf puts fputs putchar putc fputc fwrite fflush rand random drand48 ";

typedef struct {
    RewriteJob *job;
    Touches found;
    int depth;
} Gathering;

static void gather(Gathering *gathering, const Syntax *node);

static const char *library_name(const Syntax *call)
{
    const Entity *callee = callee_of(call);
    if (!callee || callee->declaration)
        return NULL;
    return callee->name + (strncmp(callee->name, "__builtin_", strlen("__builtin_")) ? 0 : strlen("__builtin_"));
}

bool calls_library(const Syntax *node, const char *name)
{
    return node && library_name(node) && strcmp(library_name(node), name) == 0;
}

static bool is_listed(Arena *arena, const char *list, const char *name)
{
    int stem = (int)strlen(name) - 1;
    return name[0] && (strstr(list, arena_format(arena, " %s ", name)) ||
                       (strchr("fl", name[stem]) && (list == exact_functions || list == mathematics) &&
                        strstr(list, arena_format(arena, " %.*s ", stem, name))));
}

static void add_touch(Gathering *gathering, Touch touch)
{
    PUSH(gathering->job->arena, gathering->found, touch);
}

static void add_unknown(Gathering *gathering, const Syntax *node)
{
    add_touch(gathering, (Touch){node, .reads = true, .writes = true, .is_outside = true,
                                 .may_stop = node->kind == CXCursor_CallExpr || node->kind == CXCursor_StmtExpr});
    add_touch(gathering, (Touch){node, .reads = true, .writes = true});
}

static void find_place(Arena *arena, const Syntax *place, Touch *touch, bool *is_ended);

static void find_element(Arena *arena, const Syntax *base, const Syntax *index, Touch *touch, bool *is_ended)
{
    base = bare(base);
    if (!index && binary_kind(base) == CXBinaryOperator_Add && is_integer_type(child_of(base, 1)->type)) {
        find_element(arena, child_of(base, 0), child_of(base, 1), touch, is_ended);
        return;
    }
    if (is_true_array(base))
        find_place(arena, base, touch, is_ended);
    else if (is_pointer(base))
        touch->pointer = base;
    else
        *is_ended = true;
    if (!*is_ended)
        PUSH(arena, touch->path, (Selector){NULL, index, is_true_array(base) ? clang_getArraySize(base->type) : -1});
}

static void find_place(Arena *arena, const Syntax *place, Touch *touch, bool *is_ended)
{
    place = bare(place);
    const Syntax *base = child_of(place, 0);
    if (variable_named_by(place) && !is_reference(declared_type(place->entity))) {
        touch->variable = place->entity;
    } else if (place->kind == CXCursor_ArraySubscriptExpr || unary_kind(place) == CXUnaryOperator_Deref) {
        find_element(arena, base, child_of(place, 1), touch, is_ended);
    } else if (place->kind == CXCursor_MemberRefExpr && base && clang_isExpression(base->kind) && place->entity &&
               clang_getCursorKind(place->entity->cursor) == CXCursor_FieldDecl &&
               !is_reference(declared_type(place->entity))) {
        if (base->type.kind == CXType_Record)
            find_place(arena, base, touch, is_ended);
        else
            find_element(arena, base, NULL, touch, is_ended);
        CXCursor owner = clang_getCursorSemanticParent(place->entity->cursor);
        if (clang_getCursorKind(owner) == CXCursor_UnionDecl || clang_Cursor_isAnonymousRecordDecl(owner)) {
            touch->type.kind = CXType_Invalid;
            *is_ended = true;
        }
        if (!*is_ended)
            PUSH(arena, touch->path, (Selector){place->entity});
    } else {
        *is_ended = true;
    }
}

static void add_place(Gathering *gathering, const Syntax *place)
{
    Usage usage = usage_of(place);
    const Syntax *user = wrapped(place)->parent;
    if (is_true_array(place) || (usage == USED_BY_ADDRESS && unary_kind(user) == CXUnaryOperator_AddrOf))
        return;
    Touch touch = {place, .type = place->type, .reads = usage != USED_FOR_WRITING,
                   .writes = usage == USED_FOR_WRITING || usage == USED_FOR_UPDATE};
    if (clang_Cursor_hasAttrs(clang_getTypeDeclaration(clang_getCursorType(place->cursor))))
        touch.type.kind = CXType_Invalid;
    bool is_ended = false;
    find_place(gathering->job->arena, place, &touch, &is_ended);
    add_touch(gathering, touch);
    if (clang_isVolatileQualifiedType(place->type) || place->type.kind == CXType_Atomic)
        add_unknown(gathering, place);
}

/* An access to any part of the object that `argument` points into. */
static void add_pointee(Gathering *gathering, const Syntax *call, const Syntax *argument, bool writes)
{
    while (bare(argument)->kind == CXCursor_CStyleCastExpr)
        argument = child_of(bare(argument), -1);
    if (bare(argument)->kind == CXCursor_StringLiteral)
        return;
    Touch touch = {call, .reads = true, .writes = writes};
    bool is_ended = false;
    if (unary_kind(bare(argument)) == CXUnaryOperator_AddrOf)
        find_place(gathering->job->arena, child_of(bare(argument), 0), &touch, &is_ended);
    else
        find_element(gathering->job->arena, argument, NULL, &touch, &is_ended);
    touch.path.count = 0;
    add_touch(gathering, touch);
}

static bool reads_errno(const Tree *tree)
{
    Span all = {0, (int)tree->file.original.size};
    return find_token(tree->text, all, "errno") || find_token(tree->text, all, "perror");
}

static bool may_count_output(const RewriteJob *job, const Syntax *call)
{
    if (!strstr(library_name(call), "printf"))
        return false;
    const Syntax *format = bare(child_of(call, library_name(call)[0] == 'f' ? 2 : 1));
    if (!format || format->kind != CXCursor_StringLiteral)
        return true;
    const char *text = text_from_clang(job->arena, clang_getCursorSpelling(format->cursor));
    while ((text = strchr(text, '%'))) {
        text += 1 + strspn(text + 1, "0123456789$#-+ '.*hlLjzt");
        if (*text == 'n' || *text == 'm')
            return true;
        text += *text == '%';
    }
    return false;
}

static bool add_library_call(Gathering *gathering, const Syntax *call)
{
    Arena *arena = gathering->job->arena;
    const char *name = library_name(call);
    bool sets_errno = is_listed(arena, mathematics, name), fills = is_listed(arena, fillers, name);
    bool is_outside = is_listed(arena, outside_functions, name) && !may_count_output(gathering->job, call);
    if (!sets_errno && !fills && !is_outside && !is_listed(arena, exact_functions, name) &&
        !is_listed(arena, readers, name))
        return false;
    if (is_outside || (sets_errno && reads_errno(gathering->job->tree)))
        add_touch(gathering, (Touch){call, .reads = true, .writes = true, .is_outside = true});
    EACH (argument, call->children) {
        bool is_stream = is_outside && clang_getPointeeType(argument->type).kind == CXType_Record;
        if (argument->place && argument->type.kind != CXType_Invalid && !is_stream &&
            (argument->type.kind == CXType_Pointer || is_array_type(argument->type)))
            add_pointee(gathering, call, argument, fills && argument->place == 1);
    }
    return true;
}

/* What a function does beyond its own variables. It is NULL while that is being found, which is for recursion. */
static const Touches *summary_of(const Gathering *caller, const Entity *function)
{
    RewriteJob *job = caller->job;
    static const Touches unfinished = {0};
    const Touches *known = map_get(&job->summaries, function);
    if (known)
        return known == &unfinished ? NULL : known;
    map_put(job->arena, &job->summaries, function, &unfinished);
    Gathering own = {job, .depth = caller->depth + 1};
    gather(&own, body_of_function(function));
    Touches *summary = NEW(job->arena, Touches);
    EACH (touch, own.found) {
        bool is_new = !(touch.variable && touch.variable->is_automatic);
        EACH (other, *summary)
            is_new &= other.variable != touch.variable || other.writes != touch.writes ||
                      other.is_outside != touch.is_outside || other.may_stop != touch.may_stop ||
                      !clang_equalTypes(other.type, touch.type) || !are_same_expression(other.pointer, touch.pointer);
        if (is_new)
            PUSH(job->arena, *summary, touch);
    }
    map_put(job->arena, &job->summaries, function, summary);
    return summary;
}

static bool add_defined_call(Gathering *gathering, const Syntax *call)
{
    const Entity *callee = callee_of(call);
    if (!body_of_function(callee) || gathering->depth == DEEPEST_CALL)
        return false;
    Strings words = expanded_words(gathering->job->tree, (Span){callee->declaration->begin, callee->declaration->end});
    const Touches *summary = strings_contain(&words, "weak") ? NULL : summary_of(gathering, callee);
    if (!summary)
        return false;
    Nodes parameters = parameters_of(gathering->job->arena, callee->declaration);
    EACH (touch, *summary) {
        const Entity *pointer = variable_named_by(touch.pointer);
        const Syntax *argument = NULL;
        for (int i = 0; pointer && !pointer->is_assigned && !pointer->escapes && i < parameters.count; i++)
            argument = parameters.items[i]->entity == pointer ? child_of(call, i + 1) : argument;
        if (argument)
            add_pointee(gathering, call, argument, touch.writes);
        else
            add_touch(gathering,
                      (Touch){call, touch.variable, .type = touch.type, .reads = true, .writes = touch.writes,
                              .is_outside = touch.is_outside, .may_stop = touch.may_stop});
    }
    return true;
}

static bool has_no_effect_itself(const Tree *tree, const Syntax *node)
{
    int64_t value;
    switch (node->kind) {
    case CXCursor_UnexposedExpr:
        return (is_implicit_cast(node) && (!tree->is_cpp || node->type.kind != CXType_Record)) ||
               integer_constant(node, &value);
    case CXCursor_StmtExpr:
        return !first_jump(node);
    case CXCursor_DeclRefExpr:
        /* libclang has no kind for a structured binding, which stands for a part of another variable. */
        return node->entity && clang_getCursorKind(node->entity->cursor) != CXCursor_UnexposedDecl;
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_CXXThisExpr:
    case CXCursor_UnaryExpr:
    case CXCursor_NullStmt:
    case CXCursor_DeclStmt:
    case CXCursor_MemberRefExpr:
        return true;
    default:
        return !(clang_isExpression(node->kind) || clang_isStatement(node->kind)) ||
               (node->kind >= CXCursor_IntegerLiteral && node->kind <= CXCursor_InitListExpr) ||
               (node->kind >= CXCursor_LabelStmt && node->kind <= CXCursor_ReturnStmt);
    }
}

static void gather(Gathering *gathering, const Syntax *node)
{
    const Tree *tree = gathering->job->tree;
    int64_t value;
    if (node->kind == CXCursor_UnaryExpr && integer_constant(node, &value))
        return;
    if (node->kind == CXCursor_CallExpr) {
        if (!(library_name(node) ? add_library_call(gathering, node) : add_defined_call(gathering, node)))
            add_unknown(gathering, node);
    } else if (is_place(node) && widest_place(node) == node) {
        add_place(gathering, node);
    } else if (node->kind == CXCursor_VarDecl && node->entity->is_automatic) {
        add_touch(gathering, (Touch){node, node->entity, .type = node->type, .writes = true});
        if (clang_Cursor_hasAttrs(node->cursor) ||
            (tree->is_cpp && !clang_isPODType(node->type) && !is_reference(node->type)))
            add_unknown(gathering, node);
    } else if (node->kind == CXCursor_CompoundLiteralExpr && usage_of(widest_place(node)) == USED_BY_ADDRESS) {
        add_touch(gathering, (Touch){node, .writes = true});
    } else if (!has_no_effect_itself(tree, node) || (assigned_place(node) && !is_place(assigned_place(node)))) {
        add_unknown(gathering, node);
    }
    EACH (part, node->children)
        gather(gathering, part);
}

Touches effects_of(RewriteJob *job, const Syntax *node)
{
    Touches *known = node ? map_get(&job->effects, node) : NULL;
    if (!node || known)
        return known ? *known : (Touches){0};
    Gathering gathering = {job};
    gather(&gathering, node);
    known = NEW(job->arena, Touches);
    *known = gathering.found;
    map_put(job->arena, &job->effects, node, known);
    return *known;
}

Touches joined_effects(RewriteJob *job, Touches first, Touches second)
{
    Touches all = {0};
    EACH (touch, first)
        PUSH(job->arena, all, touch);
    EACH (touch, second)
        PUSH(job->arena, all, touch);
    return all;
}

const Touch *first_write(Touches effects)
{
    for (int i = 0; i < effects.count; i++)
        if (effects.items[i].writes)
            return &effects.items[i];
    return NULL;
}

const Syntax *first_stop(Touches effects)
{
    EACH (touch, effects)
        if (touch.may_stop)
            return touch.node;
    return NULL;
}

const Touch *change_to(RewriteJob *job, const Syntax *expression, Touches effects)
{
    Touches own = effects_of(job, expression);
    for (int i = 0; i < effects.count; i++)
        EACH (read, own)
            if (effects.items[i].writes && may_overlap(job, &read, &effects.items[i]))
                return &effects.items[i];
    return NULL;
}

bool is_fixed_during(RewriteJob *job, const Syntax *expression, Touches effects)
{
    return !first_write(effects_of(job, expression)) && !change_to(job, expression, effects);
}

static bool follows_pointer(const Syntax *evaluated, const Syntax *pointer)
{
    if (evaluated)
        EACH_NODE (node, evaluated)
            if (node->kind == CXCursor_MemberRefExpr && are_same_expression(child_of(node, 0), pointer) &&
                always_runs(node, evaluated))
                return true;
    return false;
}

bool is_safe_to_evaluate(const Syntax *expression, const Syntax *evaluated)
{
    EACH_NODE (node, expression) {
        enum CXBinaryOperatorKind kind = binary_kind(node);
        int64_t divisor;
        if (kind == CXBinaryOperator_Div || kind == CXBinaryOperator_Rem) {
            if (!is_floating_type(node->type) && !(integer_constant(child_of(node, 1), &divisor) && divisor > 0))
                return false;
        } else if (node->kind == CXCursor_MemberRefExpr && node->children.count && is_pointer(child_of(node, 0))) {
            if (!follows_pointer(evaluated, child_of(node, 0)))
                return false;
        } else if (node->kind == CXCursor_CallExpr || node->kind == CXCursor_ArraySubscriptExpr ||
                   unary_kind(node) == CXUnaryOperator_Deref) {
            return false;
        }
    }
    return true;
}

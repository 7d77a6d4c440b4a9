/* split-struct: passes the members that a function uses in place of a struct or a pointer to one. */
#include "rewrite/loops/effects.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

#include <string.h>

typedef struct {
    const Syntax *example; /* one of the expressions that select it */
    const char *name;
    bool needs_address, is_always_read;
} Member;

typedef struct {
    const Syntax *function, *parameter;
    bool is_pointer;
    LIST(Member) members;
} Splitting;

static const Syntax *selection_by(RewriteJob *job, const Syntax *use)
{
    const Syntax *user = wrapped(use)->parent;
    const Entity *member = user->kind == CXCursor_MemberRefExpr ? user->entity : NULL;
    if (!member || clang_getCursorKind(member->cursor) != CXCursor_FieldDecl)
        refuse_at(job, use, "`%s` is used as a whole here", use->entity->name);
    CXCursor owner = clang_getCursorSemanticParent(member->cursor);
    if (!*member->name || clang_Cursor_isBitField(member->cursor) || clang_getCursorKind(owner) == CXCursor_UnionDecl ||
        clang_Cursor_isAnonymousRecordDecl(owner) || clang_isVolatileQualifiedType(user->type) ||
        is_reference(declared_type(member)) || !(clang_isPODType(declared_type(member)) || is_array_type(user->type)) ||
        clang_Cursor_hasAttrs(owner))
        refuse_at(job, use, "`%s` is not a plain member of a plain struct", quoted(job, user));
    if (is_array_type(wrapped(user)->type))
        refuse_at(job, use, "`%s` would become a pointer, which has another size", quoted(job, user));
    return user;
}

static bool is_under_condition(const Syntax *node, const Syntax *function)
{
    for (; node != function; node = node->parent) {
        enum CXCursorKind kind = node->parent->kind;
        enum CXBinaryOperatorKind sign = binary_kind(node->parent);
        if (node->place &&
            (kind == CXCursor_IfStmt || kind == CXCursor_SwitchStmt || kind == CXCursor_ConditionalOperator ||
             sign == CXBinaryOperator_LAnd || sign == CXBinaryOperator_LOr))
            return true;
    }
    return false;
}

static Member *member_for(RewriteJob *job, Splitting *splitting, const Syntax *selection)
{
    for (int i = 0; i < splitting->members.count; i++)
        if (splitting->members.items[i].example->entity == selection->entity)
            return &splitting->members.items[i];
    const char *name = arena_format(job->arena, "%s_%s", splitting->parameter->entity->name, selection->entity->name);
    PUSH(job->arena, splitting->members, (Member){selection, fresh_name(job, name)});
    return &LAST(splitting->members);
}

/* A member goes by its address if it may change meanwhile, or may have no value yet. */
static void find_members(RewriteJob *job, Splitting *splitting)
{
    Touches effects = effects_of(job, splitting->function);
    EACH (use, splitting->parameter->entity->uses) {
        const Syntax *selection = selection_by(job, use);
        Member *member = member_for(job, splitting, selection);
        Usage usage = usage_of(widest_place(selection));
        member->is_always_read |= !is_under_condition(use, splitting->function);
        member->needs_address |=
            (usage != USED_FOR_READING && usage != USED_FOR_SIZE) || change_to(job, widest_place(selection), effects);
    }
    for (Member *member = splitting->members.items; member != splitting->members.items + splitting->members.count;
         member++)
        member->needs_address =
            !is_array_type(member->example->type) && (member->needs_address || !member->is_always_read);
}

static const char *declarations_of(RewriteJob *job, const Splitting *splitting)
{
    Strings declarations = {0};
    EACH (member, splitting->members) {
        const char *pointer = arena_format(job->arena, "*%s", member.name), *text;
        const Syntax *example = member.example, *field = example->entity->declaration;
        if (is_array_type(example->type) && field && is_array_type(clang_getCursorType(field->cursor)))
            text = arena_format(
                job->arena, "%s%s",
                clang_isConstQualifiedType(example->type) && !clang_isConstQualifiedType(field->type) ? "const " : "",
                declared_with_lengths(job, field, 1, pointer));
        else if (is_array_type(example->type))
            refuse_at(job, example, "the type of `%s` hides that it is an array", quoted(job, example));
        else if (member.needs_address)
            text = declared_as(job, spelling_of_type(job, clang_getCursorType(example->cursor), example), pointer);
        else
            text = declared_as(job, type_name_of(job, example), member.name);
        PUSH(job->arena, declarations, text);
    }
    return strings_join(job->arena, &declarations, ", ");
}

/* `owner` is `s.` or `s->`. */
static const char *arguments_from(RewriteJob *job, const Splitting *splitting, const char *owner)
{
    Strings arguments = {0};
    EACH (member, splitting->members)
        PUSH(job->arena, arguments,
             arena_format(job->arena, "%s%s%s", member.needs_address ? "&" : "", owner, member.example->entity->name));
    return strings_join(job->arena, &arguments, ", ");
}

/* Whether the function follows the pointer before it can do anything that shows, so that a caller may as well. */
static bool is_followed_at_once(RewriteJob *job, const Splitting *splitting)
{
    EACH (statement, child_of(splitting->function, -1)->children) {
        const Syntax *certain = statement->kind == CXCursor_DoStmt ? NULL
                                : is_loop_statement(statement)     ? parts_of_loop(job->tree, statement).condition
                                                                   : statement;
        EACH (use, splitting->parameter->entity->uses)
            if (is_within(use, certain) && always_runs(use, certain))
                return true;
        Touches effects = effects_of(job, statement);
        EACH (touch, effects)
            if (touch.is_outside)
                return false;
        if (first_jump(statement))
            return false;
    }
    return false;
}

static void require_valid_pointer(RewriteJob *job, const Splitting *splitting)
{
    if (splitting->is_pointer && !is_followed_at_once(job, splitting))
        refuse_at(job, splitting->parameter, "`%s` might be null in a call that does not use it",
                  splitting->parameter->entity->name);
}

static int position_of_parameter(RewriteJob *job, const Splitting *splitting)
{
    Nodes parameters = parameters_of(job->arena, splitting->function);
    int position = 0;
    while (position < parameters.count && parameters.items[position] != splitting->parameter)
        position++;
    return position;
}

/* Changes every call, which needs all of them in sight. With other parameters, the function might take calls from an
 * overload. */
static void change_calls(RewriteJob *job, void *subject)
{
    const Splitting *splitting = subject;
    const Entity *function = splitting->function->entity;
    bool is_copied = false;
    EACH (member, splitting->members)
        is_copied |= !splitting->is_pointer && (member.needs_address || is_array_type(member.example->type));
    if (clang_getCursorLinkage(function->cursor) != CXLinkage_Internal || function->has_unseen_uses || is_copied ||
        !job->tree->shows_all_uses || overloads_of(job->tree, function->cursor).count ||
        !clang_equalCursors(function->cursor, splitting->function->cursor))
        refuse_at(job, NULL, "the function must keep its parameters");
    EACH (use, function->uses) {
        const Syntax *call = wrapped(use)->parent;
        if (callee_of(call) != function || wrapped(use)->place || is_within(call, splitting->function))
            refuse_at(job, use, "the function is not just called");
        const Syntax *argument = child_of(call, position_of_parameter(job, splitting) + 1);
        bool is_address = unary_kind(bare(argument)) == CXUnaryOperator_AddrOf;
        const Syntax *owner = is_address ? child_of(bare(argument), 0) : argument;
        EACH (other, call->children)
            if (first_write(effects_of(job, other)))
                refuse_at(job, other, "an argument has side effects");
        if (!variable_named_by(owner) ||
            bare(owner)->type.kind != (splitting->is_pointer && !is_address ? CXType_Pointer : CXType_Record))
            refuse_at(job, argument, "the argument is not a variable");
        if (!is_address)
            require_valid_pointer(job, splitting);
        source_of(job, argument);
        const char *selector = arena_format(job->arena, "%s%s", variable_named_by(owner)->name,
                                            splitting->is_pointer && !is_address ? "->" : ".");
        replace_text(job, argument->begin, argument->end, arguments_from(job, splitting, selector));
    }
}

/* Moves the body into a new function, which the old one calls. */
static void add_wrapper(RewriteJob *job, const Splitting *splitting)
{
    Arena *arena = job->arena;
    const Syntax *function = splitting->function, *body = child_of(function, -1);
    require_movable_body(job, function);
    require_valid_pointer(job, splitting);
    const char *name = fresh_name(job, arena_format(arena, "%s_split", function->entity->name));
    Nodes parameters = parameters_of(arena, function);
    Strings arguments = {0};
    EACH (parameter, parameters) {
        const char *own = parameter->entity->name;
        if (parameter->type.kind == CXType_Record && !clang_isPODType(parameter->type))
            refuse_at(job, parameter, "`%s` would be copied once more", quoted(job, parameter));
        PUSH(
            arena, arguments,
            parameter != splitting->parameter
                ? own
                : arguments_from(job, splitting, arena_format(arena, "%s%s", own, splitting->is_pointer ? "->" : ".")));
    }
    CXType result = clang_getCursorResultType(function->cursor);
    replace_text(job, function->begin, function->name_at + (int)strlen(function->entity->name),
                 arena_format(arena, "static %s", declared_as(job, spelling_of_type(job, result, function), name)));
    int end = after_trailing_comments(job->tree, function->end);
    replace_text(job, end, end,
                 arena_format(arena, "\n\n%s\n%s%s%s(%s);\n}",
                              text_between(job->tree->text, function->begin, body->begin + 1), deeper(job, ""),
                              result.kind == CXType_Void ? "" : "return ", name,
                              strings_join(arena, &arguments, ", ")));
}

static void split(RewriteJob *job, void *subject)
{
    const Syntax *parameter = subject;
    const Entity *variable = parameter->entity;
    Splitting splitting = {parameter->parent, parameter, parameter->type.kind == CXType_Pointer};
    if (variable->has_unseen_uses || (splitting.is_pointer && (!is_plain_scalar(variable) || variable->is_assigned)))
        refuse_at(job, parameter, "`%s` may change, or be used out of sight", variable->name);
    if (splitting.function->kind != CXCursor_FunctionDecl || splitting.function->type.kind != CXType_FunctionProto ||
        splitting.function->name_at < 0 || !variable->uses.count)
        refuse_at(job, parameter, "this is not a plain function that uses `%s`", variable->name);
    find_members(job, &splitting);
    EACH (use, variable->uses) {
        const Syntax *selection = wrapped(use)->parent;
        const Member *member = member_for(job, &splitting, selection);
        replace_expression(job, selection,
                           member->needs_address
                               ? (Phrase){arena_format(job->arena, "*%s", member->name), BINDS_AS_PREFIX}
                               : name_phrase(member->name));
    }
    source_of(job, parameter);
    replace_text(job, parameter->begin, parameter->end, declarations_of(job, &splitting));
    if (!attempt(job, change_calls, &splitting))
        add_wrapper(job, &splitting);
    job->title = arena_format(job->arena, "Pass the members of `%s` one by one", variable->name);
}

void split_struct_parameter(RewriteJob *job)
{
    Nodes parameters = parameters_of(job->arena, chosen_function(job)), structs = {0};
    EACH (parameter, parameters) {
        CXType type = parameter->type.kind == CXType_Pointer ? clang_getPointeeType(parameter->type) : parameter->type;
        if (type.kind == CXType_Record && clang_isPODType(type) && may_choose(job, parameter->entity))
            PUSH(job->arena, structs, parameter);
    }
    attempt_each(job, split, structs, true, "the function has no such parameter that is a struct or points to one");
}

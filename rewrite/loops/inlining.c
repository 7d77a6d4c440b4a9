/* inline: writes a function's body in place of a call. */
#include "rewrite/loops/effects.h"
#include "rewrite/loops/inlinable.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

#include <string.h>

static bool is_only_read(const Entity *parameter)
{
    bool is_read = is_plain_scalar(parameter);
    EACH (use, parameter->uses)
        is_read &= usage_of(use) == USED_FOR_READING;
    return is_read;
}

static void replace_parameter(RewriteJob *job, const Syntax *parameter, const Syntax *argument)
{
    Phrase phrase = converted_phrase(job, argument, parameter);
    EACH (use, parameter->entity->uses) {
        if (might_contract(job, argument, use))
            refuse_at(job, use, "the product might be fused with this sum");
        if (strcmp(phrase.text, parameter->entity->name) != 0)
            replace_expression(job, use, phrase);
    }
}

/* In place of a value, an array would show its size, and a variable could be bound to a reference. */
static bool needs_pure_value(const Tree *tree, const Syntax *call, const Syntax *value)
{
    const Syntax *user = wrapped(call)->parent;
    bool is_in_type = clang_isDeclaration(user->kind) && wrapped(call) != initializer_of(user);
    bool may_be_place = is_place(bare(value)) || bare(value)->kind == CXCursor_ConditionalOperator ||
                        binary_kind(bare(value)) == CXBinaryOperator_Comma;
    return is_in_type || usage_of(call) == USED_FOR_SIZE ||
           (tree->is_cpp && usage_of(call) == USED_BY_ADDRESS && may_be_place);
}

/* For a function that is `return EXPRESSION;`, if neither that nor an argument has side effects. */
static void inline_as_expression(RewriteJob *job, void *subject)
{
    const Inlining *inlining = subject;
    const Syntax *last = child_of(inlining->body, 0);
    const Syntax *value = last && last->kind == CXCursor_ReturnStmt ? child_of(last, 0) : NULL;
    if (!value || first_write(effects_of(job, value)) || first_write(effects_of(job, inlining->call)) ||
        might_contract(job, value, inlining->call) || !is_scalar_type(inlining->call->type) ||
        *comments_in(job, (Span){inlining->body->begin, inlining->body->end}) || inlining->call == inlining->statement)
        refuse_at(job, NULL, "the function is not just an expression");
    if (needs_pure_value(job->tree, inlining->call, value))
        refuse_at(job, NULL, "the value needs a variable");
    require_no_racing_operand(job, inlining->call);
    Binding binding = binding_of(job->tree, value);
    for (int i = 0; i < inlining->parameters.count; i++) {
        const Entity *parameter = inlining->parameters.items[i]->entity;
        const Syntax *argument = inlining->arguments.items[i];
        if (!is_only_read(parameter) || (parameter->uses.count > 1 && bare(argument)->children.count) ||
            bare(argument)->kind == CXCursor_StringLiteral || variable_named_by(value) == parameter)
            refuse_at(job, NULL, "an argument needs a variable");
        replace_parameter(job, inlining->parameters.items[i], argument);
    }
    source_of(job, value);
    Phrase phrase = {take_edited_text(job, (Span){value->begin, value->end}), binding};
    take_edited_text(job, (Span){inlining->function->begin, inlining->function->end});
    if (needs_conversion(job->tree, value, inlining->call))
        phrase = cast_to(job, type_name_of(job, inlining->call), phrase);
    replace_expression(job, inlining->call, phrase);
}

static bool keeps_its_value(RewriteJob *job, const Inlining *inlining, const Syntax *argument)
{
    const Entity *variable = variable_named_by(argument);
    int64_t value;
    return variable ? (is_plain_scalar(variable) || is_true_array(argument)) &&
                          !change_to(job, argument, effects_of(job, inlining->call))
                    : bare(argument)->kind == CXCursor_FloatingLiteral ||
                          (integer_constant(argument, &value) && !bare(argument)->children.count);
}

static void replace_for_attempt(RewriteJob *job, void *pair)
{
    replace_parameter(job, ((const Syntax **)pair)[0], ((const Syntax **)pair)[1]);
}

/* The parameter as the declaration of a variable. One that is written as an array is a pointer. */
static const char *declaration_for(RewriteJob *job, const Syntax *parameter)
{
    const Tree *tree = job->tree;
    source_of(job, parameter);
    if (is_array_type(parameter->type)) {
        Token bracket = token_after(tree->text, parameter->name_at + 1);
        if (parameter->name_at < 0 || !token_is(tree->text, bracket, "["))
            refuse_at(job, parameter, "the type of `%s` hides that it is a pointer", parameter->entity->name);
        Span first = {bracket.begin, closing_bracket(tree->text, bracket).end};
        bool has_rows = token_is(tree->text, token_after(tree->text, first.end), "[");
        take_edited_text(job, first);
        replace_text(job, parameter->name_at, parameter->name_at, has_rows ? "(*" : "*");
        replace_text(job, first.begin, first.end, has_rows ? ")" : "");
    }
    return take_edited_text(job, (Span){parameter->begin, parameter->end});
}

/* Returns the declarations of the parameters that their arguments cannot just stand for. */
static Strings bind_parameters(RewriteJob *job, const Inlining *inlining)
{
    Strings taken = expanded_words(job->tree, (Span){inlining->statement->begin, inlining->call->end}), lines = {0};
    Map is_replaced = {0};
    for (int i = 0; i < inlining->parameters.count; i++) {
        const Syntax *pair[] = {inlining->parameters.items[i], inlining->arguments.items[i]};
        bool is_unused =
            !pair[0]->entity->uses.count && !pair[0]->entity->has_unseen_uses && !first_write(effects_of(job, pair[1]));
        if (is_unused ||
            (is_only_read(pair[0]->entity) && keeps_its_value(job, inlining, pair[1]) &&
             !needs_conversion(job->tree, pair[1], pair[0]) && attempt(job, replace_for_attempt, (void *)pair)))
            map_mark(job->arena, &is_replaced, pair[0]);
    }
    EACH_NODE (node, inlining->function)
        if (node != inlining->function && clang_isDeclaration(node->kind) && node->kind != CXCursor_FieldDecl &&
            node->entity && !map_get(&is_replaced, node) && strings_contain(&taken, node->entity->name))
            rename_within(job, node->entity, inlining->function, fresh_name(job, node->entity->name));
    for (int i = 0; i < inlining->parameters.count; i++)
        if (!map_get(&is_replaced, inlining->parameters.items[i]))
            PUSH(job->arena, lines,
                 arena_format(job->arena, "%s = %s;", declaration_for(job, inlining->parameters.items[i]),
                              operand_text(job, phrase_of(job, inlining->arguments.items[i]), BINDS_AS_ASSIGNMENT)));
    return lines;
}

static bool ends_function(const Syntax *statement, const Syntax *body)
{
    for (; statement != body; statement = statement->parent)
        if (statement->parent->kind == CXCursor_CompoundStmt ? sibling_of(statement, 1) != NULL
                                                             : statement->parent->kind != CXCursor_IfStmt)
            return false;
    return true;
}

static void replace_return(RewriteJob *job, Inlining *inlining, const Syntax *statement)
{
    Arena *arena = job->arena;
    Span span = statement_span(job, statement);
    const Syntax *value = child_of(statement, 0);
    if (macro_call_at(job->tree, span.begin))
        refuse_at(job, statement, "a macro returns from the function here");
    const char *jump = NULL;
    if (!ends_function(statement, inlining->body)) {
        if (!inlining->label)
            inlining->label = fresh_name(job, arena_format(arena, "%s_done", inlining->function->entity->name));
        jump = arena_format(arena, "goto %s;", inlining->label);
    }
    if (value && (inlining->result || first_write(effects_of(job, value)))) {
        bool has_comma = binding_of(job->tree, value) == BINDS_AS_COMMA;
        if (jump)
            surround_statement(job, statement, NULL, jump);
        replace_text(job, span.begin, value->begin,
                     arena_format(arena, "%s%s%s", inlining->result ? inlining->result : "",
                                  inlining->result ? " = " : "", has_comma ? "(" : ""));
        replace_text(job, value->end, value->end, has_comma ? ")" : "");
        return;
    }
    take_edited_text(job, span);
    if (jump)
        replace_text(job, span.begin, span.end, jump);
    else
        remove_statement(job, statement);
}

static void inline_as_statements(RewriteJob *job, Inlining *inlining)
{
    Arena *arena = job->arena;
    const Syntax *call = inlining->call, *statement = inlining->statement;
    require_hoistable(job, inlining);
    Syntax *value = NULL;
    const Entity *target = statement->kind == CXCursor_DeclStmt ? NULL : variable_set_by(statement, &value);
    bool is_stored =
        target && is_plain_scalar(target) && bare(value) == call && are_same_type(declared_type(target), call->type);
    bool replaces_statement = is_stored || bare(statement) == call;
    if (!replaces_statement && call->type.kind == CXType_Void)
        refuse_at(job, call, "the call is not a statement of its own");
    inlining->result = is_stored ? target->name
                       : replaces_statement
                           ? NULL
                           : fresh_name(job, arena_format(arena, "%s_result", inlining->function->entity->name));
    Strings lines = bind_parameters(job, inlining);
    bool needs_block =
        lines.count || has_declarations(inlining->body) || statement->parent->kind != CXCursor_CompoundStmt;
    EACH_NODE (node, inlining->body)
        if (node->kind == CXCursor_ReturnStmt)
            replace_return(job, inlining, node);
    PUSH(arena, lines, take_contents(job, inlining->body));
    take_edited_text(job, (Span){inlining->function->begin, inlining->function->end});
    const char *text = strings_join(arena, &lines, "\n"), *step = deeper(job, "");
    if (needs_block || strstr(text, "//"))
        text = arena_format(arena, "{\n%s%s\n}", step, reindented(job, text, "", step));
    if (inlining->label)
        text = arena_format(arena, "%s\n%s:;", text, inlining->label);
    if (!replaces_statement) {
        surround_statement(
            job, statement,
            arena_format(arena, "%s;\n%s", declared_as(job, type_name_of(job, call), inlining->result), text), NULL);
        replace_expression(job, call, name_phrase(inlining->result));
        return;
    }
    Span span = statement_span(job, statement);
    const char *own = indentation_of(job, span.begin);
    if (inlining->label) {
        surround_statement(job, statement, NULL, NULL);
        own = begins_line(job->tree, span.begin) ? own : deeper(job, own);
    } else if (statement->parent->kind != CXCursor_CompoundStmt &&
               !*comments_in(job, (Span){statement->parent->begin, span.begin})) {
        span.begin = token_before(job->tree->text, span.begin).end;
        text = arena_format(arena, " %s", text);
        own = indentation_of(job, span.begin);
    }
    replace_text(job, span.begin, span.end, reindented(job, text, "", own));
}

static void inline_call(RewriteJob *job, void *subject)
{
    const Syntax *call = subject;
    const Entity *callee = callee_of(call);
    if (!body_of_function(callee))
        refuse_at(job, call, "the body of `%s` is not in this file", quoted(job, child_of(call, 0)));
    Inlining inlining = {call,
                         enclosing_statement(call),
                         callee->declaration,
                         body_of_function(callee),
                         parameters_of(job->arena, callee->declaration),
                         arguments_of(job->arena, call)};
    if (!inlining.statement)
        refuse_at(job, call, "the call is not within a statement");
    EACH (edit, job->file.edits)
        if ((int)edit.begin < call->end && (int)edit.end > call->begin)
            refuse_at(job, call, "another call around this one is inlined first");
    require_inlinable(job, &inlining);
    if (!attempt(job, inline_as_expression, &inlining))
        inline_as_statements(job, &inlining);
    add_to_title(job, "Inline", callee->name);
}

void inline_calls(RewriteJob *job)
{
    Syntax *scope = chosen_statement(job);
    Nodes calls = {0}, unknown = {0};
    /* A position within a call means that one alone. */
    for (Syntax *node = job->at; !job->is_marked && node != scope && is_within(node, scope); node = node->parent)
        if (!calls.count && node->kind == CXCursor_CallExpr)
            PUSH(job->arena, calls, node);
    if (calls.count) {
        inline_call(job, calls.items[0]);
        return;
    }
    EACH_NODE (node, scope) {
        const Entity *callee = callee_of(node);
        if (node->kind != CXCursor_CallExpr ||
            (job->arguments.count && !(callee && strings_contain(&job->arguments, callee->name))))
            continue;
        if (body_of_function(callee))
            PUSH(job->arena, calls, node);
        else
            PUSH(job->arena, unknown, node);
    }
    attempt_each(job, inline_call, calls.count ? calls : unknown, false, "there is no call here");
    repeat_within(job, scope);
}

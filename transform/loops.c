#include "analysis/sets.h"
#include "transform/kernel.h"

#include "transform/contraction.h"

#include <isl/id.h>
#include <isl/val.h>

#include <string.h>

typedef struct {
    Arithmetic arithmetic;
    Kernel *kernel;
    Map iterators;    /* isl_id -> its value */
    const char *mark; /* of the loops that are being built, or NULL */
} Walk;

static LLVMValueRef fixed_leaf(Arithmetic *arithmetic, Symbol *symbol)
{
    return captured_symbol(((Walk *)arithmetic)->kernel, symbol);
}

static LLVMValueRef build_identifier(Walk *walk, isl_id *id)
{
    LLVMValueRef value =
        isl_id_get_user(id) ? build_symbol(&walk->arithmetic, isl_id_get_user(id)) : map_get(&walk->iterators, id);
    isl_id_free(id);
    return value;
}

static LLVMValueRef build_binary(Builder *builder, enum isl_ast_expr_op_type type, LLVMValueRef a, LLVMValueRef b)
{
    switch (type) {
    case isl_ast_expr_op_add:
        return LLVMBuildNSWAdd(builder->ir, a, b, "");
    case isl_ast_expr_op_sub:
        return LLVMBuildNSWSub(builder->ir, a, b, "");
    case isl_ast_expr_op_mul:
        return LLVMBuildNSWMul(builder->ir, a, b, "");
    case isl_ast_expr_op_min:
    case isl_ast_expr_op_max:
        return build_extreme(builder, type == isl_ast_expr_op_max, a, b);
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
        return build_floor_division(builder, a, b);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
        return LLVMBuildSRem(builder->ir, a, b, "");
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
        return LLVMBuildAnd(builder->ir, a, b, "");
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
        return LLVMBuildOr(builder->ir, a, b, "");
    default: {
        static const LLVMIntPredicate from_equal_on[] = {LLVMIntEQ, LLVMIntSLE, LLVMIntSLT, LLVMIntSGE, LLVMIntSGT};
        return LLVMBuildICmp(builder->ir, from_equal_on[type - isl_ast_expr_op_eq], a, b, "");
    }
    }
}

/* Takes `expression`. */
static LLVMValueRef build_expression(Walk *walk, isl_ast_expr *expression)
{
    Builder *builder = walk->kernel->builder;
    LLVMValueRef value;
    int64_t constant;
    if (isl_ast_expr_get_type(expression) == isl_ast_expr_int) {
        integer_from(isl_ast_expr_int_get_val(expression), &constant);
        value = constant_word(builder, constant);
    } else if (isl_ast_expr_get_type(expression) == isl_ast_expr_id) {
        value = build_identifier(walk, isl_ast_expr_id_get_id(expression));
    } else {
        enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expression);
        value = build_expression(walk, isl_ast_expr_op_get_arg(expression, 0));
        if (type == isl_ast_expr_op_minus) {
            value = LLVMBuildNSWNeg(builder->ir, value, "");
        } else if (type == isl_ast_expr_op_select || type == isl_ast_expr_op_cond) {
            LLVMValueRef taken = build_expression(walk, isl_ast_expr_op_get_arg(expression, 1));
            value = LLVMBuildSelect(builder->ir, value, taken,
                                    build_expression(walk, isl_ast_expr_op_get_arg(expression, 2)), "");
        } else {
            for (int i = 1; i < isl_ast_expr_op_get_n_arg(expression); i++)
                value =
                    build_binary(builder, type, value, build_expression(walk, isl_ast_expr_op_get_arg(expression, i)));
        }
    }
    isl_ast_expr_free(expression);
    return value;
}

static LLVMValueRef build_condition(Walk *walk, isl_ast_expr *expression)
{
    LLVMValueRef value = build_expression(walk, expression);
    return integer_width(value) == 1 ? value : LLVMBuildIsNotNull(walk->kernel->builder->ir, value, "");
}

static void build_node(Walk *walk, isl_ast_node *node);

static void build_for(Walk *walk, isl_ast_node *node)
{
    Builder *builder = walk->kernel->builder;
    LLVMValueRef start = build_expression(walk, isl_ast_node_for_get_init(node));
    LLVMBasicBlockRef before = current_block(builder), header = new_block(builder, "loop");
    LLVMBuildBr(builder->ir, header);
    build_in(builder, header);
    LLVMValueRef counter = build_phi(builder, start, before, NULL, NULL);
    isl_ast_expr *iterator = isl_ast_node_for_get_iterator(node);
    isl_id *id = isl_ast_expr_id_get_id(iterator);
    map_put(builder->arena, &walk->iterators, id, counter);
    isl_id_free(id);
    isl_ast_expr_free(iterator);

    LLVMBasicBlockRef after = begin_if(builder, build_condition(walk, isl_ast_node_for_get_cond(node)));

    build_node(walk, isl_ast_node_for_get_body(node));

    LLVMValueRef next =
        LLVMBuildNSWAdd(builder->ir, counter, build_expression(walk, isl_ast_node_for_get_inc(node)), "");
    LLVMBasicBlockRef latch = current_block(builder);
    LLVMAddIncoming(counter, &next, &latch, 1);
    LLVMValueRef back_edge = LLVMBuildBr(builder->ir, header);
    if (walk->mark && strcmp(walk->mark, MARK_INDEPENDENT) == 0)
        mark_independent(walk->kernel, back_edge);
    if (walk->mark && strcmp(walk->mark, MARK_SCALAR) == 0)
        add_loop_property(builder, back_edge, "llvm.loop.vectorize.enable",
                          LLVMValueAsMetadata(constant_truth(builder, false)));
    build_in(builder, after);
}

static void build_if(Walk *walk, isl_ast_node *node)
{
    Builder *builder = walk->kernel->builder;
    LLVMBasicBlockRef otherwise = begin_if(builder, build_condition(walk, isl_ast_node_if_get_cond(node)));
    LLVMBasicBlockRef after = new_block(builder, "after");
    build_node(walk, isl_ast_node_if_get_then_node(node));
    LLVMBuildBr(builder->ir, after);
    build_in(builder, otherwise);
    if (isl_ast_node_if_has_else_node(node))
        build_node(walk, isl_ast_node_if_get_else_node(node));
    end_if(builder, after);
}

static void build_call_of_statement(Walk *walk, isl_ast_expr *call)
{
    int count = isl_ast_expr_op_get_n_arg(call) - 1;
    LLVMValueRef *counters = NEW_ARRAY(walk->kernel->nest->arena, LLVMValueRef, count);
    for (int i = 0; i < count; i++)
        counters[i] = build_expression(walk, isl_ast_expr_op_get_arg(call, i + 1));
    isl_ast_expr *callee = isl_ast_expr_op_get_arg(call, 0);
    isl_id *id = isl_ast_expr_id_get_id(callee);
    const Statement *statement = isl_id_get_user(id);
    (statement->contraction ? build_contraction : build_statement)(walk->kernel, statement, counters);
    isl_id_free(id);
    isl_ast_expr_free(callee);
    isl_ast_expr_free(call);
}

static void build_marked(Walk *walk, isl_ast_node *node)
{
    isl_id *id = isl_ast_node_mark_get_id(node);
    walk->mark = isl_id_get_name(id);
    build_node(walk, isl_ast_node_mark_get_node(node));
    walk->mark = NULL;
    isl_id_free(id);
}

/* Takes `node`. */
static void build_node(Walk *walk, isl_ast_node *node)
{
    switch (isl_ast_node_get_type(node)) {
    case isl_ast_node_for:
        build_for(walk, node);
        break;
    case isl_ast_node_if:
        build_if(walk, node);
        break;
    case isl_ast_node_user:
        build_call_of_statement(walk, isl_ast_node_user_get_expr(node));
        break;
    case isl_ast_node_mark:
        build_marked(walk, node);
        break;
    default: {
        isl_ast_node_list *children = isl_ast_node_block_get_children(node);
        for (int i = 0; i < isl_ast_node_list_size(children); i++)
            build_node(walk, isl_ast_node_list_get_at(children, i));
        isl_ast_node_list_free(children);
    }
    }
    isl_ast_node_free(node);
}

void build_loops(Kernel *kernel, isl_ast_node *loops)
{
    Walk walk = {.arithmetic = {kernel->builder, kernel->nest, fixed_leaf, NULL}, .kernel = kernel};
    build_node(&walk, isl_ast_node_copy(loops));
}

LLVMValueRef build_box_test(Kernel *kernel, const Condition *condition)
{
    Builder *builder = kernel->builder;
    Walk walk = {.arithmetic = {builder, kernel->nest, fixed_leaf, NULL}, .kernel = kernel};
    if (condition->kind == CONDITION_UNKNOWN)
        return constant_truth(builder, false);
    if (condition->kind == CONDITION_NOT_NEGATIVE)
        return build_is_less(builder, constant_word(builder, -1), build_poly(&walk.arithmetic, condition->poly));
    LLVMValueRef left = build_box_test(kernel, condition->left);
    return LLVMBuildBinOp(builder->ir, condition->kind == CONDITION_AND ? LLVMAnd : LLVMOr, left,
                          build_box_test(kernel, condition->right), "");
}

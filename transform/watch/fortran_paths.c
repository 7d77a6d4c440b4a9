/* Spells an address as Fortran does. Flang adds a term for each dimension to the sum of those before it, and folds
 * whatever is constant: (subscript - lower bound) * step * stride + ... */
#include "transform/watch/internal.h"

#include "analysis/commons.h"
#include "analysis/names.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { HIGHEST_RANK = HEDDLE_MOST_SUBSCRIPTS / 2 };

typedef struct {
    Builder *builder;
    LLVMMetadataRef type;
    int rank;
    LLVMValueRef written[HIGHEST_RANK], from_zero[HIGHEST_RANK];
} Element;

/* In elements; 0 if it is no constant. */
static int64_t stride_of(const Element *element, int dimension)
{
    int64_t stride = 1;
    for (int i = 0; i < dimension; i++)
        stride *= element->type ? (int64_t)bridge_array_extent(element->type, i) : 0;
    return stride;
}

static bool take_constant(Element *element, int dimension, int64_t index)
{
    int64_t bound;
    if (!element->type || !bridge_lower_bound(element->type, dimension, &bound))
        return false;
    element->from_zero[dimension] = constant_word(element->builder, index);
    element->written[dimension] = constant_word(element->builder, index + bound);
    return true;
}

static bool take_term(Element *element, int dimension, LLVMValueRef term)
{
    int64_t number, stride = stride_of(element, dimension);
    if (is_integer_constant(term, &number))
        return (stride || !number) && take_constant(element, dimension, number ? number / stride : 0);
    if (opcode(term) != LLVMMul)
        return false;
    LLVMValueRef index = operand(term, 0);
    if (is_integer_constant(index, &number))
        return take_constant(element, dimension, number);
    /* In a section, the distance of its start from the lower bound is added. */
    LLVMValueRef steps = opcode(index) == LLVMAdd ? operand(index, 0) : index;
    if (opcode(steps) != LLVMMul || opcode(operand(steps, 0)) != LLVMSub ||
        (steps == index && (!is_integer_constant(operand(steps, 1), &number) || number != 1)))
        return false;
    element->from_zero[dimension] = index;
    element->written[dimension] = steps == index
                                      ? operand(operand(steps, 0), 0)
                                      : LLVMBuildAdd(element->builder->ir, index, operand(operand(steps, 0), 1), "");
    return true;
}

static bool take_subscripts(Element *element, LLVMValueRef sum)
{
    int dimension = element->rank - 1;
    for (; dimension >= 0 && opcode(sum) == LLVMAdd; sum = operand(sum, 1))
        if (!take_term(element, dimension--, operand(sum, 0)))
            return false;
    int64_t rest;
    if (!is_integer_constant(sum, &rest))
        return false;
    for (; dimension >= 0; dimension--) {
        int64_t stride = stride_of(element, dimension), index = stride ? rest / stride : 0;
        if (!take_constant(element, dimension, index))
            return false;
        rest -= index * stride;
    }
    return !rest;
}

static void add_subscripts(Body *body, Path *path, LLVMValueRef sum)
{
    BridgeType array = bridge_type(path->type);
    Element element = {body->builder, array.kind == BRIDGE_ARRAY ? array.bare : NULL, array.rank};
    for (LLVMValueRef rest = sum; !path->type && opcode(rest) == LLVMAdd; rest = operand(rest, 1))
        element.rank++;
    if (!element.rank || element.rank > HIGHEST_RANK || !take_subscripts(&element, sum))
        return;
    for (int i = 0; i < element.rank; i++) {
        path->spelling =
            arena_format(body->arena, "%s%c%%%s", path->spelling, i ? ',' : '(', i + 1 < element.rank ? "" : ")");
        PUSH(body->arena, path->subscripts, as_word(body->builder, element.written[i]));
    }
    path->first_own_subscript = element.rank;
    for (int i = element.rank; i-- > 0;)
        PUSH(body->arena, path->subscripts, as_word(body->builder, element.from_zero[i]));
}

static LLVMValueRef without_steps(LLVMValueRef pointer)
{
    while (is_step(pointer))
        pointer = operand(pointer, 0);
    return pointer;
}

static Path path_of_variable(Body *body, LLVMValueRef holder)
{
    LLVMMetadataRef variable = variable_at(body, holder);
    const char *name = variable                        ? name_at(body, holder)
                       : LLVMIsAGlobalVariable(holder) ? readable_symbol(body->arena, symbol_name(holder))
                                                       : "";
    return (Path){name, name, variable ? bridge_declaration(variable).type : NULL};
}

/* Of the allocatable or pointer component whose descriptor, or a copy of that, is at `field`. */
static Path path_of_component(Body *body, LLVMValueRef field)
{
    LLVMValueRef holder = without_steps(field);
    field = variable_at(body, holder) ? field : original_descriptor(holder);
    int64_t offset;
    Path path = path_of_variable(body, bridge_strip_constant_offset(body->watch->module, field, &offset));
    for (BridgeType type; (type = bridge_type(path.type)).kind == BRIDGE_RECORD;) {
        BridgeMember member = bridge_member_at(type.bare, (uint64_t)offset);
        if (!member.type)
            break;
        const char *name = text_of(body->arena, member.name);
        path = (Path){arena_format(body->arena, "%s%%%s", path.name, name),
                      arena_format(body->arena, "%s%%%%%s", path.spelling, name), member.type};
        offset -= (int64_t)member.offset;
    }
    return path;
}

/* The constant steps at the start of an address. */
static int64_t constant_offset(const Body *body, LLVMValueRef *pointer)
{
    int64_t offset = 0, index;
    for (; is_step(*pointer) && LLVMGetNumOperands(*pointer) == 2 && is_integer_constant(operand(*pointer, 1), &index);
         *pointer = operand(*pointer, 0))
        offset += index * allocation_size(body->watch->module, LLVMGetGEPSourceElementType(*pointer));
    return offset;
}

Path fortran_path_to(Body *body, LLVMValueRef pointer, int64_t size)
{
    Builder *builder = body->builder;
    bool is_indexed = is_step(pointer) && LLVMGetNumOperands(pointer) == 2 && !LLVMIsAConstant(operand(pointer, 1));
    LLVMValueRef start = is_indexed ? operand(pointer, 0) : pointer, base = without_steps(pointer);
    int64_t offset = constant_offset(body, &start);
    LLVMValueRef holder = opcode(base) == LLVMLoad ? without_steps(operand(base, 0)) : base;
    Path path = path_of_variable(body, variable_at(body, holder) ? holder : original_descriptor(holder));
    if (opcode(base) == LLVMLoad && is_indexed && (!*path.name || bridge_type(path.type).kind == BRIDGE_RECORD)) {
        Path component = path_of_component(body, operand(base, 0));
        path = bridge_type(component.type).kind == BRIDGE_ARRAY && strchr(component.name, '%') ? component : path;
    }
    path.base = base;
    BridgeCommonMember member = member_at(base, offset, LLVMGetSubprogram(builder->function));
    if (member.name.length) {
        const char *name = text_of(body->arena, member.name);
        path = (Path){name, name, member.type, offset_pointer(builder, base, constant_word(builder, member.offset))};
        offset -= member.offset;
    }
    BridgeType type = bridge_type(path.type);
    int64_t element_size = (int64_t)bridge_type(type.element).size;
    if (start == base && is_indexed && !offset)
        add_subscripts(body, &path, operand(pointer, 1));
    else if (start == base && !is_indexed && type.kind == BRIDGE_ARRAY && size == element_size)
        add_subscripts(body, &path, constant_word(builder, offset / size));
    path.type = type.kind == BRIDGE_ARRAY ? type.element : path.type;
    return path;
}

/* What the runtime needs to name an element by its offset, as in `p[3].v[1]`. */
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/names.h"
#include "analysis/symbols.h"
#include "bridge/declarations.h"
#include "bridge/fortran.h"
#include "runtime/block_abi.h"
#include "transform/debug/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SHAPE = 8, MOST_MEMBERS = 64, LONGEST_PADDING = 64 };

typedef struct {
    const char *name;
    uint64_t offset, size;
    Values parts;
    int rank;
    Values dimensions;
} Shape;

static LLVMValueRef build_shape(Builder *builder, Shape shape)
{
    LLVMValueRef fields[] = {shape.name ? constant_string(builder, shape.name) : LLVMConstNull(builder->pointer),
                             constant_word(builder, (int64_t)shape.offset),
                             constant_word(builder, (int64_t)shape.size),
                             constant_word(builder, shape.parts.count),
                             pointer_table(builder, shape.parts),
                             constant_word(builder, shape.rank),
                             constant_global(builder, constant_record(builder, shape.dimensions))};
    return constant_global(builder, constant_record(builder, (Values){fields, COUNT(fields)}));
}

static Values only_part(Builder *builder, Shape shape)
{
    Values parts = {0};
    PUSH(builder->arena, parts, build_shape(builder, shape));
    return parts;
}

/* What follows the first selection of a member, which in C may be by `->`. */
static const char *later_separator(const char *separator)
{
    return *separator == '%' ? "%" : ".";
}

static uint64_t alignment_of(LLVMMetadataRef source_type)
{
    BridgeType type = bridge_type(source_type);
    if (type.kind == BRIDGE_ARRAY)
        return type.size ? alignment_of(type.element) : sizeof(void *);
    if (type.kind == BRIDGE_OTHER)
        return type.size && type.name.length >= strlen("complex") &&
                       strncmp(type.name.bytes, "complex", strlen("complex")) == 0
                   ? type.size / 2
                   : 1;
    uint64_t alignment = type.kind == BRIDGE_RECORD || !type.size ? 1 : type.size;
    for (uint64_t at = 0; type.kind == BRIDGE_RECORD && at < type.size; at++) {
        BridgeMember member = bridge_member_at(type.bare, at);
        if (!member.type)
            continue;
        uint64_t own = alignment_of(member.type), end = member.offset + bridge_type(member.type).size;
        alignment = own > alignment ? own : alignment;
        at = end > at ? end - 1 : at;
    }
    return alignment;
}

/* Flang's size of a derived type leaves out the padding at its end. */
static uint64_t padded_size(LLVMMetadataRef source_type)
{
    BridgeType type = bridge_type(source_type);
    uint64_t alignment = type.kind == BRIDGE_RECORD ? alignment_of(source_type) : 1;
    return (type.size + alignment - 1) / alignment * alignment;
}

static Shape fortran_element(Builder *builder, BridgeType array, Values parts)
{
    Shape element = {.size = padded_size(array.element), parts, array.rank};
    for (int i = 0; i < array.rank; i++) {
        int64_t lowest = 1, extent = (int64_t)bridge_array_extent(array.bare, i);
        if (!bridge_lower_bound(array.bare, i, &lowest) || (!extent && i + 1 < array.rank))
            element.rank = HEDDLE_BY_POSITION;
        PUSH(builder->arena, element.dimensions, constant_word(builder, lowest));
        PUSH(builder->arena, element.dimensions, constant_word(builder, extent));
    }
    return element;
}

static Values parts_of(Builder *builder, LLVMMetadataRef source_type, const char *separator, int depth);

static Values members_of(Builder *builder, BridgeType record, const char *separator, int depth)
{
    Values members = {0};
    for (uint64_t at = 0, end = 0; at < record.size && at <= end + LONGEST_PADDING && members.count < MOST_MEMBERS;) {
        BridgeMember member = bridge_member_at(record.bare, at++);
        if (!member.type)
            continue;
        uint64_t size = bridge_type(member.type).size;
        /* The library's own names, as within `std::complex`, are not the user's. */
        if (member.name.length > 2 && strncmp(member.name.bytes, "_M_", 3) == 0)
            member.name.length = 0;
        const char *name = arena_format(builder->arena, "%s%.*s", member.name.length ? separator : "",
                                        (int)member.name.length, member.name.length ? member.name.bytes : "");
        Values parts =
            parts_of(builder, member.type, member.name.length ? later_separator(separator) : separator, depth + 1);
        PUSH(builder->arena, members, build_shape(builder, (Shape){name, member.offset, size, parts}));
        at = end = size ? member.offset + size : record.size;
    }
    return members;
}

static Values parts_of(Builder *builder, LLVMMetadataRef source_type, const char *separator, int depth)
{
    BridgeType type = bridge_type(source_type);
    if (depth < DEEPEST_SHAPE && type.kind == BRIDGE_RECORD)
        return members_of(builder, type, separator, depth);
    if (depth >= DEEPEST_SHAPE || type.kind != BRIDGE_ARRAY)
        return (Values){0};
    Values parts = parts_of(builder, type.element, later_separator(separator), depth + 1);
    uint64_t size = bridge_type(type.element).size;
    if (*separator == '%' && size)
        return only_part(builder, fortran_element(builder, type, parts));
    for (int dimension = type.rank - 1; dimension >= 0 && size; dimension--) {
        parts = only_part(builder, (Shape){.size = size, parts});
        size *= bridge_array_extent(type.bare, dimension);
    }
    return parts;
}

static LLVMMetadataRef without_arrays(LLVMMetadataRef type)
{
    while (bridge_type(type).kind == BRIDGE_ARRAY)
        type = bridge_type(type).element;
    return type;
}

/* Clang multiplies a subscript of a variable-length array by the length of its rows. */
static void add_row_strides(Evaluator *evaluator, LLVMValueRef pointer, Values *strides)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    if (opcode(pointer) != LLVMGetElementPtr)
        return;
    add_row_strides(evaluator, operand(pointer, 0), strides);
    LLVMValueRef index = operand(pointer, 1);
    if (opcode(index) != LLVMMul || integer_width(index) != 64 || scope_of(nest, operand(index, 1)) ||
        strides->count == HEDDLE_MOST_STRIDES - 1)
        return;
    int64_t size = allocation_size(builder->module, LLVMGetGEPSourceElementType(pointer));
    PUSH(nest->arena, *strides,
         LLVMBuildMul(builder->ir, evaluate_value(evaluator, operand(index, 1)), constant_word(builder, size), ""));
}

static bool leaves_first_element(const Access *access, int64_t size)
{
    if (!access->offset)
        return true;
    EACH_TERM (term, access->offset)
        if (llabs(term->coefficient) >= size)
            return true;
    return false;
}

static LLVMValueRef fortran_shape(Builder *builder, const Access *access, LLVMMetadataRef type, bool is_variable,
                                  int64_t number_size)
{
    Shape unknown = {.size = (uint64_t)number_size, .rank = HEDDLE_BY_POSITION};
    bool is_known = type && is_variable;
    /* A descriptor has the bounds, whatever the type says. The type may also be that of an array that holds it. */
    int64_t stride = access->offset ? stride_of(access->offset) : 0;
    BridgeType element = bridge_type(without_arrays(type));
    if (!is_known && element.kind == BRIDGE_RECORD && stride && padded_size(element.bare) == (uint64_t)stride) {
        unknown.size = (uint64_t)stride;
        unknown.parts = members_of(builder, element, "%", 0);
    }
    return build_shape(builder,
                       (Shape){.parts = is_known ? parts_of(builder, type, "%", 0) : only_part(builder, unknown)});
}

static const Object *root_of(const Object *object)
{
    return object->table ? root_of(object->table) : object;
}

/* Of what lies at the base of the object or of its rows, or NULL. */
static LLVMMetadataRef type_at_base(Nest *nest, const Object *object, bool *is_variable)
{
    if (!object->table)
        return object_type(nest, object, is_variable);
    LLVMMetadataRef table = type_at_base(nest, object->table, is_variable);
    *is_variable = false;
    return pointee_type(without_arrays(table));
}

/* The number that fills the type without gaps; otherwise one of the kind BRIDGE_OTHER. */
static BridgeType sole_number_of(LLVMMetadataRef source_type)
{
    BridgeType type = bridge_type(without_arrays(source_type)), number = {0};
    if (type.kind != BRIDGE_RECORD)
        return type.kind == BRIDGE_SIGNED || type.kind == BRIDGE_UNSIGNED || type.kind == BRIDGE_FLOATING ? type
                                                                                                          : number;
    for (uint64_t at = 0; at < type.size;) {
        BridgeMember member = bridge_member_at(type.bare, at);
        BridgeType own = sole_number_of(member.type);
        if (!own.kind || !bridge_type(member.type).size || (at && (own.kind != number.kind || own.size != number.size)))
            return (BridgeType){0};
        number = own;
        at = member.offset + bridge_type(member.type).size;
    }
    return number;
}

BridgeType number_in(Nest *nest, const Object *object)
{
    bool is_variable;
    return object->base ? sole_number_of(type_at_base(nest, object, &is_variable)) : (BridgeType){0};
}

ElementNames name_elements(Evaluator *evaluator, const Access *access, int64_t number_size)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    const Object *object = access->reference->object;
    ElementNames names = {object_name(nest, root_of(object))};
    if (is_call(access->instruction) && !LLVMIsAMemIntrinsic(access->instruction))
        return names;
    bool is_variable;
    LLVMMetadataRef type = type_at_base(nest, object, &is_variable);
    if (is_fortran_nest(nest))
        return (ElementNames){names.array, .shape = fortran_shape(builder, access, type, is_variable, number_size)};
    /* Such an access may be to a member of a struct, whose size is not known. */
    if (!type && access->offset && stride_of(access->offset) > number_size)
        return (ElementNames){
            names.array,
            .shape =
                build_shape(builder, (Shape){.parts = only_part(builder, (Shape){.size = 1, .rank = HEDDLE_BY_BYTE})})};
    BridgeType element = bridge_type(without_arrays(type));
    names.is_unsigned = element.kind == BRIDGE_UNSIGNED || element.kind == BRIDGE_BOOLEAN;
    uint64_t size = bridge_type(type).size;
    if (!size) {
        add_row_strides(evaluator, operand(access->instruction, access->operand), &names.strides);
        type = without_arrays(type);
        size = element.size ? element.size : (uint64_t)number_size;
        is_variable = false;
    }
    if (!is_variable && (bridge_type(type).kind != BRIDGE_RECORD || leaves_first_element(access, (int64_t)size)))
        PUSH(nest->arena, names.strides, constant_word(builder, (int64_t)size));
    const char *separator = names.strides.count || is_variable ? "." : "->";
    names.shape = build_shape(builder, (Shape){.size = size, parts_of(builder, type, separator, 0)});
    return names;
}

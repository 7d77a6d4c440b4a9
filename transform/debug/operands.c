/* A block's sections, sorted by object and type. */
#include "analysis/assertions.h"
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/names.h"
#include "runtime/block_abi.h"
#include "transform/announcing.h"
#include "transform/debug/blocks.h"
#include "transform/device/device.h"

#include <float.h>
#include <stddef.h>

typedef struct {
    HeddleElementKind kind;
    int64_t size;
} ElementType;

typedef struct {
    const Access *first;
    ElementType type;
    Section section;
    LIST(HeddleField) fields;
    bool is_left_to_calls, lacks_type;
} Operand;

typedef LIST(Operand *) OperandList;

static const ElementType uncompared = {HEDDLE_UNCOMPARED, 1};

static ElementType element_type(LLVMModuleRef module, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type), widest = LDBL_MANT_DIG == 64 ? LLVMX86_FP80TypeKind : LLVMFP128TypeKind;
    if (kind == LLVMVectorTypeKind)
        return element_type(module, LLVMGetElementType(type));
    int64_t size = store_size(module, type);
    if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == widest)
        return (ElementType){HEDDLE_REALS, kind == widest ? (int64_t)sizeof(long double) : size};
    if (kind == LLVMIntegerTypeKind && size <= (int64_t)sizeof(int64_t))
        return (ElementType){HEDDLE_INTEGERS, size};
    return kind == LLVMPointerTypeKind ? (ElementType){HEDDLE_UNCOMPARED, size} : uncompared;
}

/* What `memcpy` or the assignment of a struct writes. Characters may be the bytes of anything. */
static ElementType copied_type(Nest *nest, const Access *access)
{
    BridgeType number =
        LLVMIsAMemIntrinsic(access->instruction) ? number_in(nest, access->reference->object) : (BridgeType){0};
    int64_t size = (int64_t)number.size;
    if (number.kind == BRIDGE_FLOATING && (size == sizeof(float) || size == sizeof(double)))
        return (ElementType){HEDDLE_REALS, size};
    bool is_integer = number.kind == BRIDGE_SIGNED || number.kind == BRIDGE_UNSIGNED;
    return is_integer && size > 1 && size <= (int64_t)sizeof(int64_t) ? (ElementType){HEDDLE_INTEGERS, size}
                                                                      : uncompared;
}

/* A launch leaves a private array alone unless it is read later. */
static bool is_passed_over(const Access *access)
{
    const Copy *copy = access->reference->copy;
    if (copy && !copy->reduction.op && !copy->is_live_after)
        return true;
    LLVMValueRef stored = opcode(access->instruction) == LLVMStore ? operand(access->instruction, 0) : NULL;
    return stored && opcode(stored) == LLVMPtrToInt;
}

static ElementType type_of(Nest *nest, const Access *access)
{
    if (is_passed_over(access))
        return uncompared;
    if (is_call(access->instruction))
        return copied_type(nest, access);
    return element_type(nest->program->module, accessed_type(access->instruction));
}

static Operand *operand_for(Nest *nest, OperandList *operands, const Section *section, const Access *access)
{
    ElementType type = type_of(nest, access);
    EACH (known, *operands)
        if (known->section.object == section->object && known->section.writes == section->writes &&
            known->type.kind == type.kind && known->type.size == type.size)
            return known;
    Operand *operand = NEW(nest->arena, Operand);
    *operand = (Operand){access, type, *section};
    PUSH(nest->arena, *operands, operand);
    return operand;
}

static void widen(Arena *arena, Section *hull, const Section *section)
{
    hull->is_solid = hull->is_solid && section->is_solid ? formula_min(arena, hull->is_solid, section->is_solid) : NULL;
    hull->bytes = interval_hull(arena, hull->bytes, section->bytes);
    for (int level = 0; level < table_count(section->object); level++)
        hull->tables[level] = interval_hull(arena, hull->tables[level], section->tables[level]);
}

static void add_section(Nest *nest, OperandList *operands, const Section *section)
{
    Map widened = {0};
    EACH (reference, section->references)
        EACH (access, reference->accesses) {
            Operand *operand = operand_for(nest, operands, section, access);
            if (map_mark(nest->arena, &widened, operand) && operand->first != access)
                widen(nest->arena, &operand->section, section);
            operand->is_left_to_calls |= is_call(access->instruction) && !LLVMIsAMemIntrinsic(access->instruction);
            operand->lacks_type |=
                operand->type.kind == HEDDLE_UNCOMPARED && operand->type.size == 1 && !is_passed_over(access);
            HeddleField field = {0, operand->type.size};
            if (access->offset && !is_call(access->instruction))
                field = (HeddleField){poly_constant_term(access->offset), stride_of(access->offset)};
            PUSH(nest->arena, operand->fields, field);
        }
}

/* The two programs tell operands of one name and type apart by their order. */
static LLVMValueRef build_operand(Builder *builder, const char *name, const Operand *operand, ElementNames names,
                                  Strings *keys)
{
    Arena *arena = builder->arena;
    const char *key = arena_format(arena, "%s %d %d %d %d", name, operand->type.kind, (int)operand->type.size,
                                   operand->section.writes, operand->fields.count > 0);
    while (strings_contain(keys, key))
        key = arena_format(arena, "%s+", key);
    PUSH(arena, *keys, key);
    Values words = {0};
    EACH (field, operand->fields) {
        PUSH(arena, words, constant_word(builder, field.phase));
        PUSH(arena, words, constant_word(builder, field.period));
    }
    bool is_unsigned = names.is_unsigned && operand->type.kind == HEDDLE_INTEGERS;
    LLVMValueRef fields[] = {constant_word(builder, 0),
                             constant_string(builder, name),
                             constant_string(builder, key),
                             constant_word(builder, is_unsigned ? HEDDLE_UNSIGNED_INTEGERS : operand->type.kind),
                             constant_word(builder, operand->type.size),
                             constant_word(builder, operand->section.writes),
                             constant_word(builder, operand->is_left_to_calls),
                             constant_word(builder, operand->fields.count),
                             constant_global(builder, constant_record(builder, words)),
                             names.shape ? names.shape : LLVMConstNull(builder->pointer)};
    return build_descriptor_global(builder, (Values){fields, COUNT(fields)});
}

LLVMValueRef describe_scalar(Builder *builder, const char *name, LLVMTypeRef type, Strings *keys)
{
    Operand scalar = {.type = element_type(builder->module, type), .section = {.writes = true}};
    if (!name || scalar.type.kind == HEDDLE_UNCOMPARED || LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return NULL;
    return build_operand(builder, name, &scalar, (ElementNames){0}, keys);
}

static void store_extent(Evaluator *evaluator, LLVMValueRef extent, const Section *section, Values strides)
{
    Builder *builder = evaluator->arithmetic.builder;
    store_section_of(evaluator, extent, section);
    LLVMValueRef is_solid =
        section->is_solid ? evaluate_test(evaluator, section->is_solid) : constant_truth(builder, false);
    store_at(builder, extent, offsetof(HeddleExtent, is_solid),
             LLVMBuildZExt(builder->ir, is_solid, builder->word, ""));
    for (int i = 0; i <= strides.count; i++)
        store_at(builder, extent, (int64_t)(offsetof(HeddleExtent, strides) + ((size_t)i * sizeof(int64_t))),
                 i < strides.count ? strides.items[i] : constant_word(builder, 0));
}

static const Formula *either(Arena *arena, const Formula *test, const Formula *other)
{
    return test && other ? formula_max(arena, test, other) : test ? test : other;
}

/* A section is solid too if solid ones of its object reach as far, as in `if (a[i] < 0) a[i] = 0`. */
static void borrow_solidity(const Nest *nest, Section *own)
{
    Arena *arena = nest->arena;
    const Formula *low = NULL, *high = NULL;
    EACH (other, nest->sections) {
        if (other.object != own->object || other.object->table || !other.is_solid)
            continue;
        low = either(arena, low,
                     formula_min(arena, other.is_solid, formula_subtract(arena, own->bytes.low, other.bytes.low)));
        high = either(arena, high,
                      formula_min(arena, other.is_solid, formula_subtract(arena, other.bytes.high, own->bytes.high)));
    }
    own->is_solid = either(arena, own->is_solid, low && high ? formula_min(arena, low, high) : NULL);
}

/* Only a program with a device needs what is read. */
static OperandList find_operands(Nest *nest, bool *are_all_writes)
{
    OperandList all = {0}, bounded = {0};
    *are_all_writes = !calls_unknown_code(nest);
    for (Section *section = nest->sections.items; section != nest->sections.items + nest->sections.count; section++)
        if (nest->is_for_host && !section->is_solid && !section->object->is_unknown && is_bounded_section(section))
            find_certainty(nest, section);
    EACH (section, nest->sections)
        if (section.object->is_unknown || !is_bounded_section(&section))
            *are_all_writes &= !section.writes;
        else if (section.writes || nest->program->surroundings.device)
            add_section(nest, &all, &section);
    EACH (operand, all)
        if (is_bounded_section(&operand->section))
            PUSH(nest->arena, bounded, operand);
        else
            *are_all_writes &= !operand->section.writes;
    EACH (operand, bounded)
        borrow_solidity(nest, &operand->section);
    return bounded;
}

Operands describe_operands(Nest *nest)
{
    Operands described = {0};
    OperandList operands = find_operands(nest, &described.are_all_writes);
    if (!operands.count)
        return described;
    Evaluator *evaluator = begin_launcher(nest, "describe");
    Builder *builder = evaluator->arithmetic.builder;
    evaluator->announces = nest->program->surroundings.has_spans;
    check_guards(evaluator, constant_word(builder, INT64_MAX));
    LLVMValueRef extents = build_record(builder, operands.count * (int64_t)sizeof(HeddleExtent)), extent = extents;
    Strings keys = {0};
    EACH (operand, operands) {
        ElementNames names = name_elements(evaluator, operand->first, operand->type.size);
        described.has_unknown_types |= operand->lacks_type && operand->section.writes;
        store_extent(evaluator, extent, &operand->section, names.strides);
        extent = offset_pointer(builder, extent, constant_word(builder, sizeof(HeddleExtent)));
        PUSH(nest->arena, described.descriptors, build_operand(builder, names.array, operand, names, &keys));
    }
    insist(evaluator, evaluator->all_loaded);
    call_span_function(builder, "heddle_describe_block", LLVMVoidTypeInContext(builder->context), &extents, 1);
    LLVMBuildRet(builder->ir, constant_truth(builder, true));
    build_in(builder, evaluator->refusal);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    described.describe = builder->function;
    return described;
}

#include "transform/partials.h"

#include "analysis/webs.h"

#include <math.h>
#include <string.h>

Partials lay_out_partials(Nest *nest)
{
    Partials partials = {0};
    EACH (scalar, nest->scalars) {
        if (scalar->kind == SCALAR_INDUCTION)
            continue;
        LLVMTypeRef type = LLVMTypeOf(scalar->phi);
        Partial partial = {scalar, type, partials.size, -1};
        partials.size += store_size(nest->program->module, type);
        if (scalar->kind != SCALAR_REDUCTION || takes_unordered(scalar->reduction, type))
            partial.flag_offset = partials.size++;
        partials.size = (partials.size + 7) / 8 * 8;
        PUSH(nest->arena, partials.list, partial);
    }
    return partials;
}

LLVMValueRef identity_of(Reduction reduction, LLVMTypeRef type)
{
    if (is_floating(type)) {
        if (reduction.intrinsic || takes_unordered(reduction, type))
            return LLVMConstReal(type, NAN);
        const double identities[] = {[OP_SUM] = -0.0, [OP_PRODUCT] = 1, [OP_MIN] = INFINITY, [OP_MAX] = -INFINITY};
        return LLVMConstReal(type, identities[reduction.op]);
    }
    if (reduction.op == OP_PRODUCT)
        return LLVMConstInt(type, 1, false);
    LLVMValueRef ends = reduction.op == OP_AND || reduction.op == OP_MIN ? LLVMConstAllOnes(type) : LLVMConstNull(type);
    if (reduction.predicate < LLVMIntSGT)
        return ends;
    unsigned width = LLVMGetIntTypeWidth(type);
    unsigned words = (width + 63) / 64;
    uint64_t sign_bit[words];
    memset(sign_bit, 0, sizeof sign_bit);
    sign_bit[(width - 1) / 64] = UINT64_C(1) << ((width - 1) % 64);
    return LLVMConstXor(ends, LLVMConstIntOfArbitraryPrecision(type, words, sign_bit));
}

static LLVMValueRef zero_bytes(const Builder *builder, int64_t count)
{
    return LLVMConstNull(LLVMArrayType2(LLVMInt8TypeInContext(builder->context), (uint64_t)count));
}

LLVMValueRef build_start(Builder *builder, const Partials *partials)
{
    LLVMValueRef start = build_record(builder, partials->size);
    LLVMBuildStore(builder->ir, zero_bytes(builder, partials->size), start);
    EACH (partial, partials->list)
        if (partial.scalar->kind == SCALAR_REDUCTION)
            store_at(builder, start, partial.offset, identity_of(partial.scalar->reduction, partial.type));
    return start;
}

static LLVMValueRef build_takes(Builder *builder, Reduction reduction, LLVMValueRef candidate, LLVMValueRef old)
{
    if (is_floating(LLVMTypeOf(old)))
        return LLVMBuildFCmp(builder->ir, (LLVMRealPredicate)reduction.predicate, candidate, old, "");
    return LLVMBuildICmp(builder->ir, (LLVMIntPredicate)reduction.predicate, candidate, old, "");
}

static LLVMValueRef build_fold(Builder *builder, Reduction reduction, LLVMValueRef earlier, LLVMValueRef later)
{
    static const LLVMOpcode codes[][2] = {[OP_SUM] = {LLVMAdd, LLVMFAdd},
                                          [OP_PRODUCT] = {LLVMMul, LLVMFMul},
                                          [OP_AND] = {LLVMAnd},
                                          [OP_OR] = {LLVMOr},
                                          [OP_XOR] = {LLVMXor}};
    if (reduction.intrinsic)
        return build_intrinsic(builder, reduction.intrinsic, LLVMTypeOf(later), (LLVMValueRef[]){earlier, later}, 2);
    if (reduction.predicate)
        return LLVMBuildSelect(builder->ir, build_takes(builder, reduction, later, earlier), later, earlier, "");
    return LLVMBuildBinOp(builder->ir, codes[reduction.op][is_floating(LLVMTypeOf(later))], earlier, later, "");
}

static LLVMValueRef has_flag(Builder *builder, LLVMValueRef record, const Partial *partial, unsigned flag)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(builder->context);
    LLVMValueRef flags = load_at(builder, byte, record, partial->flag_offset);
    return LLVMBuildIsNotNull(builder->ir, LLVMBuildAnd(builder->ir, flags, LLVMConstInt(byte, flag, false), ""), "");
}

static const Partial *partial_of(const Partials *partials, const Scalar *scalar)
{
    const Partial *partial = partials->list.items;
    while (partial->scalar != scalar)
        partial++;
    return partial;
}

static LLVMValueRef build_combined(Builder *builder, const Partials *partials, const Partial *partial)
{
    LLVMValueRef total = LLVMGetParam(builder->function, 0), block = LLVMGetParam(builder->function, 1);
    const Scalar *scalar = partial->scalar;
    LLVMValueRef earlier = load_at(builder, partial->type, total, partial->offset);
    LLVMValueRef later = load_at(builder, partial->type, block, partial->offset);
    if (partial->flag_offset < 0)
        return build_fold(builder, scalar->reduction, earlier, later);
    LLVMValueRef takes = has_flag(builder, block, partial, FLAG_SET);
    if (scalar->kind == SCALAR_POSITION) {
        const Partial *extreme = partial_of(partials, scalar->extreme);
        LLVMValueRef found = load_at(builder, extreme->type, block, extreme->offset);
        LLVMValueRef wins = build_takes(builder, scalar->extreme->reduction, found,
                                        load_at(builder, extreme->type, total, extreme->offset));
        takes = LLVMBuildAnd(builder->ir, takes, wins, "");
    } else if (scalar->kind == SCALAR_REDUCTION) {
        /* Where a NaN is taken it wipes out all that came before, as in `m = m > x ? m : x`. */
        LLVMValueRef wins = build_takes(builder, scalar->reduction, later, earlier);
        takes = LLVMBuildAnd(builder->ir, takes,
                             LLVMBuildOr(builder->ir, wins, has_flag(builder, block, partial, FLAG_UNORDERED), ""), "");
    }
    return LLVMBuildSelect(builder->ir, takes, later, earlier, "");
}

static Builder *begin_helper(Nest *nest, const char *suffix, int words)
{
    LLVMValueRef model = nest->extract->host;
    const char *name = arena_format(nest->arena, "%s.%s", symbol_name(nest->extract->function), suffix);
    return begin_function(nest->arena, model, name, procedure_type(model, 2, words));
}

LLVMValueRef build_combine(Nest *nest, const Partials *partials, Combining way)
{
    Builder *builder = begin_helper(nest, "combine", 0);
    if (way == COMBINE_ON_DEVICE)
        mark_for_device(builder->function);

    Values combined = {0};
    EACH (partial, partials->list)
        PUSH(nest->arena, combined, build_combined(builder, partials, &partial));
    for (int i = 0; i < combined.count; i++)
        store_at(builder, LLVMGetParam(builder->function, 0), partials->list.items[i].offset, combined.items[i]);
    LLVMTypeRef byte = LLVMInt8TypeInContext(builder->context);
    EACH (partial, partials->list) {
        if (way == COMBINE_INTO_TOTAL || partial.flag_offset < 0)
            continue;
        LLVMValueRef earlier = load_at(builder, byte, LLVMGetParam(builder->function, 0), partial.flag_offset);
        LLVMValueRef later = load_at(builder, byte, LLVMGetParam(builder->function, 1), partial.flag_offset);
        store_at(builder, LLVMGetParam(builder->function, 0), partial.flag_offset,
                 LLVMBuildOr(builder->ir, earlier, later, ""));
    }
    LLVMBuildRetVoid(builder->ir);
    return builder->function;
}

LLVMValueRef build_array_step(Nest *nest, const Copy *copy, bool merges)
{
    Builder *builder = begin_helper(nest, merges ? "merge" : "clear", 1);
    LLVMValueRef size = LLVMGetParam(builder->function, 2), identity = identity_of(copy->reduction, copy->element);
    int64_t width = store_size(builder->module, copy->element);
    LLVMBasicBlockRef entry = current_block(builder), header = new_block(builder, "element");
    LLVMBuildBr(builder->ir, header);
    build_in(builder, header);
    LLVMValueRef offset = build_phi(builder, constant_word(builder, 0), entry, NULL, NULL);
    LLVMValueRef next = LLVMBuildNSWAdd(builder->ir, offset, constant_word(builder, width), "");
    LLVMBasicBlockRef done = begin_if(builder, LLVMBuildICmp(builder->ir, LLVMIntSLE, next, size, ""));
    LLVMValueRef own = offset_pointer(builder, LLVMGetParam(builder->function, 1), offset);
    if (merges) {
        /* An element that no iteration has touched may not even exist. */
        LLVMTypeRef bits = LLVMIntTypeInContext(builder->context, (unsigned)width * 8);
        LLVMValueRef value = load_at(builder, copy->element, own, 0);
        LLVMValueRef is_touched = LLVMBuildICmp(builder->ir, LLVMIntNE, LLVMBuildBitCast(builder->ir, value, bits, ""),
                                                LLVMBuildBitCast(builder->ir, identity, bits, ""), "");
        LLVMBasicBlockRef after = begin_if(builder, is_touched);
        LLVMValueRef original = offset_pointer(builder, LLVMGetParam(builder->function, 0), offset);
        store_at(builder, original, 0,
                 build_fold(builder, copy->reduction, load_at(builder, copy->element, original, 0), value));
        end_if(builder, after);
    } else {
        store_at(builder, own, 0, identity);
    }
    LLVMBasicBlockRef latch = current_block(builder);
    LLVMAddIncoming(offset, &next, &latch, 1);
    LLVMBuildBr(builder->ir, header);
    build_in(builder, done);
    LLVMBuildRetVoid(builder->ir);
    return builder->function;
}

#include "transform/builder.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { RECORD_ALIGNMENT = 16 };

static void release_builder(void *builder)
{
    LLVMDisposeBuilder(builder);
}

static void release_mapping(void *mapping)
{
    bridge_mapping_free(mapping);
}

Builder *builder_for(Arena *arena, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    Builder *builder = NEW(arena, Builder);
    *builder = (Builder){arena,
                         LLVMGetGlobalParent(function),
                         context,
                         function,
                         LLVMCreateBuilderInContext(context),
                         LLVMInt64TypeInContext(context),
                         LLVMPointerTypeInContext(context, 0)};
    arena_defer(arena, release_builder, builder->ir);
    return builder;
}

BridgeMapping *mapping_new(Arena *arena)
{
    BridgeMapping *mapping = bridge_mapping_new();
    arena_defer(arena, release_mapping, mapping);
    return mapping;
}

Builder *begin_function(Arena *arena, LLVMValueRef model, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(model), name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    bridge_copy_target_attributes(model, function);
    mark_generated(function);
    if (LLVMHasPersonalityFn(model))
        LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(model));
    Builder *builder = builder_for(arena, function);
    begin_block(builder, "entry");
    return builder;
}

LLVMTypeRef procedure_type(LLVMValueRef model, int pointers, int words)
{
    LLVMContextRef context = LLVMGetValueContext(model);
    LLVMTypeRef parameters[8];
    for (int i = 0; i < pointers + words; i++)
        parameters[i] = i < pointers ? LLVMPointerTypeInContext(context, 0) : LLVMInt64TypeInContext(context);
    return LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, (unsigned)(pointers + words), false);
}

LLVMBasicBlockRef new_block(Builder *builder, const char *name)
{
    return LLVMAppendBasicBlockInContext(builder->context, builder->function, name);
}

LLVMBasicBlockRef begin_block(Builder *builder, const char *name)
{
    build_in(builder, new_block(builder, name));
    return current_block(builder);
}

LLVMBasicBlockRef current_block(const Builder *builder)
{
    return LLVMGetInsertBlock(builder->ir);
}

void build_in(Builder *builder, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(builder->ir, block);
}

void build_before(Builder *builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder->ir, instruction);
    if (LLVMInstructionGetDebugLoc(instruction))
        LLVMSetCurrentDebugLocation2(builder->ir, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

void build_after_phis(Builder *builder, LLVMBasicBlockRef block)
{
    build_before(builder, first_after_phis(block));
}

LLVMBasicBlockRef begin_if(Builder *builder, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = new_block(builder, "then"), after = new_block(builder, "after");
    LLVMBuildCondBr(builder->ir, condition, then, after);
    build_in(builder, then);
    return after;
}

void end_if(Builder *builder, LLVMBasicBlockRef after)
{
    LLVMBuildBr(builder->ir, after);
    build_in(builder, after);
}

Count begin_count(Builder *builder, LLVMValueRef begin, LLVMValueRef end, LLVMValueRef step)
{
    LLVMBasicBlockRef before = current_block(builder), header = new_block(builder, "count");
    LLVMBuildBr(builder->ir, header);
    build_in(builder, header);
    LLVMValueRef counter = build_phi(builder, begin, before, NULL, NULL);
    return (Count){counter, step, begin_if(builder, build_is_less(builder, counter, end))};
}

LLVMValueRef end_count(Builder *builder, Count count)
{
    LLVMValueRef next = build_sum(builder, count.counter, count.step);
    LLVMBasicBlockRef latch = current_block(builder);
    LLVMAddIncoming(count.counter, &next, &latch, 1);
    LLVMValueRef back_edge = LLVMBuildBr(builder->ir, block_of(count.counter));
    build_in(builder, count.after);
    return back_edge;
}

void add_loop_property(const Builder *builder, LLVMValueRef back_edge, const char *name, LLVMMetadataRef value)
{
    LLVMMetadataRef property[] = {LLVMMDStringInContext2(builder->context, name, strlen(name)), value};
    bridge_add_loop_property(back_edge, LLVMMDNodeInContext2(builder->context, property, value ? 2 : 1));
}

void forbid_unrolling(const Builder *builder, LLVMValueRef back_edge)
{
    add_loop_property(builder, back_edge, "llvm.loop.unroll.disable", NULL);
}

LLVMValueRef build_sum(Builder *builder, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildNSWAdd(builder->ir, a, b, "");
}

LLVMValueRef build_difference(Builder *builder, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildNSWSub(builder->ir, a, b, "");
}

LLVMValueRef build_multiple(Builder *builder, LLVMValueRef value, int64_t factor)
{
    return factor == 1 ? value : LLVMBuildNSWMul(builder->ir, value, constant_word(builder, factor), "");
}

LLVMValueRef build_is_less(Builder *builder, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildICmp(builder->ir, LLVMIntSLT, a, b, "");
}

LLVMValueRef constant_word(const Builder *builder, int64_t value)
{
    return LLVMConstInt(builder->word, (unsigned long long)value, true);
}

LLVMValueRef constant_truth(const Builder *builder, bool truth)
{
    return LLVMConstInt(LLVMInt1TypeInContext(builder->context), truth, false);
}

LLVMValueRef constant_global(Builder *builder, LLVMValueRef initializer)
{
    LLVMValueRef global = LLVMAddGlobal(builder->module, LLVMTypeOf(initializer), "heddle.data");
    LLVMSetInitializer(global, initializer);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global, true);
    return global;
}

LLVMValueRef constant_string(Builder *builder, const char *text)
{
    return constant_global(builder, LLVMConstStringInContext2(builder->context, text, strlen(text), false));
}

LLVMValueRef constant_record(const Builder *builder, Values fields)
{
    return LLVMConstStructInContext(builder->context, fields.items, (unsigned)fields.count, false);
}

LLVMValueRef build_variable(Builder *builder, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(builder->function);
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(builder->context);
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(at_entry, type, "");
    LLVMDisposeBuilder(at_entry);
    return variable;
}

LLVMValueRef build_record(Builder *builder, int64_t size)
{
    LLVMValueRef record =
        build_variable(builder, LLVMArrayType2(LLVMInt8TypeInContext(builder->context), (uint64_t)size));
    LLVMSetAlignment(record, RECORD_ALIGNMENT);
    return record;
}

LLVMValueRef offset_pointer(Builder *builder, LLVMValueRef pointer, LLVMValueRef bytes)
{
    if (LLVMIsAConstant(bytes) && LLVMIsNull(bytes))
        return pointer;
    return LLVMBuildGEP2(builder->ir, LLVMInt8TypeInContext(builder->context), pointer, &bytes, 1, "");
}

static const char device_mark[] = "heddle-device";

void mark_for_device(LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, device_mark, "");
}

bool is_for_device(LLVMValueRef function)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, device_mark, sizeof device_mark - 1) !=
           NULL;
}

/* A device would take an unaligned word byte by byte, and Heddle's records and arrays are aligned anyway. */
void assume_least_alignment(const Builder *builder, LLVMValueRef access)
{
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(builder->module), accessed_type(access));
    LLVMSetAlignment(access, !is_for_device(builder->function) ? 1
                             : natural < sizeof(int64_t)       ? natural
                                                               : sizeof(int64_t));
}

LLVMValueRef load_at(Builder *builder, LLVMTypeRef type, LLVMValueRef record, int64_t offset)
{
    LLVMValueRef load =
        LLVMBuildLoad2(builder->ir, type, offset_pointer(builder, record, constant_word(builder, offset)), "");
    assume_least_alignment(builder, load);
    return load;
}

LLVMValueRef store_at(Builder *builder, LLVMValueRef record, int64_t offset, LLVMValueRef value)
{
    LLVMValueRef store =
        LLVMBuildStore(builder->ir, value, offset_pointer(builder, record, constant_word(builder, offset)));
    assume_least_alignment(builder, store);
    return store;
}

LLVMValueRef build_call(Builder *builder, LLVMValueRef function, LLVMValueRef *arguments, int count)
{
    LLVMValueRef call =
        LLVMBuildCall2(builder->ir, LLVMGlobalGetValueType(function), function, arguments, (unsigned)count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef forward_call(Builder *builder, LLVMValueRef function)
{
    LLVMValueRef *arguments = NEW_ARRAY(builder->arena, LLVMValueRef, LLVMCountParams(builder->function));
    LLVMGetParams(builder->function, arguments);
    return build_call(builder, function, arguments, (int)LLVMCountParams(builder->function));
}

LLVMValueRef build_intrinsic(Builder *builder, const char *name, LLVMTypeRef overload, LLVMValueRef *arguments,
                             int count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return build_call(builder, LLVMGetIntrinsicDeclaration(builder->module, id, &overload, overload != NULL), arguments,
                      count);
}

LLVMValueRef call_external(Builder *builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments, int count)
{
    LLVMTypeRef *parameters = NEW_ARRAY(builder->arena, LLVMTypeRef, count);
    for (int i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, (unsigned)count, false);
    LLVMValueRef function = LLVMGetNamedFunction(builder->module, name);
    if (!function) {
        function = LLVMAddFunction(builder->module, name, type);
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind");
    }
    return LLVMBuildCall2(builder->ir, type, function, arguments, (unsigned)count, "");
}

LLVMValueRef build_copy(Builder *builder, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInstructionSetDebugLoc(copy, NULL);
    LLVMSetMetadata(copy, metadata_kind(copy, "DIAssignID"), NULL);
    LLVMInsertIntoBuilder(builder->ir, copy);
    return copy;
}

LLVMValueRef build_phi(Builder *builder, LLVMValueRef a, LLVMBasicBlockRef from_a, LLVMValueRef b,
                       LLVMBasicBlockRef from_b)
{
    LLVMValueRef phi = LLVMBuildPhi(builder->ir, LLVMTypeOf(a), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){a, b}, (LLVMBasicBlockRef[]){from_a, from_b}, b ? 2 : 1);
    return phi;
}

void move_before(LLVMValueRef instruction, LLVMValueRef next)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(next));
    LLVMPositionBuilderBefore(builder, next);
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(builder, instruction);
    LLVMDisposeBuilder(builder);
}

void redirect(Builder *builder, LLVMBasicBlockRef block, LLVMBasicBlockRef target)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    bool is_kept = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(end, i);
        if ((successor != target || is_kept) && LLVMGetBasicBlockParent(successor) == builder->function &&
            LLVMIsAPHINode(LLVMGetFirstInstruction(successor)) &&
            incoming_from(LLVMGetFirstInstruction(successor), block))
            bridge_remove_predecessor(successor, block);
        is_kept |= successor == target;
    }
    if (LLVMGetFirstUse(end))
        LLVMReplaceAllUsesWith(end, LLVMGetPoison(LLVMTypeOf(end)));
    LLVMInstructionEraseFromParent(end);
    build_in(builder, block);
    if (target)
        LLVMBuildBr(builder->ir, target);
    else
        LLVMBuildUnreachable(builder->ir);
}

LLVMValueRef mapped_value(BridgeMapping *mapping, LLVMValueRef value)
{
    LLVMValueRef copy = bridge_mapped(mapping, value);
    return copy ? copy : value;
}

LLVMBasicBlockRef mapped_block(BridgeMapping *mapping, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(bridge_mapped(mapping, LLVMBasicBlockAsValue(block)));
}

unsigned metadata_kind(LLVMValueRef any, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(any), name, (unsigned)strlen(name));
}

void attach_mark(LLVMValueRef instruction, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    LLVMSetMetadata(instruction, metadata_kind(instruction, name),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool bears_mark(LLVMValueRef instruction, const char *name)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, name)) != NULL;
}

LLVMValueRef build_descriptor_global(Builder *builder, Values fields)
{
    LLVMValueRef descriptor = constant_global(builder, constant_record(builder, fields));
    LLVMSetGlobalConstant(descriptor, false);
    return descriptor;
}

/* Puts a stage's pieces into their frame, as a module of its own. */
#include "bridge/modules.h"
#include "transform/device/device.h"

#include <llvm-c/BitReader.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "heddle_frames: .incbin \"" HEDDLE_FRAMES "\"\n"
        "heddle_frames_end:\n"
        ".popsection\n");
extern __attribute__((visibility("hidden"))) const char heddle_frames[], heddle_frames_end[];

enum { LEAST_CAPABILITY = 75, TENSOR_CAPABILITY = 90 };

typedef struct {
    const char *name;
    int capability, least_blocks; /* that a processor should hold at once, or 0 */
    int64_t shared_bytes, tile_side;
} Frame;

static Frame usual_frame(const Stage *stage)
{
    const FrameTraits *traits = &stage->traits;
    if (stage->kind != HEDDLE_CONTRACTION)
        return (Frame){stage->kind == HEDDLE_WAVEFRONT       ? "heddle_wavefront"
                       : stage->kind == HEDDLE_ORDERED_SWEEP ? "heddle_ordered_sweep"
                                                             : "heddle_sweep",
                       LEAST_CAPABILITY, 0,
                       (traits->partial_words + traits->reports_errno) * (int64_t)sizeof(int64_t) * HEDDLE_BLOCK /
                           HEDDLE_WARP};
    int64_t size = store_size(stage->statement->contraction->module, LLVMTypeOf(stage->statement->accumulator.before));
    int64_t panels = traits->operand_counts[ROWS] + traits->operand_counts[COLUMNS];
    return (Frame){size == sizeof(int32_t) ? "heddle_narrow_contraction" : "heddle_contraction", LEAST_CAPABILITY,
                   panels == 2 ? 2 : 1, 2 * panels * PANEL_DEPTH * (TILE_ROW_BYTES + (PANEL_PADDING * size)),
                   TILE_ROW_BYTES / size};
}

/* What stands in the device's module for a constant or a declaration of the host's. */
static LLVMValueRef own_version(void *context, LLVMValueRef global)
{
    LLVMModuleRef module = context;
    LLVMValueRef own = LLVMIsAFunction(global) ? LLVMGetNamedFunction(module, symbol_name(global)) : NULL;
    if (own || LLVMGetGlobalParent(global) == module)
        return own ? own : global;
    if (LLVMIsAFunction(global))
        return LLVMAddFunction(module, symbol_name(global), LLVMGlobalGetValueType(global));
    own = LLVMAddGlobal(module, LLVMGlobalGetValueType(global), "table");
    LLVMSetInitializer(own, LLVMGetInitializer(global));
    LLVMSetAlignment(own, LLVMGetAlignment(global));
    LLVMSetGlobalConstant(own, true);
    LLVMSetLinkage(own, LLVMInternalLinkage);
    return own;
}

static void add_piece(Arena *arena, LLVMModuleRef module, Piece piece)
{
    LLVMValueRef copy = bridge_clone_function(mapping_new(arena), piece.function),
                 declaration = LLVMGetNamedFunction(module, piece.name);
    LLVMSetPersonalityFn(copy, NULL);
    bridge_move_global(copy, module);
    bridge_replace_globals(copy, own_version, module);
    LLVMReplaceAllUsesWith(declaration, copy);
    LLVMDeleteFunction(declaration);
}

static void set_traits(Builder *builder, LLVMModuleRef module, FrameTraits traits)
{
    enum { WORDS = sizeof traits / sizeof(int64_t) };
    int64_t words[WORDS];
    LLVMValueRef values[WORDS], declaration = LLVMGetNamedGlobal(module, "heddle_traits");
    memcpy(words, &traits, sizeof traits);
    for (int i = 0; i < WORDS; i++)
        values[i] = constant_word(builder, words[i]);
    LLVMValueRef constant = LLVMAddGlobal(module, LLVMArrayType2(builder->word, WORDS), "traits");
    LLVMSetInitializer(constant, LLVMConstArray2(builder->word, values, WORDS));
    LLVMSetGlobalConstant(constant, true);
    LLVMSetAlignment(constant, sizeof(int64_t));
    LLVMSetLinkage(constant, LLVMInternalLinkage);
    LLVMReplaceAllUsesWith(declaration, constant);
}

static void release_module(void *module)
{
    LLVMDisposeModule(module);
}

static LLVMModuleRef frame_pieces(Builder *builder, const Stage *stage, Frame frame, bool is_simulated)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        heddle_frames, (uintptr_t)heddle_frames_end - (uintptr_t)heddle_frames, "frames", false);
    LLVMModuleRef module;
    LLVMParseBitcodeInContext2(builder->context, bitcode, &module);
    LLVMDisposeMemoryBuffer(bitcode);
    arena_defer(builder->arena, release_module, module);
    static const char entry[] = "heddle_kernel_frame";
    LLVMSetValueName2(LLVMGetNamedFunction(module, frame.name), entry, sizeof entry - 1);
    EACH (piece, stage->pieces)
        add_piece(builder->arena, module, piece);
    FrameTraits traits = stage->traits;
    traits.is_simulated = is_simulated;
    set_traits(builder, module, traits);
    return module;
}

static LLVMValueRef build_code(Builder *builder, DevicePlan *device, const Stage *stage, Frame frame)
{
    bool is_simulated = device->plan.nest->program->surroundings.device == DEVICE_SIMULATED;
    int64_t call_bytes = device->last_piece->environment_size;
    LLVMValueRef image = LLVMConstNull(builder->pointer);
    if (frame.name) {
        LLVMModuleRef module = frame_pieces(builder, stage, frame, is_simulated);
        image = is_simulated
                    ? emit_simulated(builder, module, call_bytes, frame.shared_bytes || stage->kind == HEDDLE_WAVEFRONT)
                    : emit_ptx(builder, module, frame.capability, call_bytes, frame.least_blocks);
    }
    LLVMValueRef fields[] = {image, constant_word(builder, frame.capability),
                             constant_word(builder, frame.shared_bytes), constant_word(builder, frame.tile_side)};
    return image ? constant_record(builder, (Values){fields, COUNT(fields)}) : NULL;
}

LLVMValueRef build_codes(Builder *builder, DevicePlan *device, const Stage *stage)
{
    const Frame tensors = {"heddle_tensor_contraction", TENSOR_CAPABILITY, 1, 4 * sizeof(double) * TENSOR_PANEL,
                           TENSOR_SIDE};
    LLVMValueRef codes[] = {build_code(builder, device, stage, usual_frame(stage)),
                            build_code(builder, device, stage, stage->suits_tensor_cores ? tensors : (Frame){0})};
    if (codes[0] && codes[1])
        return constant_record(builder, (Values){codes, COUNT(codes)});
    device->obstacle = "LLVM cannot compile it for a device";
    return NULL;
}

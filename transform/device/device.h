/* A nest's way to a device: its mapping to a grid, the pieces of its kernels, their frames, and its launcher. */
#ifndef HEDDLE_TRANSFORM_DEVICE_DEVICE_H
#define HEDDLE_TRANSFORM_DEVICE_DEVICE_H

#include "runtime/device_abi.h"
#include "transform/contraction.h"
#include "transform/frames/pieces.h"
#include "transform/lower.h"

/* A function for a frame to call under `name`. */
typedef struct {
    const char *name;
    LLVMValueRef function;
} Piece;

/* One kernel: a statement, and the loops whose iterations are the points of its grid. */
typedef struct {
    Statement *statement;
    HeddleStageKind kind;
    int rank;
    Loop *loops[HEDDLE_STAGE_RANK];
    const Poly *coordinates[HEDDLE_STAGE_RANK];
    Interval box[HEDDLE_STAGE_RANK];
    isl_ast_node *body; /* what one point runs; none for a contraction */

    LIST(Piece) pieces;
    FrameTraits traits;
    bool suits_tensor_cores;
} Stage;

typedef struct {
    Plan plan; /* the first of each pair of its ends stands for a coordinate of the point */
    LIST(Stage) stages;
    const char *obstacle; /* why the nest stays on the host, or NULL */
    bool reports_errno;

    Kernel *last_piece; /* has the captures of all, and the size of the call */
    const Formula *bytes_per_thread;
} DevicePlan;

/* Maps the nest of a plain plan that launches it. The result lasts as long as the nest (mapping.c). */
DevicePlan *plan_device(const Plan *plain);
/* Why a nest cannot leave the program's own memory at all, or NULL (mapping.c). */
const char *obstacle_to_leaving(Nest *nest);
/* In words (mapping.c). */
const char *describe_mapping(const DevicePlan *device);
/* The stage that does most of the work (mapping.c). */
const Stage *main_stage(const DevicePlan *device);
bool is_rectangular(const Loop *loop);

/* Whether a kernel has no need of a section of the nest's memory (footprints.c). */
bool is_host_only(Nest *nest, const Section *section);
/* Fills in the HeddleSection with which `access` begins (footprints.c). */
void store_section_of(Evaluator *evaluator, LLVMValueRef access, const Section *section);
/* Fills in a HeddleFootprint with the sections that `is_wanted` marks, or with NULL all (footprints.c). */
void store_footprint(Evaluator *evaluator, LLVMValueRef footprint, const bool *is_wanted);

/* Builds the pieces of every stage in the host's module, or finds an obstacle. They are deleted with the nest
 * (pieces.c). */
void build_pieces(DevicePlan *device);
Kernel *begin_piece(DevicePlan *device);
void end_piece(DevicePlan *device, Stage *stage, Kernel *kernel, const char *name);
/* (contracting.c) */
bool fits_device(const Cut *cut, const Statement *statement, const Contraction *contraction);
void build_contraction_pieces(DevicePlan *device, Stage *stage);

/* Private arrays and reduction arrays (thread_copies.c). The first two may add guards. */
const char *obstacle_in_copies(Nest *nest);
/* Whether the iterations of an inner loop can each have private arrays of their own. */
bool can_have_thread_copies(Nest *nest, const Loop *loop);
void provide_thread_copies(DevicePlan *device, Kernel *kernel);

/* Makes a piece stand alone, with only what a device can run. Returns what stands in the way, or NULL (porting.c). */
const char *port_piece(Kernel *kernel, bool reports_errno);
/* The first step of that, which a kernel for ranks takes too (porting.c). */
const char *inline_callees(Kernel *kernel);
/* Gives a call of the mathematical library or an intrinsic its form for a device, or says why it has none (math.c). */
const char *port_call(Kernel *kernel, LLVMValueRef call, bool reports_errno);
/* The path of NVIDIA's mathematical library, or NULL (math.c). */
const char *find_libdevice(Arena *arena);
/* Makes every access to the host's memory go to its mirror. Returns what stands in the way, or NULL (mirroring.c). */
const char *mirror_accesses(Kernel *kernel);
bool mentions_global(LLVMValueRef constant);

/* The stage's HeddleCodes, as a constant; or NULL, with an obstacle (framing.c). */
LLVMValueRef build_codes(Builder *builder, DevicePlan *device, const Stage *stage);
/* These take a module with a frame named `heddle_kernel_frame`, and return a HeddleCode's image or NULL (emitting.c).
 */
LLVMValueRef emit_ptx(Builder *builder, LLVMModuleRef module, int capability, int64_t call_bytes, int least_blocks);
LLVMValueRef emit_simulated(Builder *builder, LLVMModuleRef module, int64_t call_bytes, bool synchronizes);

/* The HeddleDeviceNest; or NULL, with an obstacle (launching.c). */
LLVMValueRef build_device_descriptor(Builder *builder, DevicePlan *device, Lowered on_threads);

typedef LIST(Symbol *) Symbols;

/* A launch that leaves the calling thread's memory: on a device, on a cluster, or on a cluster's devices. */
typedef struct {
    const Kernel *kernel; /* for threads */
    const DevicePlan *device;
    LLVMValueRef descriptor;
    const char *appeals, *launch; /* the runtime's functions */
    /* Unless NULL, the launch needs these values, and the extract's arguments RESULT_SLOT_BYTES apart. */
    const Symbols *narrowing_inputs;
} Departure;

/* Finishes the launcher that `evaluator` has begun, and returns its gate (launching.c). */
LLVMValueRef lower_departure(Evaluator *evaluator, Departure departure);
/* Returns the gate that launches the nest on a device; or NULL, with an obstacle (launching.c). */
LLVMValueRef lower_device_plan(DevicePlan *device, Lowered on_threads);

#endif

/* The launch ABI's part for devices, under the rules of abi.h.
 *
 * A span begins with a launch on a device and ends with heddle_end_span. Within it, compiled code announces every
 * access of the host to memory that a device may hold. Outside it, host memory is the only truth. */
#ifndef HEDDLE_RUNTIME_DEVICE_ABI_H
#define HEDDLE_RUNTIME_DEVICE_ABI_H

#include "abi.h"
#include "device_call.h"

enum { HEDDLE_DEVICE_ABI_VERSION = 1 };

enum {
    HEDDLE_ACCESS_WRITES = 1,
    HEDDLE_ACCESS_COVERS = 2,    /* it is certain to write every byte */
    HEDDLE_ACCESS_SOLID = 4,     /* every byte belongs to the object, and none changes unannounced */
    HEDDLE_ACCESS_HOST_ONLY = 8, /* a kernel has it in its environment, or has a copy of its own */
    HEDDLE_ACCESS_BYTES_MOVE = 16,
    HEDDLE_ACCESS_ROWS_MOVE = 32,
};

enum { HEDDLE_MOTION_TERMS = 4 };

/* The values slope * x, where begin <= x < end is a loop's counter. */
typedef struct {
    int64_t slope, begin, end;
} HeddleTerm;

/* The offsets that are a sum of the rest and of one value from each term. Term d belongs to the loop at depth d + 1. */
typedef struct {
    HeddleTerm terms[HEDDLE_MOTION_TERMS];
    int64_t rest_begin, rest_end;
} HeddleMotion;

/* Where the bytes, or the entries of the first table, move with the root: iteration x stays within slope * x + rest. */
typedef struct {
    HeddleSection section;
    int64_t flags, slope, rest_begin, rest_end;
    const HeddleMotion *motions; /* on a cluster, unless NULL: one for each table, and then one for the bytes */
} HeddleAccess;

/* What the root's iterations begin <= x < end may touch. */
typedef struct {
    const HeddleAccess *accesses;
    int64_t count, begin, end;
    const struct HeddlePortion *portion; /* the runtime's own; NULL from compiled code */
} HeddleFootprint;

typedef enum {
    HEDDLE_SWEEP,          /* points in any order */
    HEDDLE_UNROLLED_SWEEP, /* the same with a short body */
    HEDDLE_ORDERED_SWEEP,  /* partial results are combined in the source's order */
    HEDDLE_WAVEFRONT,
    HEDDLE_CONTRACTION,
} HeddleStageKind;

/* A kernel. `image` is its PTX, or for the simulator a HeddleSimulatedKernel. */
typedef struct {
    const void *image;
    int64_t capability; /* the least that it needs, as in sm_75 */
    int64_t shared_bytes, tile_side;
} HeddleCode;

typedef struct {
    void (*entry)(const HeddleCall *call);
    int64_t call_bytes, synchronizes;
} HeddleSimulatedKernel;

/* A nest's stages run one after the other. */
typedef struct {
    int64_t kind, rank;
    int64_t depths[HEDDLE_STAGE_RANK]; /* of each dimension's loop, 1 for the root; 0 if it has none */
    HeddleCode codes[2];               /* the second, if it has an image, is better where it can run */
} HeddleDeviceStage;

typedef struct HeddleDriver HeddleDriver;
/* NULL if there is none, and `*why` then says why. */
typedef const HeddleDriver *HeddleDriverOpener(const char **why);

typedef struct {
    int64_t version;
    void *site; /* the runtime's own; starts as NULL */
    HeddleDriverOpener *open_driver;
    HeddleNest *on_threads;
    int64_t rank;
    HeddleSourceLoop loops[HEDDLE_MAX_RANK];
    HeddleCombine *combine;
    int64_t partial_size;
    int64_t reports_errno; /* a word after the partial results has it in its low byte; the greatest word is the last */
    int64_t stage_count;
    const HeddleDeviceStage *stages;
} HeddleDeviceNest;

typedef struct {
    int64_t begin[HEDDLE_STAGE_RANK], end[HEDDLE_STAGE_RANK];
} HeddleStageBox;

typedef struct {
    HeddleLaunch on_threads; /* with the work and the totals */
    HeddleFootprint footprint;
    const HeddleStageBox *boxes;
    HeddleCall *call;
    int64_t scratch_bytes, bytes_per_thread;
    const void *arguments;           /* for a HeddleNarrowing */
    const int64_t *narrowing_inputs; /* the values on which its answers depend, besides the indices */
} HeddleDeviceLaunch;

/* What a launch on threads means for the span and for the nests inside it. */
typedef enum {
    HEDDLE_THREADS_ANNOUNCED, /* its accesses are announced, or it is in no span */
    HEDDLE_THREADS_END_SPAN,
    HEDDLE_THREADS_AROUND_DEVICE,     /* some loops inside it can run on a device */
    HEDDLE_THREADS_INSTEAD_OF_DEVICE, /* all can */
} HeddleThreadsRole;

/* A program and each of its libraries have spans of their own. */
#pragma GCC visibility push(hidden)

/* Whether the calling thread is in a span. Outside one, the five functions after it do nothing. */
extern _Thread_local int64_t heddle_in_span;
/* The host is about to read these bytes. */
void heddle_get_actual(const void *address, int64_t size);
/* The same up to a zero byte. The pointer need not be valid. */
void heddle_get_actual_string(const char *string);
/* The host is about to overwrite these bytes, or their life ends. */
void heddle_actual(const void *address, int64_t size);
/* The same for a block from `malloc`, or NULL. With `is_read`, its contents are needed first. */
void heddle_release_block(void *block, int64_t is_read);
void heddle_end_span(void);

/* The host is about to run a loop. */
void heddle_announce(const HeddleFootprint *footprint);
/* The host is about to follow the tables of these sections. */
void heddle_announce_tables(const HeddleSection *sections, int64_t count);
/* heddle_scan, for indices that a device may hold. */
int64_t heddle_scan_actual(const char *base, const HeddleRange *range, int64_t width, int64_t flags,
                           int64_t extremes[2]);
/* The same, remembered until the span ends or they are written. Every write to them must be announced. */
int64_t heddle_scan_once(const char *base, const HeddleRange *range, int64_t width, int64_t flags, int64_t extremes[2]);

/* Outside a span: whether it is worth testing the guards of a launch with that much work. */
int64_t heddle_device_appeals(HeddleDeviceNest *nest, int64_t work);
/* Starts the launch and returns 1, in a span. Or else announces it as a loop of the host, and returns 0. */
int64_t heddle_launch_on_device(HeddleDeviceNest *nest, const HeddleDeviceLaunch *launch);
/* Returns 1 if the launch is better left to the nests inside it. Otherwise makes host memory fit for it. */
int64_t heddle_threads_yield(HeddleDriverOpener *open_driver, int64_t role, int64_t work, int64_t trips);

HeddleDriverOpener heddle_open_cuda, heddle_open_simulator;

#pragma GCC visibility pop

#endif

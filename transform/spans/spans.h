/* The spans of a program: where data may be on a device, and what the host must announce there.
 *
 * A span starts around one nest, and is widened in three steps: over the code up to its neighbours, out of the loops
 * around it, and from its function to the callers. It ends where the host may do what cannot be known. */
#ifndef HEDDLE_TRANSFORM_SPANS_SPANS_H
#define HEDDLE_TRANSFORM_SPANS_SPANS_H

#include "analysis/device_memory.h"
#include "analysis/findings.h"
#include "transform/canonical.h"
#include "transform/lower.h"

/* A nest that may run on a device. */
typedef struct {
    LLVMBasicBlockRef preheader;
    json_object *entry; /* in the findings */
    bool is_wide;       /* its threads have little to do each */
} Region;

typedef enum {
    TOUCH_READ,
    TOUCH_READ_STRING,
    TOUCH_OVERWRITE,
    TOUCH_UPDATE,
    TOUCH_FREE,    /* of a block from `malloc` */
    TOUCH_MOVE,    /* the same, after it is read */
    TOUCH_UNSTACK, /* the stack's pointer goes back up to `pointer`, or with NULL to where the function found it */
    TOUCH_ANYTHING,
    TOUCH_NOTHING_MORE /* the program ends, and nothing is read afterwards */
} TouchKind;

/* What the host does to memory that a device may hold. The size is the product of `bytes` and the factors. */
typedef struct {
    TouchKind kind;
    LLVMValueRef instruction, pointer;
    int64_t bytes;
    LLVMValueRef factors[2];
    bool comes_after; /* the instruction, which makes the pointer */
} Touch;

typedef LIST(Touch) Touches;

/* A loop that is announced as a whole. Its gate takes the extract's arguments. */
typedef struct {
    LLVMBasicBlockRef preheader;
    Gate gate;
    LLVMMetadataRef location;
    bool writes;
    bool has_windows; /* its gate's last argument gets what heddle_announce_in_windows answers */
} Announcement;

typedef struct {
    Program *program;
    const Canonicalizer *canonicalizer;
    DeviceMemory memory;
    LIST(Region *) regions;
    Map region_at; /* preheader -> Region */
    Map flows;     /* function -> its BridgeFlow, before any is changed */

    Map copying, scattering; /* on a cluster, the calls after which other ranks may own the target */

    Map gated;     /* the preheaders of loops that may be launched */
    Map announced; /* the blocks of loops that need no announcements inside */
    LIST(Announcement) announcements;
    bool is_spliced;

    Map open_blocks;  /* that may be entered within a span */
    Map open_ends;    /* that may be left within one */
    Values functions; /* that have such blocks */
} Spans;

/* Notes a nest for a device (widening.c). */
void add_region(Spans *spans, Nest *nest, json_object *entry, bool is_wide);
/* Finds the open blocks, and until the gates are spliced the loops that are announced as a whole (widening.c). */
void widen_spans(Spans *spans);
/* The touches of a block that is entered within a span or not, and its calls within one. Returns whether it may be left
 * within one (widening.c). */
bool walk_block(Spans *spans, LLVMBasicBlockRef block, bool is_open, Touches *touches, Values *calls);
/* Notes that a span may begin in the function, and so in its callers. */
void mark_launching(Spans *spans, LLVMValueRef function);
bool is_launching(const Spans *spans, LLVMValueRef function);
/* Whether a span goes on in the function's callers. */
bool returns_open(Spans *spans, LLVMValueRef function);
BridgeFlow *flow_in(Spans *spans, LLVMValueRef function);
/* Whether the loop has a region inside it, or calls a function that has one. */
bool launches_inside(const Spans *spans, BridgeLoop *loop);

/* Appends what one instruction touches, calls of the program's own functions aside (touches.c). */
void find_touches(Spans *spans, LLVMValueRef instruction, Touches *touches);

/* Arranges for a loop to be announced as a whole, if it can be; `is_region` says that its launcher does that
 * (host_loops.c). */
void announce_loop(Spans *spans, BridgeLoop *loop, bool is_region);
/* Tells a loop's gates for threads what their launch means for the span (host_loops.c). */
void assign_role(Spans *spans, const Splice *site);

/* Finds the calls that may leave their target with other ranks, which the host must then know (delegating.c). */
void find_delegated_writes(Spans *spans);
/* Whether the touch is of a call that the cluster's runtime can make, and announces itself (delegating.c). */
bool is_delegated(const Spans *spans, Touch touch);
/* Hands that call over. The builder stands before it (delegating.c). */
void delegate(Builder *builder, LLVMValueRef call);

/* Calls the announcements of loops, before the gates are spliced; and the rest, after that (bracketing.c). */
void bracket_loops(const Spans *spans);
void bracket_accesses(Spans *spans);

/* Adds each region's span, and the host's transfers, to the findings (reporting.c). */
void describe_spans(Spans *spans, Findings *findings);

#endif

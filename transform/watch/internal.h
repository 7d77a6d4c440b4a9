/* What the files of this folder share. */
#ifndef HEDDLE_TRANSFORM_WATCH_INTERNAL_H
#define HEDDLE_TRANSFORM_WATCH_INTERNAL_H

#include "bridge/declarations.h"
#include "bridge/fortran.h"
#include "bridge/hooks.h"
#include "runtime/watch_abi.h"
#include "transform/directives/markers.h"

enum {
    WATCH_LOOPS = 1,
    WATCH_READS = 2,
    WATCH_WRITES = 4,
    WATCH_VARIABLES = 8,
    WATCH_LOCALS = 16,
    WATCH_DIRECTIVES = 32,
    WATCH_MARKED = 64
};

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    unsigned events;
    Markers markers;
    Map directives; /* marker -> its record */
    Map texts;      /* constant -> the global that holds it */
    Values sites;
} Watch;

typedef struct {
    BridgeLoop *loop;
    LLVMValueRef counter; /* its variable, or NULL */
    LLVMValueRef advance; /* the store that steps it */
    LLVMValueRef test;    /* the branch that decides on an iteration before any of its work, or NULL */
    HeddleLoopKind kind;
    int level, depth;
    bool is_watched;
    bool counts_trips; /* as a DO loop does, whose `advance` may come first in an iteration */
} SourceLoop;

/* One function. All is found before anything is added to it. */
typedef struct {
    Watch *watch;
    Arena *arena;
    Builder *builder;
    BridgeFlow *flow;
    Values code;   /* the instructions, but for those of markers */
    Map is_marker; /* of blocks */
    Map variables; /* address -> its debug variable */
    Map declared;  /* address -> the instruction before which it is declared */
    LIST(SourceLoop *) loops;
    Map loop_of;      /* BridgeLoop -> SourceLoop */
    Map is_unwatched; /* of accesses, and of local variables */
    Map is_numbered;  /* of the values that come from the thread's number */
    bool has_marks, is_fortran, passes_thread_number;
    Map is_edge;             /* of the blocks that were put on edges */
    LLVMValueRef subscripts; /* the record that every access fills in */
} Body;

/* Records and calls (records.c) */

LLVMValueRef text_constant(Watch *watch, Builder *builder, const char *text);
/* A record that begins with `state` and `place`, and goes on with `fields`. */
LLVMValueRef place_record(Watch *watch, Builder *builder, Position position, LLVMValueRef *fields, int count);
/* Calls heddle_watch_NAME. */
void call_hook(Builder *builder, const char *name, LLVMValueRef *arguments, int count);
LLVMValueRef as_word(Builder *builder, LLVMValueRef integer);
const char *text_of(Arena *arena, BridgeText text);
HeddleValueKind value_kind(LLVMMetadataRef type);

/* Each returns whether there is such a place, and if so moves the builder there. */
bool build_on_edge(Body *body, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
bool build_after(Body *body, LLVMValueRef instruction);

/* Calls the hook with `record` on each way out of the blocks. */
void call_at_exits(Body *body, BasicBlocks blocks, const char *name, LLVMValueRef record);

/* Addresses in the source's words (paths.c) */

typedef struct {
    const char *name, *spelling;
    LLVMMetadataRef type; /* of what is there, or NULL */
    LLVMValueRef base;
    Values subscripts;
    int first_own_subscript;
    int64_t flags;
} Path;

/* The way to `size` bytes at `pointer`. The subscripts are computed where the builder stands. */
Path path_to(Body *body, LLVMValueRef pointer, int64_t size);
/* The same in Fortran (fortran_paths.c). */
Path fortran_path_to(Body *body, LLVMValueRef pointer, int64_t size);
bool is_step(LLVMValueRef pointer);
/* The debug variable that is stored at `address`, or NULL. */
LLVMMetadataRef variable_at(const Body *body, LLVMValueRef address);
/* Its name, or an empty one. */
const char *name_at(const Body *body, LLVMValueRef address);

/* Fortran's descriptors (descriptors.c) */

bool is_descriptor(LLVMValueRef storage);
/* The one that it is a copy of, or else itself. */
LLVMValueRef original_descriptor(LLVMValueRef descriptor);
/* The one that gets a block from `malloc`, or NULL. */
LLVMValueRef descriptor_given(LLVMValueRef block);
/* That argument, if it is a descriptor and the callee is among the `names` in Flang's library; or NULL. */
LLVMValueRef described_by(LLVMValueRef call, const char *names, int argument);
LLVMValueRef build_described_data(Builder *builder, LLVMValueRef descriptor);
/* The bytes up to its first gap. */
LLVMValueRef build_described_size(Builder *builder, LLVMValueRef descriptor);

/* Loops (loops.c) */

void find_loops(Body *body);
/* The innermost watched loop around the block, or NULL. */
SourceLoop *watched_loop_of(const Body *body, LLVMBasicBlockRef block);
/* The stores at the start of an OpenMP iteration that derive the source's counters from its number. */
Values derived_counters(const Body *body, const SourceLoop *loop);
void watch_loop_exits(Body *body, Map *records);
void watch_loop_entries(Body *body, const Map *records);

/* Variables and heap blocks (lifetimes.c, heap.c) */

typedef struct {
    const char *name;
    Position position;
    LLVMMetadataRef type; /* of a heap block, that of one element */
    HeddleStorage storage;
    HeddleUpdate reduction;
} Birth;

void build_birth(Watch *watch, Builder *builder, Birth birth, LLVMValueRef address, LLVMValueRef size);
void watch_heap_call(Body *body, LLVMValueRef call);
void find_variables(Body *body);
void choose_variables(Body *body);
void watch_lifetimes(Body *body);
/* In the unit's constructor. */
void watch_globals(Watch *watch, Builder *builder);

/* Reads and writes (accesses.c) */

void watch_accesses(Body *body);
/* Lets other files know that `function` is watched. */
void announce_function(Watch *watch, LLVMValueRef function);

/* Formatted input (scanning.c) */

typedef struct {
    LLVMValueRef pointer;
    int64_t size; /* at most, of a text */
    bool is_text;
} Scanned;

typedef LIST(Scanned) ScannedList;

/* Returns whether the call is of `scanf` or its kin, and all that it stores is known. Appends that in its order. */
bool find_scanned(Arena *arena, LLVMValueRef call, ScannedList *items);

/* How values get from reads to writes (updates.c) */

/* The store of the same statement that uses what a load has read or a store has written, or NULL. */
LLVMValueRef store_fed_by(const Body *body, LLVMValueRef access);
HeddleUpdate update_of(const Body *body, LLVMValueRef store);
/* The operator of the OpenMP clause that has made this copy of a scalar, if that is a reduction. */
HeddleUpdate reduction_of_copy(const Body *body, LLVMValueRef copy);

/* Directives, assertions and OpenMP (marks.c, assertions.c, teams.c) */

/* NULL for NULL. */
SourceLoop *source_loop_of(const Body *body, const BridgeLoop *loop);
void watch_assertions(Body *body);
void follow_thread_number(Body *body, LLVMValueRef call);
void watch_team_call(Body *body, LLVMValueRef call);
/* Before any function is looked at. */
void separate_markers(Watch *watch);
void find_marks(Body *body);
void watch_marks(Body *body);
/* When all functions are done. */
void watch_directives(Watch *watch);

#endif

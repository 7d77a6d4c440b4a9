/* What the user asserts, and where the analysis takes it in place of a proof that has failed. */
#ifndef HEDDLE_ANALYSIS_ASSERTIONS_H
#define HEDDLE_ANALYSIS_ASSERTIONS_H

#include "analysis/effects.h"
#include "analysis/nest.h"

typedef enum {
    ASSERT_INDEPENDENT,
    ASSERT_PRIVATE,
    ASSERT_REDUCTION,
    ASSERT_SEQUENTIAL,
    ASSERT_REGION,
    ASSERT_HOST_ONLY, /* keeps the loop off devices */
    ASSERT_BUFFERED,  /* exempts an array from what is asserted independent */
    ASSERT_HINT       /* only marks the loop */
} AssertionKind;

/* One clause of a `#pragma heddle` or of a DVMH directive, for one of its variables. */
typedef struct Assertion {
    AssertionKind kind;
    Operator op;
    const char *text;
    int line;
    bool is_directive;   /* of DVMH */
    bool means_variable; /* a pointer stands for itself, and not for its array */
    const char *promise; /* the position of a directive that expects the loop to run in parallel, or NULL */

    /* The variable in the host: where it is stored, or the phi that carries it, or the array that it points into. */
    LLVMValueRef address, phi, pointer;
    bool is_named, is_held_by_value;
    bool is_lost; /* the variable cannot be told from others */
    bool has_changed_extract;
} Assertion;

typedef LIST(Assertion *) Assertions;

/* What `-fheddle-assume` asserts of every loop. */
extern const Assertion assumed_in_bounds, assumed_no_overlap;

/* The properties of a loop that survive when it is copied or inlined. */
#define SEQUENTIAL_PROPERTY "heddle.sequential"
#define OUTSIDE_PROPERTY "heddle.outside_regions"

LLVMMetadataRef loop_property(LLVMContextRef context, const char *name);

Assertions assertions_on(const Program *program, const Extract *extract);

/* The loop's first assertion of that kind which covers the object, or NULL. */
const Assertion *assertion_about(const Nest *nest, AssertionKind kind, const Object *object);

/* Notes that the verdict rests on the assertion. Returns false for NULL. */
bool rest_on(Nest *nest, const void *assertion);

/* Whether a store of the extract's results is to the asserted variable. */
bool is_result_for(Program *program, const Extract *extract, const Assertion *assertion, LLVMValueRef store);

/* Whether a pragma forbids splitting or reordering the iterations of a loop of the nest. */
bool is_kept_sequential(const Loop *loop);

/* Adds a blocker if pragmas keep the root as it is, or for analyze_footprint any loop. Returns whether they do. */
bool check_pragmas(Nest *nest);

/* Whether a region's `targets` leave out devices. */
bool is_kept_on_host(const Nest *nest);

/* Whether the loop is one of those of a DVMH `parallel`. */
bool has_parallel_directive(const Program *program, const Extract *extract);

/* Whether such a directive allows the scalar's reduction to take its terms in any order. */
bool is_reduced_by_directive(const Nest *nest, const Scalar *scalar);

/* Each tells the user why a loop stays sequential, if a `parallel` directive has promised otherwise. */
void warn_of_disobedience(const Program *program, const Assertion *assertion, const char *why);
void warn_if_promised(const Program *program, BridgeLoop *loop, const char *why);

/* Whether a directive names the object as private. */
bool is_private_by_directive(const Nest *nest, const Object *object);

/* Whether `independent` names the object. Only then does the assertion go before copies, which may be needed. */
bool is_named_independent(const Nest *nest, const Object *object);

/* Each of these says whether an assertion settles the matter, and if so notes that the verdict rests on it. */

/* A call with unknown effects may run in any order. */
bool is_asserted_safe(Nest *nest, LLVMValueRef instruction, const Effects *effects);

/* A carried scalar is a reduction; sets its kind and operator. */
bool is_asserted_reduction(Nest *nest, Scalar *scalar);

/* Iterations can work on copies; sets what becomes of them, and drops the guards that failed proofs have added. */
bool is_asserted_copy(Nest *nest, Copy *copy, int guard_count);

/* No iteration touches an element that another one writes. */
bool is_asserted_independent(Nest *nest, const Object *object);

/* No run-time test needs to keep two objects, or the rows of one, apart. */
bool is_asserted_apart(Nest *nest, Object *written, Object *other);

/* Adds a blocker where the finished analysis contradicts an assertion that it has used, or cannot honour one. */
void check_assertions(Nest *nest);

/* Whether accesses within one iteration may meet in ways that the footprint does not show. */
bool has_unseen_conflicts(const Nest *nest);
/* Whether an assertion vouches for a call whose effects the footprint lacks. */
bool calls_unknown_code(const Nest *nest);

#endif

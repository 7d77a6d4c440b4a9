/* The rewrites. Each fills in the job's edits and title, or refuses. */
#ifndef HEDDLE_REWRITE_LOOPS_REWRITES_H
#define HEDDLE_REWRITE_LOOPS_REWRITES_H

#include "rewrite/loops/job.h"

void inline_calls(RewriteJob *job);
void propagate_expressions(RewriteJob *job);
void rename_locals(RewriteJob *job);
void split_struct_parameter(RewriteJob *job);
void remove_dead_code(RewriteJob *job);
void interchange_loops(RewriteJob *job);
void reverse_loop(RewriteJob *job);
void distribute_loop(RewriteJob *job);
void fuse_loops(RewriteJob *job);
void expand_arrays(RewriteJob *job);
void privatize_arrays(RewriteJob *job);
void substitute_inductions(RewriteJob *job);
void make_canonical_for(RewriteJob *job);

typedef struct {
    const char *name;
    const char *sapfor_name; /* in `#pragma spf transform`, or NULL */
    void (*run)(RewriteJob *job);
    int most_arguments;
    bool may_unblock; /* the analysis does not see through it by itself */
} RewriteKind;

/* Ends with one that has no name (requests.c). */
extern const RewriteKind rewrite_kinds[];

typedef struct {
    const RewriteKind *kind;
    Strings arguments;
} Request;

typedef LIST(Request) Requests;

/* Reads a list such as `interchange(i, j) distribute`. Returns what is wrong with it, or NULL. */
const char *read_requests(Arena *arena, const char *text, Requests *requests);

#endif

/* One rank's directory for the cluster. It sends nothing itself.
 *
 * Each byte has an owner, the rank that wrote it last, and may have copies. Every rank applies the same launches and
 * claims in the same order, so the two ends of a transfer agree on it without a word. */
#ifndef HEDDLE_RUNTIME_CLUSTER_LEDGER_H
#define HEDDLE_RUNTIME_CLUSTER_LEDGER_H

#include "runtime/memory/memory.h"

#pragma GCC visibility push(hidden)

typedef struct {
    int peer;
    Intervals bytes;
} Transfer;

/* At most one for each peer, by rising peers. Those beyond `count` keep their memory. */
typedef struct {
    Transfer *items;
    size_t count, capacity;
} Transfers;

typedef struct {
    int rank, size;
    Segments owners; /* a segment's state is its owner plus AT_HOME */
    uint64_t epoch;  /* rises when an owner changes */
    Intervals copies;
    Transfers lent; /* the copies that others have of what this rank owns */
    Intervals lost; /* what the latest launch or claim took from this rank */
    int64_t steps;  /* the ranks that have been looked at, for measuring */
} Ledger;

/* All iterations of a launch, and what they touch. */
typedef struct {
    HeddleFootprint footprint;
    HeddleBox whole;
    const Intervals *picks; /* unless NULL, those of a Portion for each rank */
} Iterations;

/* What a launch means for one rank. It is worked out again only when an owner has changed. */
typedef struct {
    Iterations iterations;
    const HeddleBox *boxes; /* for each rank */
    bool is_pipeline;

    uint64_t epoch;   /* plus one; 0 for a new exchange */
    bool is_possible; /* its sections are known, and no two ranks write the same */
    Needs own;
    Intervals written;              /* by any rank */
    Transfers wanted, sources;      /* what others need of this rank's, and it of theirs */
    Transfers downstream, upstream; /* in a pipeline, what later ranks read of its writes, and it of earlier ones' */
    Intervals loose_leaving; /* of rank 0's bytes, those that another rank may write without being sure to own them */
    int64_t moving_bytes;    /* that change their owner, or that the others need of rank 0's */
    bool changes_owners;
} Exchange;

/* The list's entry for a peer, which is made if it is missing. */
Intervals *heddle_transfer_with(Transfers *transfers, int peer);
/* Stores the bytes of `where` that `owner` has, or with `is_owned` false has not. */
void heddle_select_owned(const Ledger *ledger, Intervals *result, const Intervals *where, int owner, bool is_owned);
/* Stores the bytes of `where` that are neither this rank's nor among its copies. */
void heddle_select_lacking(const Ledger *ledger, Intervals *result, const Intervals *where);
/* Sorts the bytes of `where` by their owners, this rank included. */
void heddle_find_owners(const Ledger *ledger, const Intervals *where, Transfers *owners);
/* Sorts the bytes of `where` that are neither this rank's nor among its copies by their owners. */
void heddle_find_sources(Ledger *ledger, const Intervals *where, Transfers *sources);

double heddle_points_in(const HeddleBox *box);
/* The footprint's part for a box among `rank`'s iterations. */
Portion heddle_portion_of(const Iterations *iterations, const HeddleBox *box, int rank);
/* What that box touches. Returns false if it cannot be known. */
bool heddle_find_box_needs(Needs *needs, const Iterations *iterations, const HeddleBox *box, int rank);
/* The bytes that must be valid before some iterations run. */
void heddle_find_inputs(Intervals *inputs, const Needs *needs);
/* Whether no owner has changed since the exchange was planned. */
bool heddle_is_planned(const Ledger *ledger, const Exchange *exchange);
/* Works out, from the footprint and the boxes, what this rank exchanges with whom. */
void heddle_plan_exchange(Ledger *ledger, Exchange *exchange);
/* What must be sent and received before the launch. */
void heddle_find_transfers(Ledger *ledger, const Exchange *exchange, Transfers *sends, Transfers *receives);
/* Notes the copies that the transfers have made. */
void heddle_note_transfers(Ledger *ledger, const Transfers *sends, const Transfers *receives);
/* Notes that the owners of these bytes have written them. Returns whether this rank had lent any. */
bool heddle_drop_copies(Ledger *ledger, const Intervals *written);
/* Notes the launch's writes. */
void heddle_settle_exchange(Ledger *ledger, const Exchange *exchange);
/* Notes writes of rank 0's alone. Returns whether other ranks need to know, if this is rank 0. */
bool heddle_settle_claim(Ledger *ledger, const Intervals *where);
/* Notes that `owner` has written these bytes, apart from a launch. Those that this rank loses join `lost`. */
void heddle_settle_writing(Ledger *ledger, const Intervals *where, int owner);
/* Notes that rank 0 has given up its copies there. */
void heddle_settle_forgetting(Ledger *ledger, const Intervals *where);

#pragma GCC visibility pop

#endif

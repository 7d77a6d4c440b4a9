/* What the files of the cluster's runtime share. */
#ifndef HEDDLE_RUNTIME_CLUSTER_RANKS_H
#define HEDDLE_RUNTIME_CLUSTER_RANKS_H

#include "runtime/cluster/ledger.h"
#include "runtime/cluster_abi.h"
#include "runtime/cuda/devices.h"

#pragma GCC visibility push(hidden)

/* The job (job.c) */

/* Its size is 1 without a launcher, and in the child of a fork. */
extern Ledger heddle_ledger;
/* A worker's copy of the program's memory, or rank 0's twins. */
extern Mirror heddle_rank_mirror;
/* Each rank's part of the work; they add up to 1. */
extern double *heddle_weights;
/* Adds up the counters, and ends MPI. Every rank calls it. */
void heddle_finish_job(void);

/* Orders, which rank 0 sends to all (orders.c) */

typedef enum { ORDER_LAUNCH, ORDER_FETCH, ORDER_FORGET, ORDER_QUIT } OrderKind;

/* Bytes that are written, or read from the start on. Each item is aligned as a word is. */
typedef struct {
    char *bytes;
    size_t size, capacity, read;
} Message;

/* Appends the bytes, or room for them if NULL, and returns where they lie until the next call. */
void *heddle_put(Message *message, const void *bytes, size_t size);
void heddle_put_word(Message *message, int64_t word);
void heddle_put_intervals(Message *message, const Intervals *intervals);
/* Returns the next bytes, inside the message. */
void *heddle_take(Message *message, size_t size);
int64_t heddle_take_word(Message *message);
/* They point into the message. */
Intervals heddle_take_intervals(Message *message);
/* Code and constants lie equally far from each other in every rank. */
void heddle_put_symbol(Message *message, const void *symbol);
void *heddle_take_symbol(Message *message);

/* An order starts with rank 0's claims since the last. */
Message *heddle_begin_order(OrderKind kind);
void heddle_defer_claim(const Intervals *where);
void heddle_send_order(void);
/* Waits for the next order, and settles its claims. */
Message *heddle_receive_order(OrderKind *kind);

/* Transfers (transfers.c) */

/* Carries them out, and returns once all are done. */
void heddle_transfer(const Transfers *sends, const Transfers *receives);
void heddle_send_bytes(const void *bytes, size_t size, int peer);
void heddle_receive_bytes(void *bytes, size_t size, int peer);
/* On rank 0: keeps twins of loose bytes that other ranks will own, or stops doing so. */
void heddle_keep_twins(const Intervals *where);
void heddle_drop_twins(const Intervals *where);
/* Gives the memory of bytes that this rank no longer holds back to the system. */
void heddle_release_pages(const Intervals *where);

/* A rank's part of a launch (parts.c) */

enum { EXCHANGE_SLOTS = 64 };

/* An exchange, and the bytes that describe it: the nest, the footprint and the tables that it leads through. */
typedef struct {
    Message description;
    Message layout; /* the cuts, and then perhaps what is narrowed */
    const int64_t *cuts;
    HeddleClusterNest *nest;
    Exchange exchange;
    bool is_sent;
} Slot;

extern Slot heddle_slots[EXCHANGE_SLOTS];

/* Launches with equal descriptions have the same exchange. */
void heddle_describe_launch(Message *description, HeddleClusterNest *nest, const HeddleFootprint *footprint,
                            const Intervals *tables);
/* Plans a slot's exchange, unless its plan still holds. */
void heddle_plan_slot(Slot *slot);
/* Appends all that a rank needs for its part, and the slot's description the first time. */
void heddle_order_launch(Message *order, Slot *slot, const HeddleDeviceLaunch *launch);
/* Runs this rank's part of the order. Rank 0 gives its `launch`, which gets the results. */
void heddle_run_part(Message *order, const HeddleDeviceLaunch *launch, int *last_errno);

/* The cost model (costs.c) */

/* The seconds that the other ranks would save a launch, apart from moving its data. */
double heddle_cluster_gain(int64_t work);
/* Whether a launch should go to the cluster. Either answer is added to the accounts. */
bool heddle_cluster_pays(Patience *patience, const Exchange *exchange, const Needs *needs, int64_t work);

/* Distribution (distribution.c) */

/* Writes a slot's layout. The root's iterations are cut as the data that they touch lies, if that is balanced, and else
 * by the weights. */
void heddle_lay_out(Message *layout, const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch);

#pragma GCC visibility pop

#endif

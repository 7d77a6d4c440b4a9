/* The other ranks write to rank 0 when they choose. Rank 0 answers, and otherwise only sends summonses, which a rank
 * obeys while it waits for anything, and else on a thread that looks out for them. */
#include "runtime/cluster/pages/pages.h"

#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum { LETTER_TAG = 3, SUMMONS_TAG = 4, FULL_LETTER = 1 << 18 };
enum { SHORTEST_SLEEP = 50000, LONGEST_SLEEP = 2000000 /* nanoseconds */ };

static pthread_mutex_t writing = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static Message requests, answer, summons;
static double begun_at;
static bool is_listening;

double heddle_sharing_seconds;

/* It is sent in words, of which an `int` can count more. Returns their number, and empties it. */
static int count_out(Message *letter)
{
    int words = (int)(letter->size / sizeof(int64_t));
    heddle_traffic.between_ranks += (int64_t)letter->size;
    letter->size = 0;
    return words;
}

static void send_tagged(Message *letter, int rank, int tag)
{
    MPI_Send(letter->bytes, count_out(letter), MPI_INT64_T, rank, tag, MPI_COMM_WORLD);
}

void heddle_send_letter(Message *letter, int rank)
{
    send_tagged(letter, rank, LETTER_TAG);
}

/* A probe takes in new messages only after it has looked. */
static bool has_come(int rank, int tag, MPI_Status *status)
{
    int is_there = false;
    for (int looks = 0; looks < 2 && !is_there; looks++)
        MPI_Iprobe(rank, tag, MPI_COMM_WORLD, &is_there, status);
    return is_there;
}

static Message *receive(Message *letter, const MPI_Status *status)
{
    int words;
    MPI_Get_count(status, MPI_INT64_T, &words);
    letter->size = (size_t)words * sizeof(int64_t);
    letter->read = 0;
    letter->bytes = heddle_reserve(letter->bytes, &letter->capacity, letter->size, 1);
    MPI_Recv(letter->bytes, words, MPI_INT64_T, status->MPI_SOURCE, status->MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return letter;
}

int heddle_receive_letter(Message *letter)
{
    MPI_Status status;
    if (!has_come(MPI_ANY_SOURCE, LETTER_TAG, &status))
        return -1;
    receive(letter, &status);
    return status.MPI_SOURCE;
}

/* One without pages dismisses the rank. */
static void send_summons(int rank, Interval pages)
{
    summons.size = 0;
    heddle_put(&summons, &pages, sizeof pages);
    send_tagged(&summons, rank, SUMMONS_TAG);
}

Message *heddle_summon(int rank, Interval pages)
{
    MPI_Status status;
    send_summons(rank, pages);
    MPI_Probe(rank, SUMMONS_TAG, MPI_COMM_WORLD, &status);
    return receive(&summons, &status);
}

void heddle_dismiss(int rank)
{
    send_summons(rank, (Interval){0});
}

static void obey(const MPI_Status *status)
{
    const Interval pages = *(const Interval *)heddle_take(receive(&summons, status), sizeof(Interval));
    if (!pages.end) {
        heddle_receive_order(&(Service *){NULL});
        heddle_quit();
    }
    summons.size = 0;
    heddle_give_up(pages, &summons);
    send_tagged(&summons, 0, SUMMONS_TAG);
}

/* A summons must not overtake the answer that has ceded its pages. Returns whether there was one. */
static bool obey_if_summoned(void)
{
    MPI_Status status;
    bool is_summoned = has_come(0, MPI_ANY_TAG, &status) && status.MPI_TAG == SUMMONS_TAG;
    if (is_summoned)
        obey(&status);
    return is_summoned;
}

/* It also sends what has been waiting, since another rank may be polling for a relaxed update. */
static void *look_out(void *unused)
{
    for (int64_t sleep = LONGEST_SLEEP;; sleep = clamp(sleep + (sleep / 2), SHORTEST_SLEEP, LONGEST_SLEEP)) {
        nanosleep(&(struct timespec){0, sleep}, NULL);
        if (pthread_mutex_trylock(&writing) != 0)
            continue;
        if (is_listening)
            heddle_post();
        while (is_listening && obey_if_summoned())
            sleep = 0;
        pthread_mutex_unlock(&writing);
    }
    return unused;
}

void heddle_listen(bool listens)
{
    static bool has_started;
    int error = has_started ? 0 : pthread_create(&(pthread_t){0}, NULL, look_out, NULL);
    if (error)
        heddle_fail("rank %d cannot start the thread that serves shared pages: %s", heddle_ledger.rank,
                    strerror(error));
    has_started = true;
    is_listening = listens;
}

bool heddle_begin_letter(void)
{
    if (pthread_mutex_lock(&writing) != 0)
        return false;
    begun_at = heddle_seconds();
    return true;
}

void heddle_end_letter(void)
{
    heddle_sharing_seconds += heddle_seconds() - begun_at;
    pthread_mutex_unlock(&writing);
}

Message *heddle_request(Request request)
{
    /* An acquisition may follow a request that has an answer. */
    if (requests.size > FULL_LETTER && request != REQUEST_ACQUIRE)
        heddle_post();
    heddle_put_word(&requests, request);
    return &requests;
}

/* Rank 0 receives no letter while it waits for a summons to be obeyed. */
void heddle_post(void)
{
    if (!requests.size)
        return;
    MPI_Request sending;
    int is_sent;
    MPI_Isend(requests.bytes, count_out(&requests), MPI_INT64_T, 0, LETTER_TAG, MPI_COMM_WORLD, &sending);
    while (MPI_Test(&sending, &is_sent, MPI_STATUS_IGNORE), !is_sent)
        obey_if_summoned();
    MPI_Wait(&sending, MPI_STATUS_IGNORE);
}

Message *heddle_ask(void)
{
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    heddle_post();
    MPI_Status status;
    while (MPI_Probe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &status), status.MPI_TAG == SUMMONS_TAG)
        obey(&status);
    receive(&answer, &status);
    heddle_end_activity(before);
    return &answer;
}

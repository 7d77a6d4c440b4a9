#include "runtime/cluster/pages/pages.h"

#include <mpi.h>
#include <pthread.h>

enum { LETTER_TAG = 3, FULL_LETTER = 1 << 18 };

static pthread_mutex_t writing = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static Message requests, answer;
static double begun_at;

double heddle_sharing_seconds;

/* It is sent in words, of which an `int` can count more. */
void heddle_send_letter(Message *letter, int rank)
{
    MPI_Send(letter->bytes, (int)(letter->size / sizeof(int64_t)), MPI_INT64_T, rank, LETTER_TAG, MPI_COMM_WORLD);
    heddle_traffic.between_ranks += (int64_t)letter->size;
    letter->size = 0;
}

int heddle_receive_letter(Message *letter, int rank, bool waits)
{
    MPI_Status status;
    int is_there = true, words;
    if (waits)
        MPI_Probe(rank < 0 ? MPI_ANY_SOURCE : rank, LETTER_TAG, MPI_COMM_WORLD, &status);
    /* A probe takes in new messages only after it has looked. */
    for (int looks = 0; !waits && looks < 2 && (!looks || !is_there); looks++)
        MPI_Iprobe(rank < 0 ? MPI_ANY_SOURCE : rank, LETTER_TAG, MPI_COMM_WORLD, &is_there, &status);
    if (!is_there)
        return -1;
    MPI_Get_count(&status, MPI_INT64_T, &words);
    letter->size = (size_t)words * sizeof(int64_t);
    letter->read = 0;
    letter->bytes = heddle_reserve(letter->bytes, &letter->capacity, letter->size, 1);
    MPI_Recv(letter->bytes, words, MPI_INT64_T, status.MPI_SOURCE, LETTER_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return status.MPI_SOURCE;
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

void heddle_post(void)
{
    if (requests.size)
        heddle_send_letter(&requests, 0);
}

Message *heddle_ask(void)
{
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    heddle_post();
    heddle_receive_letter(&answer, 0, true);
    heddle_end_activity(before);
    return &answer;
}

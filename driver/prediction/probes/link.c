/* Measures the link between ranks 0 and 1, and prints a `shared_memory` or a `network` of a machine's description. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { SHORT_TRIES = 100, SHORT_ROUNDS = 10, LONG_TRIES = 10, LONG_BYTES = 16 << 20 };

static char bytes[LONG_BYTES];

/* The best time of one message that goes to and fro. */
static double message_seconds(int rank, int size, int tries, int rounds)
{
    double best = INFINITY;
    for (int i = 0; i < tries; i++) {
        double start = MPI_Wtime();
        for (int turn = 0; turn < 2 * rounds; turn++)
            if (turn % 2 == rank)
                MPI_Send(bytes, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD);
            else
                MPI_Recv(bytes, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        best = fmin(best, (MPI_Wtime() - start) / (2 * rounds));
    }
    return best;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    memset(bytes, 1, sizeof bytes);
    if (size < 2) {
        fputs("heddle-probe-link: start it with 'mpirun -n 2'\n", stderr);
    } else if (rank < 2) {
        double latency = message_seconds(rank, sizeof(double), SHORT_TRIES, SHORT_ROUNDS),
               seconds = message_seconds(rank, LONG_BYTES, LONG_TRIES, 1);
        if (rank == 0)
            printf("{\"latency_seconds\": %.3g, \"bytes_per_second\": %.3g}\n", latency, LONG_BYTES / seconds);
    }
    MPI_Finalize();
    return size < 2;
}

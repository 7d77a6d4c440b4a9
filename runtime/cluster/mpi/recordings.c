/* The ranks record together, and rank 0 writes one file. */
#include "runtime/cluster/mpi/ranks.h"

#include <mpi.h>
#include <stdlib.h>

/* The others may lack rank 0's environment. The barrier aligns the ranks' clocks. */
void heddle_begin_recordings(void)
{
    int is_wanted = heddle_wants_recording();
    MPI_Bcast(&is_wanted, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (!is_wanted)
        return;
    MPI_Barrier(MPI_COMM_WORLD);
    heddle_begin_recording(heddle_ledger.size, heddle_ledger.rank == 0);
}

void heddle_gather_recordings(void)
{
    if (!heddle_is_recording)
        return;
    size_t size, capacity = 0;
    char *parts = heddle_end_recording(&size);
    if (heddle_ledger.rank) {
        heddle_send_bytes(&size, sizeof size, 0);
        heddle_send_bytes(parts, size, 0);
    } else {
        for (int rank = 1; rank < heddle_ledger.size; rank++) {
            size_t more;
            heddle_receive_bytes(&more, sizeof more, rank);
            parts = heddle_reserve(parts, &capacity, size + more, 1);
            heddle_receive_bytes(parts + size, more, rank);
            size += more;
        }
        heddle_write_recording(parts, size);
    }
    free(parts);
}

/* The simulated device's threads. Kernels reach the functions below in place of the GPU's instructions. */
#ifndef HEDDLE_RUNTIME_CUDA_SIMULATOR_H
#define HEDDLE_RUNTIME_CUDA_SIMULATOR_H

#include "runtime/device_abi.h"

#include <stdbool.h>

#pragma GCC visibility push(hidden)

enum { POISON = 0x7b, MOST_SHARED_BYTES = 96 << 10 };

/* Runs a kernel's blocks and threads in an order that changes from call to call. Returns false after a fault. */
bool heddle_simulate(const HeddleSimulatedKernel *kernel, const HeddleCall *call, unsigned blocks, unsigned threads,
                     unsigned shared_bytes);

extern char heddle_simulated_shared[MOST_SHARED_BYTES];
unsigned heddle_simulated_thread(void), heddle_simulated_threads(void), heddle_simulated_block(void),
    heddle_simulated_blocks(void);
void heddle_simulated_barrier(unsigned number);
unsigned heddle_simulated_shuffle(unsigned lanes, unsigned value, unsigned lane, unsigned clamp);

#pragma GCC visibility pop

#endif

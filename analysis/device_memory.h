/* Which of the program's memory a device may hold. */
#ifndef HEDDLE_ANALYSIS_DEVICE_MEMORY_H
#define HEDDLE_ANALYSIS_DEVICE_MEMORY_H

#include "analysis/nest.h"

typedef struct {
    Map sources;
    bool has_escaped; /* some of them */
    bool has_unknown; /* it may hold anything that has escaped */
    bool has_anything;
} Holding;

typedef struct {
    Program *program;
    Holding touched, written;
    Map launching; /* the functions that launch on a device, themselves or through their direct calls */
    Map sources;   /* pointer -> Values */
} DeviceMemory;

void add_device_section(DeviceMemory *memory, Nest *nest, const Section *section);
/* Notes that whatever `pointer` leads to may be written elsewhere than on the host. */
void add_device_target(DeviceMemory *memory, LLVMValueRef pointer);
/* Whether all that it may lead to is known, and is memory that a device may be given. */
bool is_within_reach(DeviceMemory *memory, LLVMValueRef pointer);

/* Whether the host must announce a read through `pointer`, or with `writes` a write or the end of a life. */
bool must_announce(DeviceMemory *memory, LLVMValueRef pointer, bool writes);
/* The same for a section of a loop that the host runs. */
bool must_announce_section(DeviceMemory *memory, Nest *nest, const Section *section);

#endif

/* What the files for devices share. But for heddle_open_devices, only the thread that is in a span may use it. */
#ifndef HEDDLE_RUNTIME_CUDA_DEVICES_H
#define HEDDLE_RUNTIME_CUDA_DEVICES_H

#include "runtime/cuda/driver.h"
#include "runtime/memory/memory.h"

#pragma GCC visibility push(hidden)

/* Settings (settings.c) */

typedef struct {
    bool is_off, is_required;
    bool measures_shares;
    int share_count; /* the host's, and one for each device; 0 if none are given */
    double shares[MOST_SPACES];
} DeviceSettings;

const DeviceSettings *heddle_device_settings(void);

/* Devices (devices.c) */

/* Pages of the host that a device has memory for. The twin has the loose bytes as they were last copied. */
typedef struct {
    Interval pages;
    char *twin;
} Mapping;

/* Memory that only grows. */
typedef struct {
    DeviceAddress address;
    void *host; /* if it is the host's */
    size_t size;
} Pool;

typedef struct {
    int space, handle, processors, capability;
    void *context;
    DeviceAddress mirror;
    uint64_t mask;
    size_t page_size;
    Mapping *mappings; /* in rising order */
    size_t mapping_count, mapping_capacity;
    Pool scratch, results;
    Pool progress; /* the latest kernel's mark, and then room for results that nobody needs */
} Device;

extern const HeddleDriver *heddle_driver;
/* Which of the GPUs is tried first. */
extern int heddle_first_device;

/* Opens the devices if that has not been tried, and returns their number. */
int heddle_open_devices(HeddleDriverOpener *open_driver);
/* The same without trying; -1 if it is not known yet. */
int heddle_known_devices(void);
Device *heddle_device(int space);

/* Calls of the driver stand between these two, which leave the program's own CUDA context as it was. */
void heddle_enter(const Device *device);
void heddle_leave(const Device *device);
/* Ends the program unless the call has succeeded. A kernel's fault is reported with its loop. */
void heddle_check(const Device *device, int error, const char *call);
#define DRIVE(device, name, ...) heddle_check(device, heddle_driver->name(__VA_ARGS__), #name)
void heddle_wait_for(const Device *device);
/* Returns whether the pool has, or could be given, `size` bytes. Its contents are lost. */
bool heddle_grow_pool(const Device *device, Pool *pool, size_t size, bool on_host);

/* The mirror of the host's address space (mirror.c) */

static inline DeviceAddress mirrored(const Device *device, uintptr_t address)
{
    return device->mirror + ((address + HEDDLE_MIRROR_SHIFT) & device->mask);
}

/* The first mapping that ends after `address`, or the end of the list. */
Mapping *heddle_mapping_after(const Device *device, uintptr_t address);
/* Gives the device memory for the needs and for scratch, evicting what it must. Returns whether it could. */
bool heddle_make_room(Device *device, const Needs *needs, size_t scratch_bytes);

/* Copies (transport.c) */

extern const Transport heddle_device_transport;

/* Stages (stages.c) */

typedef struct {
    void *function; /* NULL until it is loaded */
    const HeddleCode *code;
    int64_t resident_threads;
    bool has_failed;
} LoadedKernel;

/* If a nest's move has not paid by the time it needs another, it must show twice the credit from then on. */
typedef struct {
    double paid, earned_then; /* for its last move, and what had been earned by then */
    int doublings;            /* of the credit that a move needs */
    double forgone;           /* what its own launches would have saved on a cluster since then */
} Patience;

/* Notes a move that costs `paid`, when all moves so far have earned so many seconds (placement.c). */
void heddle_note_move(Patience *patience, double paid, double earned_now);

/* What the runtime knows of a nest for devices. */
typedef struct {
    Site *counters;
    double asking_price; /* the seconds that it would last have taken to move its data to a device */
    Patience patience;
    double slowness; /* measured seconds over guessed ones; 0 if unknown */
    int64_t measured_work;
    int64_t bytes_refused;  /* the least for which there was no room, or 0 */
    LoadedKernel kernels[]; /* for each stage, one for each space */
} DeviceSite;

/* The iterations of a launch's root that one space runs. */
typedef struct {
    int space;
    int64_t begin, end;
    Needs needs;
    int64_t blocks; /* that have left partial results */
} Part;

typedef struct {
    HeddleDeviceNest *nest;
    const HeddleDeviceLaunch *launch;
    DeviceSite *site;
    int64_t begin, end; /* the root's iterations */
} DeviceJob;

/* How much of a launch can run at once, and how many kernels it takes. */
typedef struct {
    double points;
    int64_t launches;
} Breadth;

/* Returns false if a box is too large for 32-bit indices, or a private array for a thread. */
bool heddle_measure_breadth(const DeviceJob *job, Breadth *breadth);
/* Loads the kernels and makes room. Returns whether it could. */
bool heddle_prepare_stages(const DeviceJob *job, Part *part);
void heddle_start_stages(const DeviceJob *job, Part *part);
/* If the nest has partial results, waits for them and folds them into the totals and into `*last_errno`. */
void heddle_collect_results(const DeviceJob *job, const Part *part, int *last_errno);

/* Placement (placement.c) */

/* Whether the launch should run on devices, counting the copies either way. */
bool heddle_device_pays(const DeviceJob *job, const Needs *needs, Breadth breadth);
/* Whether the launch should be waited for and timed, and what is learnt from that. */
bool heddle_wants_timing(const DeviceJob *job);
void heddle_learn_timing(const DeviceJob *job, Breadth breadth, double seconds);
DeviceSite *heddle_device_site_of(HeddleDeviceNest *nest);

/* Launches (offload.c) */

/* Runs some iterations of the root on the devices, within a span. Returns false, having run none, if that does not pay.
 */
bool heddle_offload(HeddleDeviceNest *nest, const HeddleDeviceLaunch *launch, int64_t begin, int64_t end,
                    int *last_errno);

/* Shares (shares.c) */

/* Cuts the root's iterations into parts, in their order, with their needs. Returns how many; 0 if it stays whole. */
int heddle_share_out(const DeviceJob *job, Part *parts);
bool heddle_shares_want_timing(void);
void heddle_learn_share(const Part *part, double seconds, bool is_last);

#pragma GCC visibility pop

#endif

/* Cuts a stage's box into the tiles of a grid, and launches its kernel. */
#include "runtime/cuda/devices.h"

#include <string.h>

enum {
    SMALL_BLOCK = 64,
    WIDEST_TILE_BITS = 7,
    LONGEST_RUN = 8,
    ORDERED_RUN = 16,
    MOST_PRIVATE_BYTES = 1 << 30,
    MOST_BYTES_PER_THREAD = 1 << 20,
    MOST_TILES = INT32_MAX / HEDDLE_BLOCK * 64,
};

typedef struct {
    int64_t threads, most_blocks;
    int64_t waves; /* kernel launches */
} Shape;

static int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

static int64_t results_size(const HeddleDeviceNest *nest)
{
    return nest->partial_size + (nest->reports_errno ? (int64_t)sizeof(int64_t) : 0);
}

/* Stores the part's box in the call, and returns its points. */
static double set_box(const DeviceJob *job, int64_t stage, int64_t begin, int64_t end)
{
    const HeddleStageBox *box = &job->launch->boxes[stage];
    const int64_t *depths = job->nest->stages[stage].depths;
    HeddleCall *call = job->launch->call;
    /* A rank has its own box, which other loops than the root may bound too. */
    int64_t cut_rank = job->launch->footprint.portion ? job->nest->on_threads->rank : 1;
    HeddleBox part = job->launch->on_threads.box;
    part.begin[0] = begin;
    part.end[0] = end;
    double points = 1;
    for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++) {
        int64_t low = depths[dimension] ? box->begin[dimension] : 0, high = depths[dimension] ? box->end[dimension] : 1;
        if (depths[dimension] && depths[dimension] <= cut_rank) {
            low = low > part.begin[depths[dimension] - 1] ? low : part.begin[depths[dimension] - 1];
            high = high < part.end[depths[dimension] - 1] ? high : part.end[depths[dimension] - 1];
        }
        call->begin[dimension] = low;
        call->length[dimension] = (int64_t)(high > low ? ((uint64_t)high - (uint64_t)low) & INT64_MAX : 0);
        points *= (double)call->length[dimension];
    }
    for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++) {
        uint64_t order = 1;
        for (int inner = 0; inner < HEDDLE_STAGE_RANK; inner++)
            order *= depths[inner] > depths[dimension] ? (uint64_t)call->length[inner] : 1;
        call->order[dimension] = (int64_t)order;
    }
    return points;
}

static int64_t waves_of(const HeddleCall *call)
{
    return divide_up(call->length[HEDDLE_Y], HEDDLE_WAVE_SIDE) + divide_up(call->length[HEDDLE_X], HEDDLE_WAVE_SIDE) -
           1;
}

bool heddle_measure_breadth(const DeviceJob *job, Breadth *breadth)
{
    const HeddleCall *call = job->launch->call;
    *breadth = (Breadth){1, 0};
    for (int64_t stage = 0; stage < job->nest->stage_count; stage++) {
        set_box(job, stage, job->begin, job->end);
        double rows = (double)call->length[HEDDLE_Z] * (double)call->length[HEDDLE_Y],
               points = rows * (double)call->length[HEDDLE_X];
        for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++)
            if (call->length[dimension] > INT32_MAX)
                return false;
        if (job->launch->bytes_per_thread > MOST_BYTES_PER_THREAD || rows > INT32_MAX ||
            points / HEDDLE_WARP > MOST_TILES)
            return false;
        bool is_wavefront = job->nest->stages[stage].kind == HEDDLE_WAVEFRONT;
        breadth->launches += is_wavefront ? waves_of(call) : 1;
        points /= is_wavefront ? 2 * (rows + (double)call->length[HEDDLE_X] + 1) : 1;
        breadth->points = points > breadth->points ? points : breadth->points;
    }
    return true;
}

/* A thread takes several points where there are still enough threads to fill the device. */
static void tile_sweep(HeddleCall *call, const HeddleDeviceStage *stage, const LoadedKernel *kernel, int64_t points,
                       Shape *shape)
{
    bool is_unrolled = stage->kind == HEDDLE_UNROLLED_SWEEP;
    shape->threads = is_unrolled || points >= kernel->resident_threads ? HEDDLE_BLOCK : SMALL_BLOCK;
    call->run = 1;
    while (is_unrolled && call->run < LONGEST_RUN && points / (4 * call->run) >= kernel->resident_threads)
        call->run *= 2;
    if (stage->rank == 1) {
        call->tiles = divide_up(points, shape->threads * call->run);
        return;
    }
    call->width_bits = 0;
    while (call->width_bits < WIDEST_TILE_BITS && (int64_t)2 << call->width_bits <= shape->threads &&
           (int64_t)1 << call->width_bits < call->length[HEDDLE_X])
        call->width_bits++;
    call->runs = divide_up(call->length[HEDDLE_Y], call->run);
    call->tiles_across = divide_up(call->length[HEDDLE_X], (int64_t)1 << call->width_bits);
    call->tiles =
        call->tiles_across * divide_up(call->runs * call->length[HEDDLE_Z], shape->threads >> call->width_bits);
}

/* Fills the call in, but for its memory. A stage without points has no waves. */
static Shape shape_stage(const DeviceJob *job, const Part *part, int64_t number)
{
    const HeddleDeviceStage *stage = &job->nest->stages[number];
    const LoadedKernel *kernel = &job->site->kernels[(number * MOST_SPACES) + part->space];
    HeddleCall *call = job->launch->call;
    if (set_box(job, number, part->begin, part->end) == 0)
        return (Shape){0};
    int64_t points = call->length[HEDDLE_Z] * call->length[HEDDLE_Y] * call->length[HEDDLE_X],
            private_bytes = job->launch->bytes_per_thread;
    Shape shape = {.threads = HEDDLE_BLOCK, .most_blocks = INT32_MAX, .waves = 1};
    if (stage->kind == HEDDLE_CONTRACTION) {
        call->tiles_across = divide_up(call->length[HEDDLE_X], kernel->code->tile_side);
        call->runs = divide_up(call->length[HEDDLE_Y], kernel->code->tile_side);
        shape.most_blocks = call->tiles = call->tiles_across * call->runs * call->length[HEDDLE_Z];
        return shape;
    }
    if (stage->kind == HEDDLE_WAVEFRONT) {
        shape = (Shape){HEDDLE_WAVE_SIDE, INT32_MAX, waves_of(call)};
        call->tiles = divide_up(call->length[HEDDLE_Y], HEDDLE_WAVE_SIDE);
    } else if (stage->kind == HEDDLE_ORDERED_SWEEP) {
        shape.threads = points >= kernel->resident_threads ? HEDDLE_BLOCK : SMALL_BLOCK;
        call->tiles = divide_up(points, shape.threads);
    } else {
        tile_sweep(call, stage, kernel, points, &shape);
    }
    if (results_size(job->nest) || private_bytes)
        shape.most_blocks = divide_up(kernel->resident_threads, shape.threads);
    if (private_bytes)
        shape.most_blocks = clamp(MOST_PRIVATE_BYTES / private_bytes / shape.threads, 1, shape.most_blocks);
    if (stage->kind == HEDDLE_ORDERED_SWEEP) {
        /* Each block has one tile, so that their results are in order. */
        call->run = clamp(divide_up(call->tiles, shape.most_blocks), 1, INT64_MAX);
        call->run =
            private_bytes
                ? call->run
                : clamp(call->run, 1, call->run / ORDERED_RUN > ORDERED_RUN ? call->run / ORDERED_RUN : ORDERED_RUN);
        shape.most_blocks = call->tiles = divide_up(points, shape.threads * call->run);
    }
    shape.most_blocks = clamp(shape.most_blocks, 1, call->tiles);
    return shape;
}

/* A wavefront leaves results for each row, and a sweep for each of its blocks. */
static int64_t count_results(const HeddleDeviceStage *stage, const HeddleCall *call, Shape shape, int64_t blocks)
{
    if (!shape.waves || stage->kind == HEDDLE_CONTRACTION)
        return 0;
    return stage->kind == HEDDLE_WAVEFRONT ? call->length[HEDDLE_Y] : blocks;
}

static void load_kernel(const Device *device, const HeddleDeviceStage *stage, LoadedKernel *kernel)
{
    void *module;
    int blocks, error;
    /* A driver may be too old for the better code. */
    kernel->code = &stage->codes[stage->codes[1].image && stage->codes[1].capability <= device->capability];
    while ((error = heddle_driver->cuModuleLoadData(&module, kernel->code->image)) && kernel->code != stage->codes)
        kernel->code--;
    kernel->has_failed = error;
    if (error && (error >= DRIVER_ILLEGAL_ADDRESS || heddle_device_settings()->is_required))
        heddle_check(device, error, "loading a kernel");
    if (error)
        return;
    DRIVE(device, cuModuleGetFunction, &kernel->function, module, "heddle_kernel");
    DRIVE(device, cuFuncSetAttribute, kernel->function, DRIVER_MOST_DYNAMIC_SHARED_BYTES,
          (int)kernel->code->shared_bytes);
    DRIVE(device, cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel->function, HEDDLE_BLOCK,
          (size_t)kernel->code->shared_bytes);
    kernel->resident_threads = clamp(blocks, 1, INT32_MAX) * device->processors * HEDDLE_BLOCK;

    /* The driver finds memory for the threads' variables at the first launch. This one has no tiles, so nothing is lost
     * if there is none. */
    static HeddleCall idle[HEDDLE_MOST_CALL_BYTES / sizeof(HeddleCall) + 1];
    idle->results = idle->progress = device->progress.address + sizeof(void *);
    error = heddle_driver->cuLaunchKernel(kernel->function, 1, 1, 1, HEDDLE_BLOCK, 1, 1,
                                          (unsigned)kernel->code->shared_bytes, NULL, (void *[]){idle}, NULL);
    kernel->has_failed = error == DRIVER_OUT_OF_MEMORY;
    heddle_check(device, kernel->has_failed ? 0 : error, "launching a kernel");
}

static bool prepare(const DeviceJob *job, const Part *part, Device *device)
{
    double scratch = (double)job->launch->scratch_bytes, most_threads = 0;
    int64_t blocks = 0;
    for (int64_t stage = 0; stage < job->nest->stage_count; stage++) {
        LoadedKernel *kernel = &job->site->kernels[(stage * MOST_SPACES) + part->space];
        if (!kernel->function && !kernel->has_failed)
            load_kernel(device, &job->nest->stages[stage], kernel);
        if (kernel->has_failed)
            return false;
        Shape shape = shape_stage(job, part, stage);
        blocks += count_results(&job->nest->stages[stage], job->launch->call, shape, shape.most_blocks);
        double threads = (double)shape.most_blocks * (double)shape.threads;
        most_threads = threads > most_threads ? threads : most_threads;
    }
    scratch += most_threads * (double)job->launch->bytes_per_thread;
    return scratch < 0x1p50 &&
           heddle_grow_pool(device, &device->results, (size_t)(blocks * results_size(job->nest)), true) &&
           heddle_make_room(device, &part->needs, (size_t)scratch);
}

bool heddle_prepare_stages(const DeviceJob *job, Part *part)
{
    Device *device = heddle_device(part->space);
    heddle_enter(device);
    bool is_ready = prepare(job, part, device);
    heddle_leave(device);
    return is_ready;
}

/* A wave is the tiles whose row and column add up to its number. */
static void choose_wave(HeddleCall *call, int64_t wave)
{
    int64_t rows = divide_up(call->length[HEDDLE_Y], HEDDLE_WAVE_SIDE),
            columns = divide_up(call->length[HEDDLE_X], HEDDLE_WAVE_SIDE);
    call->wave = wave;
    call->first_row = clamp(wave - columns + 1, 0, rows);
    call->tiles = clamp(wave + 1, 0, rows) - call->first_row;
}

void heddle_start_stages(const DeviceJob *job, Part *part)
{
    const Device *device = heddle_device(part->space);
    HeddleCall *call = job->launch->call;
    *call = (HeddleCall){.mirror = device->mirror,
                         .mask = device->mask,
                         .scratch = device->scratch.address,
                         .progress = device->progress.address,
                         .mark = (uintptr_t)job->site->counters->loops};
    part->blocks = 0;
    heddle_enter(device);
    for (int64_t stage = 0; stage < job->nest->stage_count; stage++) {
        const LoadedKernel *kernel = &job->site->kernels[(stage * MOST_SPACES) + part->space];
        int64_t kind = job->nest->stages[stage].kind;
        Shape shape = shape_stage(job, part, stage);
        for (int64_t wave = 0; wave < shape.waves; wave++) {
            if (kind == HEDDLE_WAVEFRONT)
                choose_wave(call, wave);
            int64_t blocks = clamp(call->tiles, 1, shape.most_blocks);
            call->results = device->results.address + (uint64_t)(part->blocks * results_size(job->nest));
            DRIVE(device, cuLaunchKernel, kernel->function, (unsigned)blocks, 1, 1, (unsigned)shape.threads, 1, 1,
                  (unsigned)kernel->code->shared_bytes, NULL, (void *[]){call}, NULL);
        }
        part->blocks += count_results(&job->nest->stages[stage], call, shape, clamp(call->tiles, 1, shape.most_blocks));
    }
    heddle_leave(device);
}

void heddle_collect_results(const DeviceJob *job, const Part *part, int *last_errno)
{
    const Device *device = heddle_device(part->space);
    int64_t size = results_size(job->nest);
    uint64_t latest = 0, word;
    if (size)
        heddle_wait_for(device);
    for (int64_t block = 0; size && block < part->blocks; block++) {
        const char *results = (const char *)device->results.host + (block * size);
        if (job->nest->partial_size)
            job->nest->combine(heddle_total_of_row(job->nest->on_threads, &job->launch->on_threads,
                                                   job->launch->call->begin[HEDDLE_Y] + block),
                               results);
        if (job->nest->reports_errno) {
            memcpy(&word, results + job->nest->partial_size, sizeof word);
            latest = word > latest ? word : latest;
        }
    }
    if (latest)
        *last_errno = (int)(latest & UINT8_MAX);
}

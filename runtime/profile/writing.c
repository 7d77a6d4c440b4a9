/* The beginning and the end of a recording, and its file. */
#include "runtime/profile/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RECORDING_SCHEMA = 1 };

int omp_get_max_threads(void);

bool heddle_is_recording;
void (*heddle_print_survey)(FILE *file);
void (*heddle_print_pages)(FILE *file);

static char *path;

void *heddle_map_records(size_t count, size_t size)
{
    void *records =
        mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (records == MAP_FAILED)
        heddle_fail("there is no memory left for the profile");
    return records;
}

void heddle_print_seconds(FILE *file, double seconds)
{
    fprintf(file, "%" PRId64 "e-9", (int64_t)(seconds * 1e9));
}

void heddle_print_costs(FILE *file, const Costs *costs)
{
    fputs("\"costs\": [", file);
    for (int i = 0; i < ACTIVITY_COUNT; i++) {
        heddle_print_seconds(file, costs->seconds[i]);
        fputc(i + 1 < ACTIVITY_COUNT ? ',' : ']', file);
    }
}

/* Programs that this one starts must not write over its recording. */
__attribute__((constructor(102))) static void note_path(void)
{
    const char *wanted = getenv("HEDDLE_PROFILE");
    if (!wanted || !*wanted || !heddle_is_in_executable())
        return;
    path = heddle_absolute_path(wanted);
    unsetenv("HEDDLE_PROFILE");
}

bool heddle_wants_recording(void)
{
    return path != NULL;
}

static void forget_recording(void)
{
    heddle_is_recording = false;
}

void heddle_begin_recording(int ranks, bool runs_program)
{
    int saved_errno = errno;
    heddle_recorder = (Recorder){.ranks = ranks, .threads = omp_get_max_threads()};
    heddle_begin_events();
    if (runs_program)
        heddle_start_sampling();
    pthread_atfork(NULL, NULL, forget_recording);
    heddle_recorder.origin = heddle_seconds();
    heddle_begin_activities();
    heddle_is_recording = true;
    errno = saved_errno;
}

/* A job of several ranks has begun its own by now. */
__attribute__((constructor(104))) static void begin_alone(void)
{
    if (path && !heddle_is_recording)
        heddle_begin_recording(1, true);
}

static void print_list(FILE *file, const char *name, void (*print_members)(FILE *file))
{
    fprintf(file, "\n \"%s\": [", name);
    if (print_members)
        print_members(file);
    fputs("],", file);
}

char *heddle_end_recording(size_t *size)
{
    const Costs costs = heddle_costs();
    heddle_is_recording = false;
    heddle_stop_sampling();
    char *text = NULL;
    FILE *file = open_memstream(&text, size);
    if (!file)
        heddle_fail("there is no memory left for the profile");
    fprintf(file,
            "\n{\"threads\": %d, \"peak_bytes\": %" PRId64 ", \"bytes\": {\"to_device\": %" PRId64
            ", \"from_device\": %" PRId64 ", \"between_ranks\": %" PRId64 "}, ",
            heddle_recorder.threads, heddle_peak_bytes(), (int64_t)heddle_traffic.to_device,
            (int64_t)heddle_traffic.from_device, (int64_t)heddle_traffic.between_ranks);
    heddle_print_costs(file, &costs);
    fputc(',', file);
    print_list(file, "accounts", heddle_print_accounts);
    print_list(file, "stacks", heddle_print_stacks);
    print_list(file, "intervals", heddle_print_interval_costs);
    print_list(file, "survey", heddle_print_survey);
    print_list(file, "pages", heddle_print_pages);
    heddle_print_events(file);
    fputs("},", file);
    if (fclose(file) != 0)
        heddle_fail("there is no memory left for the profile");
    return text;
}

void heddle_write_recording(const char *parts, size_t size)
{
    FILE *file = fopen(path, "w");
    if (file) {
        fprintf(file, "{\"format\": \"heddle recording\", \"schema\": %d, \"ranks\": [", RECORDING_SCHEMA);
        fwrite(parts, 1, size - 1, file);
        fputs("]}\n", file);
    }
    if (!file || fclose(file) != 0)
        fprintf(stderr, "heddle: cannot write HEDDLE_PROFILE to '%s': %s\n", path, strerror(errno));
}

__attribute__((destructor(102))) static void end_alone(void)
{
    if (!heddle_is_recording || !path)
        return;
    size_t size;
    char *part = heddle_end_recording(&size);
    heddle_write_recording(part, size);
    free(part);
}

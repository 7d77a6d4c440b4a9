/* `heddle predict`: from one profile and a machine to estimates for other counts of threads, ranks and GPUs. */
#include "driver/commands.h"
#include "driver/prediction/forecast.h"
#include "driver/profiling/columns.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COUNT = 1 << 20, MOST_COUNTS = 256, USUAL_RANKS = 4096, USUAL_GPUS = 64 };

static const char *const options[SERIES_COUNT] = {"--threads", "--ranks", "--gpus"};

typedef LIST(int) Counts;

typedef struct {
    Arena *arena;
    json_object *profile, *survey;
    Machine machine;
    Workload on_threads, on_ranks;
    int threads_per_rank;
    Counts counts[SERIES_COUNT];
} Question;

static int compare_counts(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static Counts given_counts(Arena *arena, const Call *call, const char *option)
{
    Counts counts = {0};
    const char *text = option_value(call, option);
    for (const char *at = text; at;) {
        char *end;
        long count = strtol(at, &end, 10);
        if ((*end && *end != ',') || count < 1 || count > MOST_COUNT || counts.count == MOST_COUNTS)
            fail(STATUS_WRONG_CALL, "%s takes up to %d numbers from 1 to %d, as in '1,2,64', not '%s'", option,
                 MOST_COUNTS, MOST_COUNT, text);
        PUSH(arena, counts, (int)count);
        at = *end ? end + 1 : NULL;
    }
    if (counts.count)
        qsort(counts.items, (size_t)counts.count, sizeof(int), compare_counts);
    return counts;
}

static Counts doublings_to(Arena *arena, int most)
{
    Counts counts = {0};
    for (int count = 1; count < most; count *= 2)
        PUSH(arena, counts, count);
    PUSH(arena, counts, most);
    return counts;
}

static void settle_counts(Question *question)
{
    Counts *counts = question->counts;
    int cores = (int)question->machine.node.cores;
    if (!counts[ON_THREADS].count && !counts[ON_RANKS].count && !counts[ON_GPUS].count) {
        counts[ON_THREADS] = doublings_to(question->arena, cores);
        if (question->survey)
            counts[ON_RANKS] = doublings_to(question->arena, USUAL_RANKS);
        if (question->survey && json_object_object_get(question->machine.description, "gpu"))
            counts[ON_GPUS] = doublings_to(question->arena, USUAL_GPUS);
    }
    int threads = counts[ON_THREADS].count ? LAST(counts[ON_THREADS]) : 1;
    if (threads > cores || question->threads_per_rank > cores)
        fail(STATUS_WRONG_CALL, "a node of the machine has %s; for more threads, describe a larger one for '--machine'",
             counted(question->arena, cores, "core"));
}

/* Only a run of one process without a device shows what its nests take on threads. */
static bool is_on_threads(Arena *arena, json_object *profile)
{
    JsonList nests = list_at(arena, profile, "nests");
    EACH (nest, nests)
        if (!text_is(nest, "way", "threads"))
            return false;
    return number_at(profile, "ranks") <= 1;
}

static Question read_question(Arena *arena, const Call *call, const char *path)
{
    Question question = {arena, .threads_per_rank = count_option(call, "--rank-threads", MOST_COUNT)};
    question.threads_per_rank += !question.threads_per_rank;
    for (int kind = 0; kind < SERIES_COUNT; kind++)
        question.counts[kind] = given_counts(arena, call, options[kind]);
    json_object *profile = question.profile = read_profile(arena, path);
    question.survey = json_object_object_get(profile, "survey");
    question.survey = seconds_in(costs_at(question.survey)) > 0 ? question.survey : NULL;
    if (!question.survey &&
        (question.counts[ON_RANKS].count || question.counts[ON_GPUS].count || !is_on_threads(arena, profile)))
        fail(STATUS_FAULT, "'%s' does not tell what ranks and GPUs exchange; make it with 'heddle profile --scaling'",
             path);
    const char *machine = option_value(call, "--machine");
    question.machine = machine ? described_machine(arena, read_json_file(arena, machine, "the machine"),
                                                   arena_format(arena, "'%s'", machine))
                               : described_machine(arena, measure_machine(arena), "the measurement");
    question.on_ranks = workload_of(arena, question.survey, question.survey, &question.machine);
    question.on_threads = is_on_threads(arena, profile)
                              ? workload_of(arena, profile, question.survey, &question.machine)
                              : question.on_ranks;
    settle_counts(&question);
    return question;
}

/* A single rank runs as a build for threads does. */
static Estimate estimate_for(const Question *question, SeriesKind kind, int count)
{
    if (kind == ON_GPUS)
        return estimate_gpus(&question->on_ranks, &question->machine, count);
    if (kind == ON_RANKS && count > 1)
        return estimate_ranks(&question->on_ranks, &question->machine, count, question->threads_per_rank);
    return estimate_threads(&question->on_threads, &question->machine,
                            kind == ON_RANKS ? question->threads_per_rank : count);
}

static double seconds_of(Estimate estimate)
{
    return fmax(1e-6, seconds_in(estimate.costs));
}

static Forecast forecast_for(const Question *question)
{
    int threads = question->threads_per_rank;
    Forecast forecast = {
        text_at(question->profile, "program"),
        {{"threads", "threads"},
         {"ranks", threads > 1 ? arena_format(question->arena, "ranks of %d threads", threads) : "ranks"},
         {"gpus", "GPUs"}}};
    double alone = seconds_of(estimate_for(question, ON_THREADS, 1));
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++)
        EACH (count, question->counts[kind]) {
            Point point = {count, estimate_for(question, kind, count)};
            double unit = kind == ON_GPUS ? seconds_of(estimate_for(question, kind, 1))
                                          : alone / (kind == ON_RANKS ? threads : 1);
            point.seconds = seconds_of(point.estimate);
            point.speedup = alone / point.seconds;
            point.efficiency = unit / count / point.seconds;
            PUSH(question->arena, forecast.series[kind].points, point);
        }
    return forecast;
}

/* What the estimates rest on although the description lacks it. */
static Strings assumed_sections(const Question *question)
{
    const Counts *ranks = &question->counts[ON_RANKS], *gpus = &question->counts[ON_GPUS];
    int most_ranks = ranks->count ? LAST(*ranks) : 1, most_gpus = gpus->count ? LAST(*gpus) : 1;
    const struct {
        const char *name;
        bool is_used;
    } sections[] = {{"node", true},
                    {"shared_memory", most_ranks > 1 || most_gpus > 1},
                    {"network", (double)most_ranks * question->threads_per_rank > question->machine.node.cores ||
                                    most_gpus > question->machine.gpu.per_node},
                    {"gpu", gpus->count > 0}};
    Strings assumed = {0};
    for (int i = 0; i < COUNT(sections); i++)
        if (sections[i].is_used && !json_object_object_get(question->machine.description, sections[i].name))
            PUSH(question->arena, assumed, sections[i].name);
    return assumed;
}

static const char *greatest_loss(Arena *arena, const Point *point)
{
    const char *name = "memory bandwidth";
    double seconds = point->estimate.memory_seconds;
    for (int cost = SEQUENTIAL; cost < COST_COUNT; cost++)
        if (point->estimate.costs.seconds[cost] > seconds) {
            seconds = point->estimate.costs.seconds[cost];
            name = cost_names[cost];
        }
    return seconds < 0.05 * point->seconds ? ""
                                           : arena_format(arena, "%s, %.0f%%", name, 100 * seconds / point->seconds);
}

static void print_forecast(const Question *question, const Forecast *forecast)
{
    Arena *arena = question->arena;
    printf("An estimate, not a measurement: from a run of %s, for nodes of %s.\n",
           seconds_text(arena, real_at(question->profile, "seconds")),
           counted(arena, question->machine.node.cores, "core"));
    for (const Series *series = forecast->series; series != forecast->series + SERIES_COUNT; series++) {
        if (!series->points.count)
            continue;
        Columns columns = {arena, "rrrrl"};
        add_cells(&columns, arena_format(arena, "%7s", series->label), "   time", "speed-up", "efficiency",
                  "greatest loss", NULL);
        EACH (point, series->points)
            add_cells(&columns, arena_format(arena, "%d", point.count), seconds_text(arena, point.seconds),
                      arena_format(arena, "%.*f", point.speedup < 10 ? 2 : point.speedup < 100, point.speedup),
                      arena_format(arena, "%.*f%%", point.efficiency < 0.01, 100 * point.efficiency),
                      greatest_loss(arena, &point), NULL);
        putchar('\n');
        print_columns(&columns);
    }
    Strings assumed = assumed_sections(question);
    if (assumed.count)
        printf("\nThe machine's description lacks these, so they are assumed: %s.\n",
               strings_join(arena, &assumed, ", "));
    if (!question->survey)
        puts("\nFor ranks, GPUs and the limits of memory, make the profile with 'heddle profile --scaling'.");
}

static json_object *forecast_as_json(const Question *question, const Forecast *forecast)
{
    json_object *all = json_map(question->arena);
    add_text(all, "format", "heddle estimate");
    add_number(all, "schema", 1);
    add_number(all, "threads_per_rank", question->threads_per_rank);
    add_array(all, "assumed");
    Strings assumed = assumed_sections(question);
    EACH (section, assumed)
        append_at(all, "assumed", json_object_new_string(section));
    for (const Series *series = forecast->series; series != forecast->series + SERIES_COUNT; series++) {
        add_array(all, series->key);
        EACH (point, series->points) {
            json_object *entry = append_object(all, series->key);
            add_number(entry, "count", point.count);
            set_costs(entry, point.estimate.costs);
            add_real(entry, "memory_seconds", point.estimate.memory_seconds);
            add_real(entry, "speedup", point.speedup);
            add_real(entry, "efficiency", point.efficiency);
        }
    }
    return all;
}

static int measure(Arena *arena, const Call *call)
{
    const char *path = output_path(call, "--measure", (Sources){0});
    if (call->files.count || call->options.count > 1)
        fail(STATUS_WRONG_CALL, "'--measure' takes the file to write and nothing else");
    check_outputs(arena, &path, 1, NULL, 0);
    save_file(path, contents_of(json_text(arena, measure_machine(arena))));
    printf("This machine is described in %s.\n", path);
    return STATUS_DONE;
}

static int predict(Arena *arena, const Call *call)
{
    if (option_value(call, "--measure"))
        return measure(arena, call);
    if (call->files.count > 1 || call->flags.count || (call->files.count && is_named_like_source(call->files.items[0])))
        fail(STATUS_WRONG_CALL,
             "'heddle predict' takes one profile, which 'heddle profile --scaling' makes of a program");
    const char *path = call->files.count ? call->files.items[0] : DEFAULT_PROFILE,
               *plot = output_path(call, "--plot", (Sources){0});
    check_outputs(arena, &plot, 1, (const char *[]){path, option_value(call, "--machine")}, 2);
    const Question question = read_question(arena, call, path);
    const Forecast forecast = forecast_for(&question);
    if (plot)
        save_file(plot, plot_of(arena, &forecast));
    if (option_value(call, "--json"))
        fputs(json_text(arena, forecast_as_json(&question, &forecast)), stdout);
    else
        print_forecast(&question, &forecast);
    return STATUS_DONE;
}

const Subcommand predict_command = {
    "predict",
    "[--machine FILE] [--threads N,...] [--ranks N,...] [--rank-threads N] [--gpus N,...]\n"
    "                      [--plot FILE.svg] [--json] [PROFILE] | --measure FILE",
    "Estimates time and efficiency for other numbers of threads, ranks and GPUs.",
    predict,
    false,
    {"--machine=", "--rank-threads=", "--threads=", "--ranks=", "--gpus=", "--plot=", "--json", "--measure="}};

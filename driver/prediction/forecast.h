/* The estimates that `heddle predict` shows. */
#ifndef HEDDLE_DRIVER_PREDICTION_FORECAST_H
#define HEDDLE_DRIVER_PREDICTION_FORECAST_H

#include "driver/prediction/estimates.h"
#include "toolchain/system/files.h"

typedef enum { ON_THREADS, ON_RANKS, ON_GPUS, SERIES_COUNT } SeriesKind;

typedef struct {
    int count;
    Estimate estimate;
    double seconds;
    double speedup;    /* over one thread */
    double efficiency; /* for each thread; or for each GPU, against one */
} Point;

typedef struct {
    const char *key, *label;
    LIST(Point) points; /* by rising counts */
} Series;

typedef struct {
    const char *program;
    Series series[SERIES_COUNT];
} Forecast;

/* Time and efficiency against the count, as SVG (plot.c). */
Contents plot_of(Arena *arena, const Forecast *forecast);

#endif

/* Two charts side by side, with the count on a logarithmic axis. */
#include "driver/prediction/forecast.h"
#include "driver/reports/page.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 920,
    HEIGHT = 440,
    TOP = 104,
    CHART_WIDTH = 360,
    CHART_HEIGHT = 280,
    FIRST_LEFT = 72,
    SECOND_LEFT = 532
};
enum { MOST_COUNT_TICKS = 7, EFFICIENCY_TICKS = 4, LEGEND_STEP = 190 };

static const char *const colours[SERIES_COUNT] = {"#1660c4", "#c2571a", "#177a45"};

typedef struct {
    Arena *arena;
    FILE *out;
    int left;
    bool shows_time;
    double doublings; /* of the count across it */
    double low, high; /* powers of ten for time */
} Chart;

static double height_of(const Chart *chart, const Point *point)
{
    return chart->shows_time ? log10(point->seconds) : point->efficiency;
}

static double x_of(const Chart *chart, double count)
{
    return chart->left + (CHART_WIDTH * log2(count) / chart->doublings);
}

static double y_of(const Chart *chart, double height)
{
    return TOP + (CHART_HEIGHT * (chart->high - height) / (chart->high - chart->low));
}

static void fit_chart(Chart *chart, const Forecast *forecast)
{
    double least = INFINITY, greatest = -INFINITY;
    chart->doublings = 1;
    for (int kind = 0; kind < SERIES_COUNT; kind++)
        EACH (point, forecast->series[kind].points) {
            chart->doublings = fmax(chart->doublings, ceil(log2(point.count)));
            least = fmin(least, height_of(chart, &point));
            greatest = fmax(greatest, height_of(chart, &point));
        }
    chart->low = chart->shows_time ? floor(least) : 0;
    chart->high = fmax(chart->low + 1, ceil(greatest - (chart->shows_time ? 0 : 0.01)));
}

static void draw_axes(const Chart *chart)
{
    fprintf(chart->out, "<text x=\"%d\" y=\"%d\" font-weight=\"600\">Estimated %s</text>\n", chart->left, TOP - 12,
            chart->shows_time ? "time" : "efficiency");
    int ticks = chart->shows_time ? (int)(chart->high - chart->low) : EFFICIENCY_TICKS;
    for (int tick = 0; tick <= ticks; tick++) {
        double height = chart->low + ((chart->high - chart->low) * tick / ticks), y = y_of(chart, height);
        int thousands = height >= 0 ? 0 : height >= -3 ? 1 : 2;
        const char *label = chart->shows_time ? arena_format(chart->arena, "%g %s", pow(10, height + (3 * thousands)),
                                                             (const char *[]){"s", "ms", "&#181;s"}[thousands])
                                              : arena_format(chart->arena, "%.0f%%", 100 * height);
        fprintf(chart->out,
                "<path d=\"M%d %.1fh%d\" stroke=\"#dde1e6\"/>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\" fill=\"#636d7a\">%s</text>\n",
                chart->left, y, CHART_WIDTH, chart->left - 10, y + 4, label);
    }
    for (int doubling = 0; doubling <= chart->doublings;
         doubling += (int)ceil(chart->doublings / (MOST_COUNT_TICKS - 1))) {
        double x = x_of(chart, exp2(doubling));
        fprintf(chart->out,
                "<path d=\"M%.1f %dv%d\" stroke=\"#eef0f3\"/>"
                "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\" fill=\"#636d7a\">%.0f</text>\n",
                x, TOP, CHART_HEIGHT, x, TOP + CHART_HEIGHT + 20, exp2(doubling));
    }
    fprintf(chart->out,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" fill=\"#636d7a\">threads, ranks or GPUs</text>\n",
            chart->left + (CHART_WIDTH / 2), TOP + CHART_HEIGHT + 42);
}

static void draw_series(const Chart *chart, const Series *series, const char *colour)
{
    if (!series->points.count)
        return;
    fprintf(chart->out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"", colour);
    EACH (point, series->points)
        fprintf(chart->out, "%.1f,%.1f ", x_of(chart, point.count), y_of(chart, height_of(chart, &point)));
    fputs("\"/>\n", chart->out);
    EACH (point, series->points)
        fprintf(
            chart->out,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"><title>%d %s: about %s, %.0f%%</title></circle>\n",
            x_of(chart, point.count), y_of(chart, height_of(chart, &point)), colour, point.count, series->label,
            seconds_text(chart->arena, point.seconds), 100 * point.efficiency);
}

static void draw_heading(FILE *out, const Forecast *forecast)
{
    const char *program = *basename(forecast->program) ? basename(forecast->program) : forecast->program;
    fprintf(out, "<text x=\"%d\" y=\"30\" font-size=\"17\" font-weight=\"600\">", FIRST_LEFT);
    write_escaped(out, contents_of(program));
    fputs(" <tspan font-weight=\"400\" fill=\"#636d7a\">&#8212; an estimate, not a measurement</tspan></text>\n", out);
    for (int kind = 0, x = FIRST_LEFT; kind < SERIES_COUNT; kind++)
        if (forecast->series[kind].points.count) {
            fprintf(out, "<path d=\"M%d 54h22\" stroke=\"%s\" stroke-width=\"3\"/><text x=\"%d\" y=\"58\">%s</text>\n",
                    x, colours[kind], x + 30, forecast->series[kind].label);
            x += LEGEND_STEP;
        }
}

Contents plot_of(Arena *arena, const Forecast *forecast)
{
    Buffer *buffer = open_buffer(arena);
    FILE *out = buffer->out;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"system-ui, sans-serif\" font-size=\"13\" fill=\"#1d232b\">\n"
            "<title>Estimated scaling</title><rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    draw_heading(out, forecast);
    for (int side = 0; side < 2; side++) {
        Chart chart = {arena, out, side ? SECOND_LEFT : FIRST_LEFT, !side};
        fit_chart(&chart, forecast);
        draw_axes(&chart);
        for (int kind = SERIES_COUNT; kind-- > 0;)
            draw_series(&chart, &forecast->series[kind], colours[kind]);
    }
    fputs("</svg>\n", out);
    return close_buffer(arena, buffer);
}

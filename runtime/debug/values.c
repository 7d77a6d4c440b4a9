/* When two values count as the same, and how a report shows them. */
#include "runtime/debug/session.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Either leaves room for a long sum in another order. */
static const double default_for_double = 1e-9, default_for_float = 1e-4;

long double heddle_real_at(const void *value, int size)
{
    union {
        float narrow;
        double plain;
        long double wide;
    } real = {0};
    memcpy(&real, value, (size_t)size);
    return size == sizeof(float) ? real.narrow : size == sizeof(double) ? real.plain : real.wide;
}

bool heddle_is_tolerated(long double gap, long double magnitude, int size)
{
    double usual = size == sizeof(float) ? default_for_float : default_for_double;
    double relative = heddle_channel->relative < 0 ? usual : heddle_channel->relative;
    return isfinite(gap) && (gap <= heddle_channel->absolute || gap <= relative * magnitude);
}

bool heddle_are_close(ValueType type, const void *own, const void *reference)
{
    if (type.kind != VALUE_REAL)
        return memcmp(own, reference, (size_t)type.size) == 0;
    long double a = heddle_real_at(own, type.size), b = heddle_real_at(reference, type.size);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    return a == b || heddle_is_tolerated(fabsl(a - b), fmaxl(fabsl(a), fabsl(b)), type.size);
}

static double relative_gap(long double a, long double b)
{
    return isfinite(a) && isfinite(b) && a != b ? (double)(fabsl(a - b) / fmaxl(fabsl(a), fabsl(b))) : 0;
}

bool heddle_note_rounding(ValueType type, const void *own, const void *reference)
{
    double gap = relative_gap(heddle_real_at(own, type.size), heddle_real_at(reference, type.size));
    heddle_channel->rounded += gap > 0;
    if (gap <= heddle_channel->worst_rounding)
        return false;
    heddle_channel->worst_rounding = gap;
    return true;
}

static void report_value(const char *whose, ValueType type, const void *value)
{
    uint64_t bits = 0;
    int spare = 64 - (8 * type.size);
    if (value && type.kind != VALUE_REAL)
        memcpy(&bits, value, (size_t)type.size);
    heddle_report("  %-11s", whose);
    if (!value)
        heddle_report("does not write it\n");
    else if (type.kind == VALUE_REAL)
        heddle_report("%.*Lg\n", type.size == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                      heddle_real_at(value, type.size));
    else if (type.kind == VALUE_SIGNED)
        heddle_report("%" PRId64 "\n", (int64_t)(bits << spare) >> spare);
    else
        heddle_report("%" PRIu64 "\n", bits);
}

void heddle_report_values(ValueType type, const void *own, const void *reference)
{
    report_value("this run", type, own);
    report_value("reference", type, reference);
    if (type.kind != VALUE_REAL || !own || !reference)
        return;
    long double a = heddle_real_at(own, type.size), b = heddle_real_at(reference, type.size);
    if (relative_gap(a, b) > 0)
        heddle_report("  apart by   %.2Lg absolute, %.2g relative\n", fabsl(a - b), relative_gap(a, b));
}

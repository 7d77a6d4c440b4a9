#include "runtime/dvmh/cluster/blocks.h"

#include "runtime/internal.h"

#include <math.h>

static int64_t size_at(const void *sizes, int64_t width, int64_t index)
{
    switch (width) {
    case sizeof(int8_t):
        return ((const uint8_t *)sizes)[index];
    case sizeof(int16_t):
        return ((const int16_t *)sizes)[index];
    case sizeof(int32_t):
        return ((const int32_t *)sizes)[index];
    default:
        return ((const int64_t *)sizes)[index];
    }
}

static double weight_at(const void *weights, int64_t width, int64_t index)
{
    if (width == sizeof(float))
        return ((const float *)weights)[index];
    return width == sizeof(double) ? ((const double *)weights)[index] : (double)((const long double *)weights)[index];
}

/* `whole * part / parts`, without overflow. */
static int64_t share(int64_t whole, int64_t part, int64_t parts)
{
    return (int64_t)((__int128)whole * part / parts);
}

static const char *split_by_sizes(int64_t extent, const HeddleSplit *split, const void *sizes, int64_t count,
                                  Block *blocks)
{
    if (split->number && split->number < count)
        return "'genblock' has fewer sizes than there are ranks";
    int64_t end = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t size = size_at(sizes, split->value_size, i);
        if (size < 0 || size > extent - end)
            return "the sizes in 'genblock' are negative, or add up to more than the extent";
        blocks[i][1] = end += size;
    }
    return end < extent ? "the sizes in 'genblock' add up to less than the extent" : NULL;
}

/* Each weight is that of an equal piece of the extent, and a piece goes where its middle falls. */
static const char *split_by_weights(int64_t extent, const HeddleSplit *split, const void *weights, int64_t count,
                                    Block *blocks)
{
    double total = 0, passed = 0;
    for (int64_t i = 0; i < split->number; i++)
        total += weight_at(weights, split->value_size, i) >= 0 ? weight_at(weights, split->value_size, i) : NAN;
    if (!isfinite(total) || total <= 0)
        return "the weights in 'wgtblock' must be finite, not negative, and not all 0";
    for (int64_t i = 0, piece = 0; i < count; i++) {
        for (; piece < split->number; piece++) {
            double weight = weight_at(weights, split->value_size, piece);
            if (i + 1 < count && passed + (weight / 2) > total * (double)(i + 1) / (double)count)
                break;
            passed += weight;
        }
        blocks[i][1] = share(extent, piece, split->number);
    }
    return NULL;
}

const char *heddle_split_extent(int64_t extent, const HeddleSplit *split, const void *values, int64_t count,
                                Block *blocks)
{
    const char *fault = NULL;
    int64_t multiple = split->format == HEDDLE_FORMAT_MULTBLOCK ? split->number : 1;
    if (split->format == HEDDLE_FORMAT_GENBLOCK)
        fault = split_by_sizes(extent, split, values, count, blocks);
    else if (split->format == HEDDLE_FORMAT_WGTBLOCK)
        fault = split_by_weights(extent, split, values, count, blocks);
    else if (multiple < 1 || extent % multiple)
        fault = "the multiple in 'multblock' does not divide the extent";
    else
        for (int64_t i = 0; i < count; i++)
            blocks[i][1] = multiple * share(extent / multiple, i + 1, count);
    for (int64_t i = 0; !fault && i < count; i++)
        blocks[i][0] = i ? blocks[i - 1][1] : 0;
    return fault;
}

static int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend / divisor) + (dividend % divisor > 0);
}

void heddle_follow_link(const Block base, HeddleLink link, int64_t extent, Block block)
{
    for (int end = 0; end < 2; end++)
        block[end] = clamp(link.scale > 0 ? divide_up(base[end] - link.offset, link.scale)
                                          : divide_up(link.offset + 1 - base[!end], -link.scale),
                           0, extent);
}

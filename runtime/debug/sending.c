/* What the reference sends at the end of a block. */
#include "runtime/debug/blocks.h"

#include <math.h>
#include <string.h>

/* A small array is sent whole at any level, so that reductions in memory can be corrected. */
enum { PIECE_BYTES = 1 << 15, SMALL_ARRAY_BYTES = 256 };

static inline void mark_changes(char *restrict marks, const char *now, const char *before, int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++, now += size, before += size)
        marks[i] = (char)(memcmp(now, before, size) != 0);
}

static void send_piece(const BlockRun *run, const Array *array, Piece piece, const char *now, const char *before)
{
    size_t size = (size_t)array->operand->size, bytes = (size_t)piece.count * size;
    Piece *sent = heddle_send(RECORD_PIECE, array->operand->label, sizeof piece + bytes + (size_t)piece.count,
                              &run->tally->bytes);
    if (heddle_channel->only_counts)
        return;
    *sent = piece;
    char *marks = (char *)mempcpy(sent + 1, now, bytes);
    /* The usual sizes get loops of their own, which the compiler vectorizes. */
    if (size == sizeof(double))
        mark_changes(marks, now, before, piece.count, sizeof(double));
    else if (size == sizeof(float))
        mark_changes(marks, now, before, piece.count, sizeof(float));
    else
        mark_changes(marks, now, before, piece.count, size);
}

static void send_array(const BlockRun *run, const Array *array)
{
    int64_t size = array->operand->size, step = PIECE_BYTES / size * size;
    if (!array->row_count)
        send_piece(run, array, (Piece){0}, "", "");
    for (const Row *row = array->rows; row != array->rows + array->row_count; row++)
        for (int64_t done = 0; done < array->length; done += step) {
            Piece piece = {row->key, array->begin + done, clamp(array->length - done, 0, step) / size};
            send_piece(run, array, piece, row->base + piece.offset, twin_of(array, row) + done);
        }
}

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ (bits >> 29);
}

static void add_change(Checksum *checksum, ValueType type, uint64_t position, const char *now, const char *before)
{
    uint64_t words[LARGEST_VALUE / sizeof(uint64_t)] = {0}, weight = scramble(position + 1);
    memcpy(words, now, (size_t)type.size);
    checksum->hash += scramble(scramble(words[0] + weight) + words[1]);
    if (type.kind != VALUE_REAL)
        return;
    double value = (double)heddle_real_at(now, type.size), old = (double)heddle_real_at(before, type.size);
    old = isfinite(old) ? old : 0;
    checksum->sum += value - old;
    checksum->weighted_sum += (value - old) * (double)(weight >> 48) * 0x1p-16;
    checksum->magnitude += fabs(value) + fabs(old);
}

Checksum heddle_checksum_of(const BlockRun *run, const Array *array)
{
    Checksum checksum = {0};
    ValueType type = type_of(array->operand);
    for (const Row *row = array->rows; row != array->rows + array->row_count; row++) {
        uint64_t origin = 0;
        for (int level = 0; level < HEDDLE_MAX_TABLES; level++)
            origin = scramble(origin + (uint64_t)row->key.entries[level]);
        const char *before = twin_of(array, row);
        for (int64_t at = array->begin; at < array->begin + array->length; at += type.size, before += type.size)
            if (memcmp(row->base + at, before, (size_t)type.size) != 0 && heddle_owns_element(run, array, at))
                add_change(&checksum, type, origin + (uint64_t)at, row->base + at, before);
    }
    return checksum;
}

void heddle_send_results(const BlockRun *run)
{
    int64_t *tally = &run->tally->bytes;
    for (const Array *array = run->arrays; array != run->arrays + run->array_count; array++) {
        if (!is_compared(array))
            continue;
        if (run->level != LEVEL_CHECKSUMS || (int64_t)array->row_count * array->length <= SMALL_ARRAY_BYTES) {
            send_array(run, array);
            continue;
        }
        Checksum checksum = heddle_checksum_of(run, array);
        *(Checksum *)heddle_send(RECORD_CHECKSUM, array->operand->label, sizeof checksum, tally) = checksum;
    }
    for (int64_t i = 0; i < run->scalar_count; i++) {
        size_t size = (size_t)run->scalars[i]->size;
        memcpy(heddle_send(RECORD_SCALAR, run->scalars[i]->label, size, tally), run->values + (i * HEDDLE_SCALAR_BYTES),
               size);
    }
    heddle_send(RECORD_LEAVE, run->block->label, 0, tally);
    heddle_flush_records();
}

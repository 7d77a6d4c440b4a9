/* The rows of a block's arrays, their twins, and the names of their elements. */
#include "runtime/debug/blocks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int64_t modulo(int64_t value, int64_t divisor)
{
    return ((value % divisor) + divisor) % divisor;
}

static bool add_rows(Array *array, const char *base, RowKey key, int level)
{
    const HeddleSection *section = &array->extent.section;
    if (level == section->table_count) {
        array->rows = heddle_reserve(array->rows, &array->row_capacity, array->row_count + 1, sizeof(Row));
        array->rows[array->row_count++] = (Row){key, (char *)base};
        uintptr_t begin = (uintptr_t)base + (uintptr_t)array->begin;
        heddle_add_interval(&array->bytes, begin, begin + (uintptr_t)array->length);
        return true;
    }
    HeddleRange table = section->tables[level];
    int64_t size = table.end - table.begin - 1 + (int64_t)sizeof(char *);
    if (table.begin >= table.end)
        return true;
    if (!heddle_readable(base + table.begin, size))
        return false;
    heddle_get_actual(base + table.begin, size);
    for (key.entries[level] = table.begin; key.entries[level] < table.end; key.entries[level] += table.stride) {
        const char *row;
        memcpy((void *)&row, base + key.entries[level], sizeof row);
        if (row && !add_rows(array, row, key, level + 1))
            return false;
    }
    return true;
}

bool heddle_find_rows(Array *array)
{
    const HeddleSection *section = &array->extent.section;
    array->begin =
        section->bytes.begin + modulo(array->operand->fields[0].phase - section->bytes.begin, array->operand->size);
    array->length = section->bytes.end > array->begin ? section->bytes.end - array->begin : 0;
    /* A store of a `long double` may leave its padding alone. */
    if (array->length && array->operand->size == sizeof(long double))
        array->length += array->operand->size - 1;
    array->length -= array->length % array->operand->size;
    array->row_count = array->bytes.count = 0;
    if (array->length && !add_rows(array, section->base, (RowKey){0}, 0))
        return false;
    heddle_normalize(&array->bytes);
    array->extent.is_solid = array->extent.is_solid || heddle_lies_in_allocations(array);
    return array->extent.is_solid || heddle_are_readable(&array->bytes);
}

void heddle_touch_array(const Array *array, bool will_write)
{
    if (heddle_in_span)
        heddle_fetch(&array->bytes);
    if (heddle_in_span && will_write)
        heddle_claim(&array->bytes);
}

void heddle_make_twin(Array *array)
{
    heddle_touch_array(array, false);
    array->twin = heddle_reserve(array->twin, &array->twin_capacity, array->row_count * (size_t)array->length, 1);
    for (const Row *row = array->rows; row != array->rows + array->row_count; row++)
        memcpy(twin_of(array, row), row->base + array->begin, (size_t)array->length);
}

/* `marks` may be NULL for all. A byte that would stay the same is left alone, since it may not be the program's to
 * write. */
static void overwrite_row(char *now, const char *wanted, const char *marks, int64_t length)
{
    static const char all_marked[] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int64_t at = 0; at < length; at++)
        if (marks && at + (int64_t)sizeof all_marked <= length &&
            memcmp(marks + at, all_marked, sizeof all_marked) == 0) {
            memcpy(now + at, wanted + at, sizeof all_marked);
            at += sizeof all_marked - 1;
        } else if ((!marks || marks[at]) && now[at] != wanted[at]) {
            now[at] = wanted[at];
        }
}

static void overwrite(const Array *array, const char *wanted)
{
    for (const Row *row = array->rows; array->operand->is_written && row != array->rows + array->row_count; row++) {
        int64_t start = (row - array->rows) * array->length;
        overwrite_row(row->base + array->begin, wanted + start, array->is_surveyed ? array->marks + start : NULL,
                      array->length);
    }
}

void heddle_restore_twins(const BlockRun *run)
{
    for (const Array *array = run->arrays; array != run->arrays + run->array_count; array++)
        overwrite(array, array->twin);
}

/* Arrays may overlap, so all are saved before any is overwritten. */
void heddle_swap_twins(BlockRun *run)
{
    char *former[run->array_count + 1];
    for (size_t i = 0; i < run->array_count; i++) {
        Array *array = &run->arrays[i];
        former[i] = array->twin;
        array->twin = NULL;
        array->twin_capacity = 0;
        if (array->operand->is_written)
            heddle_make_twin(array);
    }
    for (size_t i = 0; i < run->array_count; i++) {
        overwrite(&run->arrays[i], former[i]);
        free(former[i]);
    }
}

static int64_t rarity_of(const HeddleField *field)
{
    return !field ? 0 : field->period ? field->period : INT64_MAX;
}

/* Of the fields that share a byte with the `size` at `offset`, the one that has the fewest elements; or NULL. */
static const HeddleField *field_at(const Array *array, int64_t offset, int64_t size)
{
    const HeddleOperand *operand = array->operand;
    const HeddleField *best = NULL;
    if (offset + size <= array->begin || offset >= array->begin + array->length)
        return NULL;
    for (const HeddleField *field = operand->fields; field != operand->fields + operand->field_count; field++) {
        int64_t past = offset + size - 1 - field->phase;
        if (field->period)
            past = modulo(past, field->period);
        if (past >= 0 && past < size + operand->size - 1 && rarity_of(field) > rarity_of(best))
            best = field;
    }
    return best;
}

bool heddle_owns_element(const BlockRun *run, const Array *array, int64_t offset)
{
    int64_t size = array->operand->size, own = rarity_of(field_at(array, offset, size));
    for (const Array *other = run->arrays; other != run->arrays + run->array_count; other++)
        if (other != array && other->operand->is_written == array->operand->is_written &&
            other->extent.section.base == array->extent.section.base &&
            other->extent.section.table_count == array->extent.section.table_count &&
            rarity_of(field_at(other, offset, size)) > own)
            return false;
    return own || array->operand->is_written;
}

/* Returns the offset within the element. */
static int64_t print_subscript(FILE *text, int64_t offset, int64_t stride)
{
    int64_t within = modulo(offset, stride);
    fprintf(text, "[%" PRId64 "]", (offset - within) / stride);
    return within;
}

static int64_t print_fortran_subscripts(FILE *text, int64_t offset, const HeddleShape *element)
{
    int64_t within = modulo(offset, element->size), index = (offset - within) / element->size;
    if (element->rank == HEDDLE_BY_BYTE)
        fprintf(text, " at byte %" PRId64, offset);
    if (element->rank == HEDDLE_BY_POSITION)
        fprintf(text, "(element %" PRId64 ")", index + 1);
    for (int64_t i = 0; i < element->rank; i++) {
        int64_t lowest = element->dimensions[2 * i], extent = element->dimensions[(2 * i) + 1];
        bool is_last = i + 1 == element->rank;
        fprintf(text, "%c%" PRId64 "%s", i ? ',' : '(', lowest + (is_last ? index : index % extent),
                is_last ? ")" : "");
        index /= is_last ? 1 : extent;
    }
    return within;
}

static void print_parts(FILE *text, const HeddleShape *shape, int64_t offset)
{
    const HeddleShape *part = NULL;
    for (int64_t i = 0; shape && i < shape->part_count; i++)
        if (!shape->parts[i]->name ||
            (shape->parts[i]->offset <= offset && (!part || shape->parts[i]->offset > part->offset)))
            part = shape->parts[i];
    if (!part)
        return;
    if (part->name)
        fputs(part->name, text);
    if (part->rank)
        offset = print_fortran_subscripts(text, offset, part);
    else
        offset = part->name ? offset - part->offset : print_subscript(text, offset, part->size);
    print_parts(text, part, offset);
}

const char *heddle_element_name(const Array *array, RowKey key, int64_t offset, const char *written)
{
    static char name[PLACE_BYTES];
    const HeddleSection *section = &array->extent.section;
    FILE *text = fmemopen(name, sizeof name, "w");
    if (!text)
        return array->operand->name;
    const HeddleShape *shape = array->operand->shape;
    if (*written && shape && shape->part_count == 1 && shape->parts[0]->rank == HEDDLE_BY_POSITION) {
        fputs(written, text);
        print_parts(text, shape->parts[0], modulo(offset, shape->parts[0]->size));
    } else {
        fputs(array->operand->name, text);
        for (int64_t level = 0; level < section->table_count; level++)
            fprintf(text, "[%" PRId64 "]", key.entries[level] / section->tables[level].stride);
        for (const int64_t *stride = array->extent.strides; *stride > 0; stride++)
            offset = print_subscript(text, offset, *stride);
        print_parts(text, shape, offset);
    }
    fclose(text);
    return name;
}

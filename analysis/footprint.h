/* The footprint of a nest: which bytes of which object each iteration reads and writes. */
#ifndef HEDDLE_ANALYSIS_FOOTPRINT_H
#define HEDDLE_ANALYSIS_FOOTPRINT_H

#include "analysis/nest.h"

/* Lists the nest's accesses, with the scalars that it keeps in registers as writes (accesses.c). */
void collect_accesses(Nest *nest);

/* Sorts the accesses into objects and references (objects.c). */
void group_accesses(Nest *nest);

/* Gives the references of a written object their subscripts, with guards where a row may spill over (shape.c). */
void delinearize(Nest *nest, Object *object);

/* The values in the host, or the loads in the nest, that an object's base may come from; none if that is unknown. */
Values origins_of(const Nest *nest, const Object *object);
/* NULL unless there is just one. */
LLVMValueRef sole_origin_of(const Nest *nest, const Object *object);

/* Whether `pointer` points into memory that the running iteration of the root has made for itself. */
bool is_made_in_iteration(Nest *nest, LLVMValueRef pointer);

/* The offset in its table of the pointer at which a row starts. */
const Poly *row_offset(Nest *nest, const Symbol *row, Symbol **table_base);

int table_count(const Object *object);

/* The size of the variable that an object is, or 0 if that is not a known constant. */
int64_t object_size(const Nest *nest, const Object *object);

/* The same, or the size that the host has asked of `malloc` or `calloc` for it; or NULL. */
const Poly *object_extent(Nest *nest, const Object *object);
/* The part of `bytes` that lies in the object; not bounded if its extent is unknown. */
Interval within_extent(Nest *nest, const Object *object, Interval bytes);

/* The first and last byte that the reference would touch with that offset. */
Interval bytes_at(Nest *nest, const Reference *reference, const Poly *offset);

/* The first and last byte that `references` may touch, from their base, by their offsets alone. */
Interval hull_of_offsets(Nest *nest, const References *references);

/* The same, but with the object's extent where the offsets leave an end open or need a scan. */
Interval bytes_touched(Nest *nest, const Object *object, const References *references);

/* The first and last offset at which the table `levels` above `object` is read for it. */
Interval table_entries(Nest *nest, const Object *object, int levels, const Formula **exist);

/* Bounds what the nest touches of each object that outlives an iteration (sections.c). */
void find_sections(Nest *nest);
/* Finds the `part_bytes` of the sections that have any (indexed_sections.c). */
void narrow_indexed_sections(Nest *nest);
/* Finds the `motions` of the sections that have any (motions.c). */
void find_motions(Nest *nest);
/* The offset by which a reference goes through one of its tables, the outermost first, or after them into its row. */
const Poly *offset_at_level(Nest *nest, const Reference *reference, int level);
bool is_bounded_section(const Section *section);
/* Sets whether a bounded section is solid and covered, which an analysis for the host leaves out. */
void find_certainty(Nest *nest, Section *section);

/* What the host function has for an argument of the extract; any other value as it is. */
LLVMValueRef input_for(const Extract *extract, LLVMValueRef value);
LLVMValueRef host_value(const Nest *nest, LLVMValueRef value);

#endif

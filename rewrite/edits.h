/* Edits to source files by byte offset. Bytes that no edit names stay as they are, whatever the encoding. */
#ifndef HEDDLE_REWRITE_EDITS_H
#define HEDDLE_REWRITE_EDITS_H

#include "toolchain/system/files.h"

#include <clang-c/Index.h>

/* Puts `text` in place of the bytes from `begin` up to `end`. */
typedef struct {
    size_t begin, end;
    const char *text;
} Edit;

typedef struct {
    const char *path; /* absolute, with links resolved */
    Contents original;
    LIST(Edit) edits; /* by offset; insertions at one offset in the order of their making */
    bool is_source;   /* compiled by itself, rather than included */
} EditedFile;

typedef LIST(EditedFile *) EditedFiles;

/* The one entry for a file under any of its names. A new one has a copy of the text that `unit` has read. */
EditedFile *edited_file(Arena *arena, EditedFiles *files, CXTranslationUnit unit, CXFile file);

/* Adds entries for the unit's source and all its headers but the system's, so that a copy of them compiles. */
void add_files_of_unit(Arena *arena, EditedFiles *files, CXTranslationUnit unit);

/* Adds an edit, in which each bare "\n" becomes the line end that the file has there. Returns false, and adds nothing,
 * if it overlaps an earlier one. */
bool add_edit(Arena *arena, EditedFile *file, size_t begin, size_t end, const char *text);

Contents edited_contents(Arena *arena, const EditedFile *file);

/* Where the line that holds `offset` begins, which is after a byte order mark; and where the next line does. */
size_t line_start(const EditedFile *file, size_t offset);
size_t next_line_start(const EditedFile *file, size_t offset);

/* The blanks and tabs that begin the line that holds `offset`. */
const char *indentation_at(Arena *arena, const EditedFile *file, size_t offset);

/* What the file most often adds to its indentation after an opening brace; four blanks if it has none. */
const char *indentation_step(Arena *arena, const EditedFile *file);

#endif

/* The text of the files that findings name, in lines as the compiler counts them. */
#ifndef HEDDLE_DRIVER_REPORTS_SOURCE_TEXTS_H
#define HEDDLE_DRIVER_REPORTS_SOURCE_TEXTS_H

#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"

typedef struct {
    const char *name, *real_path;
    int index;
    Contents contents;
    LIST(Contents) lines; /* without their ends; none if the file cannot be read */
} SourceText;

/* Start it with only the arena. */
typedef struct {
    Arena *arena;
    LIST(SourceText *) all;
    json_object *indices; /* by each name that a file has gone by */
} SourceTexts;

/* The one text of a file under any of its names, which is read if need be. */
const SourceText *source_text(SourceTexts *texts, const char *name);

/* A line, split where a position's column is. */
typedef struct {
    Contents before, after;
} SplitLine;

/* Its bytes are NULL if the file lacks the line. A byte order mark is left out. */
SplitLine split_line(const SourceText *text, int line, int column);

/* Takes the first character off `text`, which is not empty. A byte that is not UTF-8 counts as U+FFFD. */
wchar_t take_character(Contents *text);

#endif

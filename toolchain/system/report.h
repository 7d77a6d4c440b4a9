/* The findings that the plugin has written. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_REPORT_H
#define HEDDLE_TOOLCHAIN_SYSTEM_REPORT_H

#include "toolchain/system/json_file.h"

/* One document from all those in a file, which may be missing. It lasts as long as the arena. */
json_object *read_findings(Arena *arena, const char *path);

#endif

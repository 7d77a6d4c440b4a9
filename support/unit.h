/* What heddle-cc embeds in an object: a header, the compiler's options, Heddle's settings, and then bitcode. */
#ifndef HEDDLE_SUPPORT_UNIT_H
#define HEDDLE_SUPPORT_UNIT_H

#include <stdint.h>

#define UNIT_SECTION ".heddle.unit"
#define UNIT_MAGIC "heddle unit"

/* It changes with this format, with the meaning of a setting, and with LLVM's major version. */
enum { UNIT_VERSION = 1 };

typedef struct {
    char magic[sizeof UNIT_MAGIC];
    uint32_t version;
    uint32_t option_count, setting_count; /* words that follow the header, each with a zero byte */
    uint64_t seal;                        /* a hash of the rest of the object file */
} UnitHeader;

#endif

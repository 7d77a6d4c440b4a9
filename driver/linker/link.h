/* One link: its command line, the files that the linker loaded, and who outside Heddle's units knows which symbol. */
#ifndef HEDDLE_DRIVER_LINKER_LINK_H
#define HEDDLE_DRIVER_LINKER_LINK_H

#include "bridge/objects.h"
#include "toolchain/compiler/unit.h"

typedef struct Archive Archive;

/* An object file, alone or as a member. */
typedef struct {
    const char *name; /* its path, or its name in the archive */
    const char *path; /* NULL within an archive that is not thin */
    Contents contents;
    Archive *archive;
    int mentions;            /* of its name in the trace */
    bool is_uncertain;       /* the trace does not tell it from another member of the same name */
    bool is_fresh;           /* Clang has made it for this link alone */
    Unit *unit;              /* NULL for a foreign object */
    const char *replacement; /* its parallel version, or NULL */
    const char *cache_entry; /* where that is to be kept, or NULL */
} Input;

typedef LIST(Input *) Inputs;

struct Archive {
    const char *path;
    Inputs members;
};

typedef struct {
    Arena *arena;
    const char *linker, *output;
    Strings words, settings;
    Inputs inputs; /* in the order of loading */
    LIST(Archive *) archives;
    Strings shared_libraries;
    Strings scripts;  /* their text */
    bool is_partial;  /* the output is an object for a later link */
    bool is_open;     /* unknown code may use any symbol */
    bool has_printed; /* the linker printed more than its trace */
} Link;

static inline BridgeText bytes_of(Contents contents)
{
    return (BridgeText){contents.bytes, contents.size};
}

/* The values that the command line gives to a linker option, which is named without dashes. */
Strings option_values(const Link *link, const char *option);

/* Fills in the inputs from what the linker printed for `-t -t` (inputs.c). */
void read_trace(Link *link, char *trace);

/* Reads the units of the inputs that a second link can replace, and returns those inputs. */
Inputs find_units(Link *link);

/* Whether a word of the command line names the file at `path`, directly or with `-l`. */
bool names_file(const Link *link, const char *word, const char *path);

/* Writes the plugin's description of the program (manifest.c), with each unit's bitcode in `unit_path(i, "bc")`.
 * Returns the description's path. */
const char *write_manifest(const Link *link, Inputs units);
const char *unit_path(Arena *arena, int index, const char *suffix);

/* Compiles the units that the plugin has changed, and sets their replacements (replace.c). Returns how many there are,
 * or -1 if one failed. */
int compile_changed_units(Link *link, Inputs units);

/* The cache's folder, or NULL if there is to be none (cache.c). A cache that cannot be read or written is no fault. */
const char *cache_folder(Arena *arena);

/* The path at which the cache keeps what `options` make of `bitcode`. */
const char *cache_entry(Arena *arena, const char *folder, const Strings *options, Contents bitcode);

/* Copies an entry to the path `object`; returns whether there was an undamaged one. */
bool take_from_cache(Arena *arena, const char *entry, const char *object);
void put_in_cache(Arena *arena, const char *folder, const char *entry, const char *object);

/* The command line with the replacements in place of the sequential objects. */
Strings replaced_words(Link *link);

#endif

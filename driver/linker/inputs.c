/* Which objects a link has loaded. The linker itself is asked, since only it knows its rules. */
#include "driver/linker/link.h"
#include "support/unit.h"
#include "toolchain/system/process.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Archive *archive;
} Listing;

static void add_member(void *context, BridgeText name, BridgeText path, BridgeText contents)
{
    const Listing *listing = context;
    Input *member = NEW(listing->arena, Input);
    *member = (Input){arena_format(listing->arena, "%.*s", (int)name.length, name.bytes),
                      path.length ? arena_format(listing->arena, "%.*s", (int)path.length, path.bytes) : NULL,
                      {contents.bytes, contents.length},
                      listing->archive};
    PUSH(listing->arena, listing->archive->members, member);
}

static void release_buffer(void *buffer)
{
    LLVMDisposeMemoryBuffer(buffer);
}

/* Libraries are large, and little of them is looked at. */
static Contents map_file(Arena *arena, const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error)) {
        LLVMDisposeMessage(error);
        return (Contents){0};
    }
    arena_defer(arena, release_buffer, buffer);
    return (Contents){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

/* NULL if `path` is no archive. */
static Archive *open_archive(Link *link, const char *path)
{
    EACH (archive, link->archives)
        if (is_same_file(archive->path, path))
            return archive;
    Contents contents = map_file(link->arena, path);
    Listing listing = {link->arena, NEW(link->arena, Archive)};
    listing.archive->path = path;
    if (!contents.bytes || !bridge_visit_members(bytes_of(contents), path, add_member, &listing))
        return NULL;
    PUSH(link->arena, link->archives, listing.archive);
    return listing.archive;
}

/* Returns whether the archive has such a member. */
static bool load_member(Link *link, const Archive *archive, const char *name, bool only_by_path)
{
    Inputs namesakes = {0};
    for (int by_name = 0; by_name < 2 - only_by_path && !namesakes.count; by_name++)
        EACH (member, archive->members)
            if (by_name ? strcmp(member->name, name) == 0 : member->path && is_same_file(member->path, name))
                PUSH(link->arena, namesakes, member);
    EACH (member, namesakes) {
        if (member->path && !member->contents.size)
            member->contents = map_file(link->arena, member->path);
        if (member->mentions++ == 0)
            PUSH(link->arena, link->inputs, member);
        member->is_uncertain = member->mentions != namesakes.count;
    }
    return namesakes.count;
}

/* GNU ld writes `(ARCHIVE)MEMBER`, and other linkers `ARCHIVE(MEMBER)`. Either name may hold parentheses itself. */
static bool load_traced_member(Link *link, const char *line)
{
    int length = (int)strlen(line);
    for (int i = 1; i < length; i++) {
        bool is_gnu = line[0] == '(' && line[i] == ')';
        if (!is_gnu && (line[i] != '(' || line[length - 1] != ')'))
            continue;
        const Archive *archive = open_archive(link, arena_format(link->arena, "%.*s", i - is_gnu, line + is_gnu));
        const char *name = arena_format(link->arena, "%.*s", length - i - 1 - !is_gnu, line + i + 1);
        if (archive && load_member(link, archive, name, false))
            return true;
    }
    return false;
}

bool names_file(const Link *link, const char *word, const char *path)
{
    const char *library = starts_with(word, "--library=") ? strchr(word, '=') + 1
                          : starts_with(word, "-l")       ? word + 2
                                                          : NULL;
    if (!library)
        return word[0] != '-' && strcmp(basename(word), basename(path)) == 0 && is_same_file(word, path);
    const char *name = library[0] == ':' ? library + 1 : arena_format(link->arena, "lib%s.a", library);
    if (strcmp(name, basename(path)) != 0)
        return false;
    /* The linker found one file for the word, so it is this one if no other that it loaded could be. */
    EACH (archive, link->archives)
        if (strcmp(basename(archive->path), name) == 0 && !is_same_file(archive->path, path))
            return false;
    EACH (shared, link->shared_libraries)
        if (starts_with(basename(shared), arena_format(link->arena, "lib%s.so", library)))
            return false;
    return true;
}

static bool is_on_command_line(const Link *link, const char *path)
{
    EACH (word, link->words)
        if (names_file(link, word, path))
            return true;
    return false;
}

static bool is_text(Contents contents)
{
    return contents.size && !memchr(contents.bytes, 0, contents.size) && contents.bytes[0] != '!';
}

static bool is_shared_library(Contents contents)
{
    Elf64_Ehdr header = {0};
    if (contents.size >= sizeof header)
        memcpy(&header, contents.bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_DYN;
}

static void add_script(Link *link, const char *path)
{
    Contents contents = map_file(link->arena, path);
    if (is_text(contents))
        strings_add_once(link->arena, &link->scripts, contents.bytes);
    link->is_open |= !contents.bytes || (is_text(contents) && strstr(contents.bytes, "INCLUDE"));
}

static void load_file(Link *link, const char *path)
{
    Contents contents = map_file(link->arena, path);
    if (is_text(contents)) {
        add_script(link, path);
    } else if (is_shared_library(contents)) {
        PUSH(link->arena, link->shared_libraries, path);
    } else if (contents.size && (contents.bytes[0] != '!' || !open_archive(link, path))) {
        /* GNU ld names a thin archive's member by its path alone. */
        EACH (archive, link->archives)
            if (!strings_contain(&link->words, path) && load_member(link, archive, path, true))
                return;
        Input *input = NEW(link->arena, Input);
        *input = (Input){path, path, contents, .mentions = 1};
        PUSH(link->arena, link->inputs, input);
    }
}

/* Not every linker traces its scripts. */
static void add_named_scripts(Link *link)
{
    Strings named = option_values(link, "script"), others = option_values(link, "T");
    EACH (path, others)
        if (!strchr(path, '=')) /* as in -Ttext=0x1000 */
            PUSH(link->arena, named, path);
    for (int i = 1; i < link->words.count; i++) {
        const char *word = link->words.items[i], *before = link->words.items[i - 1];
        bool is_value = strcmp(before, "-o") == 0 || strstr(before, "-Map") || strstr(before, "-dependency-file") ||
                        strstr(before, "-version-script") || strstr(before, "-dynamic-list");
        if (word[0] != '-' && !is_value && map_file(link->arena, word).bytes)
            PUSH(link->arena, named, word);
    }
    EACH (path, named)
        add_script(link, path);
}

void read_trace(Link *link, char *trace)
{
    link->has_printed = strings_contain(&link->words, "-t") || strings_contain(&link->words, "--trace");
    for (const char *line; (line = strsep(&trace, "\n"));) {
        if (access(line, R_OK) == 0)
            load_file(link, line);
        else if (*line && !load_traced_member(link, line))
            link->has_printed = link->is_open = true;
    }
    add_named_scripts(link);
}

/* Why a second link could not have another object in the place of `input`, or NULL. */
static const char *why_fixed(const Link *link, const Input *input)
{
    if (input->is_uncertain)
        return "its archive has several members of that name, and not all are linked";
    const char *path = input->archive ? input->archive->path : input->path;
    EACH (script, link->scripts)
        if (strstr(script, basename(input->name)) || strstr(script, basename(path)))
            return "a linker script names it";
    return is_on_command_line(link, path) ? NULL : "the command line does not name it plainly";
}

Inputs find_units(Link *link)
{
    const char *temporaries = getenv("TMPDIR");
    Inputs units = {0};
    EACH (input, link->inputs) {
        BridgeText section = bridge_find_section(bytes_of(input->contents), UNIT_SECTION);
        if (!section.length)
            continue;
        Unit *unit = NEW(link->arena, Unit);
        input->is_fresh = !input->archive && temporaries && starts_with(input->path, temporaries);
        const char *why =
            read_unit(link->arena, input->contents, (Contents){section.bytes, section.length}, !input->is_fresh, unit);
        why = why ? why : why_fixed(link, input);
        if (why) {
            tell("warning", "the loops of '%s' stay sequential: %s",
                 input->archive ? arena_format(link->arena, "%s(%s)", input->archive->path, input->name) : input->name,
                 why);
            continue;
        }
        input->unit = unit;
        PUSH(link->arena, units, input);
    }
    return units;
}

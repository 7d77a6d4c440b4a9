#include "driver/call_options.h"
#include "toolchain/compiler/flang.h"

#include "toolchain/system/process.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int count_option(const Call *call, const char *option, int most)
{
    const char *text = option_value(call, option);
    if (!text)
        return 0;
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > most)
        fail(STATUS_WRONG_CALL, "%s takes a number from 1 to %d, not '%s'", option, most, text);
    return (int)count;
}

bool is_named_like_source(const char *path)
{
    static const char *const endings[] = {".c", ".h", ".hh", ".hpp", ".hxx", ".inc", ".i"};
    for (int i = 0; strrchr(path, '.') && i < COUNT(endings); i++)
        if (strcmp(strrchr(path, '.'), endings[i]) == 0)
            return true;
    return is_cpp_file(path) || is_fortran_file(path);
}

const char *output_path(const Call *call, const char *option, Sources sources)
{
    const char *path = option_value(call, option);
    if (!path)
        return NULL;
    bool is_source = is_named_like_source(path);
    EACH (source, sources)
        is_source |= is_same_file(path, source->file);
    if (is_source || !*path || (path[0] == '-' && path[1]))
        fail(STATUS_WRONG_CALL, "'%s' needs the name of the file to write, and '%s' is %s", option, path,
             is_source ? "a source file" : "none");
    return path;
}

const char *target_of(Sources sources)
{
    static const char option[] = "-fheddle-target=";
    EACH (source, sources)
        if (find_word(&source->flags, option))
            return find_word(&source->flags, option) + strlen(option);
    return "threads";
}

const char *target_for(Arena *arena, Sources sources, int ranks)
{
    const char *target = target_of(sources);
    if (ranks && !starts_with(target, "mpi"))
        return strcmp(target, "threads") == 0 ? "mpi" : arena_format(arena, "mpi+%s", target);
    return target;
}

void check_outputs(Arena *arena, const char *const *outputs, int output_count, const char *const *inputs,
                   int input_count)
{
    for (int i = 0; i < output_count; i++) {
        const char *path = outputs[i];
        struct stat status;
        if (!path)
            continue;
        if (strcmp(path, "-") == 0)
            fail(STATUS_WRONG_CALL, "the standard output has the table; name a file in place of '-'");
        for (int k = -i; k < input_count; k++) {
            const char *other = k < 0 ? outputs[i + k] : inputs[k];
            if (other && is_same_file(path, other))
                fail(STATUS_WRONG_CALL, "'%s' is named twice, and would be overwritten", path);
        }
        bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
        if (is_folder || access(exists ? path : dirname(arena_format(arena, "%s", path)), W_OK) != 0)
            fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(is_folder ? EISDIR : errno));
    }
}

void write_output(const char *path, Contents contents)
{
    if (!write_file(path, contents))
        fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(errno));
}

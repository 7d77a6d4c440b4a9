#include "driver/call.h"

#include "toolchain/compiler/flang.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *option_value(const Call *call, const char *name)
{
    const char *word = find_word(&call->options, name);
    return word ? word + strlen(name) + (word[strlen(name)] == '=') : NULL;
}

Sources sources_of(Arena *arena, const Call *call)
{
    const char *project = option_value(call, "-p");
    return project ? project_sources(arena, project, call->files, call->flags)
                   : listed_sources(arena, call->files, call->flags);
}

Call with_flags(Arena *arena, const Call *call, Strings flags)
{
    Call extended = {call->options, call->files};
    add_all(arena, &extended.flags, call->flags);
    add_all(arena, &extended.flags, flags);
    return extended;
}

const char *command_on_program(Arena *arena, Strings words, const Call *call)
{
    if (option_value(call, "-p"))
        add_words(arena, &words, "-p", option_value(call, "-p"), NULL);
    add_all(arena, &words, call->files);
    if (call->flags.count)
        PUSH(arena, words, "--");
    add_all(arena, &words, call->flags);
    return shell_text(arena, words);
}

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

Strings words_option(Arena *arena, const Call *call, const char *option)
{
    const char *text = option_value(call, option);
    if (!text || !text[strspn(text, " \t\r\n\v\f")])
        return (Strings){0};
    Strings words = split_shell_words(arena, text);
    if (!words.count)
        fail(STATUS_WRONG_CALL, "%s is split as a shell would, and leaves a quote open: %s", option, text);
    return words;
}

bool is_named_like_source(const char *path)
{
    return has_ending(path, ".c .cdv .i .ii .ll .bc .h .H .hh .hpp .hxx .inc .fh") || is_cpp_file(path) ||
           is_fortran_file(path);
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
    const char *target = NULL;
    EACH (source, sources)
        target = target ? target : value_after(&source->flags, "-fheddle-target=", NULL);
    return target ? target : "threads";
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
        if (!path)
            continue;
        if (strcmp(path, "-") == 0)
            fail(STATUS_WRONG_CALL, "the standard output has the table; name a file in place of '-'");
        for (int k = -i; k < input_count; k++) {
            const char *other = k < 0 ? outputs[i + k] : inputs[k];
            if (other && is_same_file(absolute_path(arena, ".", path), absolute_path(arena, ".", other)))
                fail(STATUS_WRONG_CALL, "'%s' is named twice, and would be overwritten", path);
        }
        if (!can_write(arena, path))
            fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(errno));
    }
}
